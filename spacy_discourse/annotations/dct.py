"""`doc._.dct`: the document creation time, or when the text was written."""

from datetime import date, datetime

from spacy.tokens import Doc

from ..errors import DiscourseError
from . import store
from .layer import DocValue, Extension


def parse_dct(value: date | str, what: str = "the date of writing") -> date:
    """A date, or a datetime where a time of day is given."""
    if isinstance(value, date):
        return value
    for kind in (date, datetime):
        try:
            return kind.fromisoformat(value)
        except (TypeError, ValueError):
            continue
    raise DiscourseError(
        f"{what} must be a date, a datetime or an ISO string such as "
        f"'2024-03-22' or '2024-03-22T09:30', not {value!r}"
    )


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
