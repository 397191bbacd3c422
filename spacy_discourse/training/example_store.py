"""Examples kept in a temporary file, so that they can be shuffled without being held in memory."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import get_current_ops

from ..errors import DiscourseError


class ExampleStore:
    """A context manager. The file is deleted when it closes, or when the process dies.

    Args:
        vocab: The vocabulary of the Docs that are read back.
        folder: Where the file goes. The system's temporary folder may itself be in memory.
    """

    def __init__(self, vocab: Vocab, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._vocab = vocab
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def extend(self, examples: Iterable[Example]) -> list["StoredExample"]:
        """Write the examples one at a time, and return what reads each back."""
        return [
            StoredExample(self, self._write(x.predicted), self._write(x.reference), len(x))
            for x in examples
        ]

    def _write(self, doc: Doc) -> range:
        try:
            data = doc.to_bytes()
        except TypeError as error:
            raise DiscourseError(
                f"Training keeps its Docs on disk, and one cannot be saved: {error}. Corpus "
                "readers and annotating components may store only what Doc.to_bytes() can."
            ) from None
        start = self._file.seek(0, os.SEEK_END)
        return range(start, start + self._file.write(data))

    def read(self, place: range) -> Doc:
        self._file.seek(place.start)
        doc = Doc(self._vocab).from_bytes(self._file.read(len(place)))
        # msgpack gives a read-only array, on the CPU.
        doc.tensor = get_current_ops().asarray(doc.tensor.copy())  # type: ignore[arg-type, assignment]
        return doc


class StoredExample:
    """Stands in for an Example in a batcher, which mostly asks only for its length."""

    __slots__ = ("_length", "_places", "_store")

    def __init__(
        self, store: ExampleStore, predicted: range, reference: range, length: int
    ) -> None:
        self._store, self._places, self._length = store, (predicted, reference), length

    def load(self) -> Example:
        """A new copy of the example."""
        return Example(*map(self._store.read, self._places))

    def __len__(self) -> int:
        return self._length

    def __getattr__(self, name: str) -> Any:
        return getattr(self.load(), name)


def load_each(stored: Iterable[StoredExample]) -> Iterator[Example]:
    return (example.load() for example in stored)
