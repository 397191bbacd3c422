"""A text in each row of Parquet. Needs the `parquet` extra."""

from collections.abc import Iterator

import pyarrow
from pyarrow import parquet

from ...errors import FormatError
from .common import Document, Source, document_of, locate

_ROWS_AT_ONCE = 500


def read(source: Source) -> Iterator[Document | FormatError]:
    """A text, or what is wrong with it, for each row of `source`. Its number stands for a line."""
    try:
        with parquet.ParquetFile(source.path) as file:
            names = file.schema_arrow.names
            wanted = [None if i is None else names[i] for i in locate(names, source.fields)]
            batches = file.iter_batches(_ROWS_AT_ONCE, columns=list({*filter(None, wanted)}))
            rows = (row for batch in batches for row in batch.to_pylist())
            for number, row in enumerate(rows, start=1):
                try:
                    yield document_of(number, [row.get(name) for name in wanted], source.fields)
                except ValueError as error:
                    yield FormatError(source.name, number, str(error))
    except (pyarrow.ArrowException, ValueError) as error:
        raise FormatError(source.name, None, str(error)) from None
