"""The Docs in the DocBin or the Parquet that an earlier `annotate` wrote."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...annotations import store
from ...errors import FormatError, UnreachableError
from ..readers.common import damage_reported
from ..registry import DOC_COLUMN, reader_of, writer_of

_ROWS_AT_ONCE = 100


def holds_docs(path: Path) -> bool:
    """Parquet without them, such as an earlier release's, is read for its texts."""
    if reader_of(path) == "parquet" and path.is_file():
        # Its reader names whatever is wrong with it.
        with suppress(ImportError, OSError, ValueError):
            from pyarrow import parquet

            with parquet.ParquetFile(path) as file:
                return DOC_COLUMN in file.schema_arrow.names
    return writer_of(path) == "docbin"


def stored_docs(path: Path, vocab: Vocab) -> Iterator[Doc | FormatError]:
    """Each Doc, and then an error if the rest cannot be read."""
    try:
        file = path.open("rb")
    except OSError as error:
        yield UnreachableError(path, None, error.strerror or str(error))
        return
    try:
        with file, damage_reported(str(path), "the output of annotate"):
            parts = [file.read()] if writer_of(path) == "docbin" else _column(path)
            for data in parts:
                if data is None:
                    yield FormatError(path, None, "a row has no Doc; run annotate again")
                    continue
                for doc in docs_in(data, vocab):
                    if store.EVENTS not in doc.spans:
                        raise FormatError(path, None, "its Docs have no events; run annotate")
                    yield doc
    except FormatError as error:
        yield error


def docs_in(data: bytes, vocab: Vocab) -> Iterator[Doc]:
    return DocBin(store_user_data=True).from_bytes(data).get_docs(vocab)


def _column(path: Path) -> Iterator[bytes | None]:
    from pyarrow import parquet

    with parquet.ParquetFile(path) as file:
        for batch in file.iter_batches(_ROWS_AT_ONCE, columns=[DOC_COLUMN]):
            yield from batch.column(0).to_pylist()
