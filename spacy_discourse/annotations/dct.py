"""`doc._.dct`: the document creation time, or when the text was written."""

from datetime import date

from spacy.tokens import Doc

from ..timex.iso import parse_dct
from . import store
from .layer import DocValue, Extension


def get_dct(doc: Doc) -> date | None:
    stored = store.read(doc, "dct")
    return None if stored is None else parse_dct(stored)


def set_dct(doc: Doc, value: date | str | None) -> None:
    store.write(doc, "dct", None if value is None else parse_dct(value).isoformat())


LAYER = DocValue(
    name="dct",
    extensions=[Extension(Doc, "dct", get_dct, set_dct)],
    export=lambda doc, _: store.read(doc, "dct"),
)
