"""The bare texts of users' files and of corpora, whatever labels they carry."""

import warnings
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

from ..errors import FormatError
from ..formats.markup import read_xml
from ..formats.timeml import read_timeml
from .readers.common import Fields
from .sources import SourceReader

_MARKUP = (".tml", ".xml")


def read_raw_texts(
    paths: Iterable[Path], text_field: str = "text", *, dated: bool = True
) -> Iterator[tuple[str, date | str | None]]:
    """Each text and its date, from TimeML, XML's <text> elements, and all that `annotate` reads."""
    reader = SourceReader(Fields(None if text_field == "text" else text_field), dated=dated)
    for path in paths:
        files = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
        marked = [file for file in files if file.suffix.lower() in _MARKUP]
        for file in marked:
            yield from _marked_up(file, text_field)
        if marked and all(file.is_dir() or file.suffix.lower() in _MARKUP for file in files):
            continue
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"(?i).*\.(tml|xml): passed over")
            warnings.filterwarnings("ignore", r".* for the date of writing")
            for text in reader.read([path]):
                if isinstance(text, FormatError):
                    raise text
                yield text.text, text.dct


def _marked_up(path: Path, text_field: str) -> list[tuple[str, date | str | None]]:
    if path.suffix.lower() == ".tml" or (root := read_xml(path)).tag == "TimeML":
        record = read_timeml(path)
        return [(record.text, record.dct)]
    texts = ["".join(element.itertext()) for element in root.iter(text_field)]
    if not texts:
        raise FormatError(path, None, f"the file has no <{text_field}> element")
    return [(text, None) for text in texts]
