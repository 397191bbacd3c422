"""The records of JSONL, as nested columns. Needs the `parquet` extra."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import pyarrow
from pyarrow import parquet
from pydantic import BaseModel
from spacy.util import minibatch

from ...annotations.record import Record

_ROWS_AT_ONCE = 500
_TYPES = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}
_TYPES[bool] = pyarrow.bool_()


def join(path: Path, lines: Iterable[bytes]) -> None:
    """Each line of JSONL becomes a row, with the same fields."""
    schema = pyarrow.schema(_type_of(Record))
    with parquet.ParquetWriter(path, schema) as writer:
        for batch in minibatch(lines, _ROWS_AT_ONCE):
            writer.write_table(pyarrow.Table.from_pylist([*map(json.loads, batch)], schema))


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
