"""The timelines' rows, for a spreadsheet."""

import codecs

from spacy.tokens import Doc

from ..exports import COLUMNS, csv_lines
from .common import WriteOptions


def header(to_file: bool) -> bytes:
    """The columns' names. Without a byte order mark, Excel reads a UTF-8 file as Windows-1252."""
    return (codecs.BOM_UTF8 if to_file else b"") + csv_lines([COLUMNS]).encode()


def write(doc: Doc, name: str, options: WriteOptions) -> bytes:
    """A line for each row of the timeline."""
    rows = [row | {"source": name} for row in options.timeline(doc).to_records()]
    return csv_lines([row[column] for column in COLUMNS] for row in rows).encode()
