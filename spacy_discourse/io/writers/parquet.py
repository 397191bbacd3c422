"""The records of JSONL, as nested columns, each with its Doc. Needs the `parquet` extra."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import pyarrow
from pyarrow import parquet
from pydantic import BaseModel
from spacy.tokens import Doc
from spacy.util import minibatch

from ...annotations.record import Record
from ..registry import DOC_COLUMN
from . import docbin, jsonl
from .common import WriteOptions

_ROWS_AT_ONCE = 500
_TYPES = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}
_TYPES[bool] = pyarrow.bool_()


def write(doc: Doc, name: str, options: WriteOptions) -> bytes:
    """A line of JSONL, and then a DocBin. A record alone lacks what a timeline is made from."""
    return jsonl.write(doc, name, options) + docbin.write(doc, name, options)


def join(path: Path, parts: Iterable[bytes]) -> None:
    """Each part becomes a row."""
    columns = [*_type_of(Record), pyarrow.field(DOC_COLUMN, pyarrow.large_binary())]
    with parquet.ParquetWriter(path, schema := pyarrow.schema(columns)) as writer:
        for batch in minibatch(parts, _ROWS_AT_ONCE):
            writer.write_table(pyarrow.Table.from_pylist([*map(_row, batch)], schema))


def _row(part: bytes) -> dict[str, Any]:
    line, _, doc = part.partition(b"\n")
    record = json.loads(line)
    # A column has one type, and this one's is a stretch of the text.
    for claim in record.get("claims", ()):
        if claim.get("source") == "nobody":
            claim["source"] = None
    # A run that an earlier release began has parts with no Doc.
    return record | {DOC_COLUMN: doc or None}


def _type_of(annotation: Any) -> Any:
    """From the record's declaration, so that the schema does not depend on the first rows."""
    arguments = get_args(annotation)
    if get_origin(annotation) is list:
        return pyarrow.list_(_type_of(arguments[0]))
    if get_origin(annotation) is dict:
        return pyarrow.map_(*map(_type_of, arguments))
    if get_origin(annotation) is Literal:
        return _TYPES[type(arguments[0])]
    if arguments:  # Optional.
        return _type_of(arguments[0])
    if issubclass(annotation, BaseModel):
        fields = annotation.model_fields.items()
        return pyarrow.struct([(name, _type_of(field.annotation)) for name, field in fields])
    return _TYPES[annotation]
