"""A JSON object on each line."""

import json
from collections.abc import Iterator

from ...errors import FormatError
from .common import Document, Fields, Source, document_of, locate


def read(source: Source) -> Iterator[Document | FormatError]:
    """A text, or what is wrong with it, for each line of `source` that is not blank."""
    for number, line in enumerate(source.lines(), start=1):
        if line.strip():
            try:
                # Files that were joined with `cat` keep their byte order marks.
                yield _document(number, line.removeprefix("\ufeff"), source.fields)
            except json.JSONDecodeError as error:
                cause = f"bad JSON at column {error.colno}: {error.msg}"
                yield FormatError(source.name, number, cause)
            except (RecursionError, ValueError) as error:
                yield FormatError(source.name, number, str(error))


def _document(number: int, line: str, fields: Fields) -> Document:
    record = json.loads(line)
    if not isinstance(record, dict):
        raise ValueError('each line must be one JSON object, such as {"text": "..."}')
    values = list(record.values())
    found = [None if i is None else values[i] for i in locate(list(record), fields)]
    anchors = record.get("anchors")
    if not isinstance(anchors, dict | None):
        raise ValueError('anchors must be an object, such as {"surgery": "2024-03-22"}')
    return document_of(number, found, fields)._replace(anchors=anchors)
