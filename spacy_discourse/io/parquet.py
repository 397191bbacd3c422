"""Texts from Parquet, and records to it. Needs the `parquet` extra."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import pyarrow
from pyarrow import parquet
from pydantic import BaseModel
from spacy.util import minibatch

from ..annotations.record import Record
from ..errors import FormatError
from .text_tables import Cells, Fields, cells_of, locate

_ROWS_AT_ONCE = 500
_TYPES = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}
_TYPES[bool] = pyarrow.bool_()


def parquet_rows(path: Path, fields: Fields) -> Iterator[Cells | FormatError]:
    """A row's number stands for its line."""
    try:
        with parquet.ParquetFile(path) as file:
            names = file.schema_arrow.names
            wanted = [None if i is None else names[i] for i in locate(names, fields)]
            batches = file.iter_batches(_ROWS_AT_ONCE, columns=list({*filter(None, wanted)}))
            rows = (row for batch in batches for row in batch.to_pylist())
            for number, row in enumerate(rows, start=1):
                try:
                    yield cells_of(number, [row.get(name) for name in wanted], fields)
                except ValueError as error:
                    yield FormatError(path, number, str(error))
    except (pyarrow.ArrowException, ValueError) as error:
        raise FormatError(path, None, str(error)) from None


def write_parquet(path: Path, lines: Iterable[bytes]) -> None:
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
