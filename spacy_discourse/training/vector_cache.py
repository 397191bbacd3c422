"""An encoder's token vectors, computed once for each text and kept on disk.

Format 1 is a folder for each encoder, with a float16 `.npy` array for each text.
"""

import hashlib
from collections.abc import Callable
from io import BytesIO
from pathlib import Path

import numpy
from spacy.tokens import Doc
from torch import Tensor

from .atomic import write_atomically

FORMAT_VERSION = 1


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class VectorCache:
    """For each token, the mean of its word pieces in one of the transformer's layers.

    Args:
        folder: Holds this encoder's vectors, and no other's.
        encode: Gives a Doc's vectors. It is called only for what the folder lacks.
    """

    def __init__(self, folder: Path, encode: Callable[[Doc], Tensor]) -> None:
        self.folder = folder
        self._encode = encode

    def add(self, key: str, doc: Doc) -> None:
        """Encode the Doc, unless a whole file of its vectors is there under this key."""
        if not self._holds(key, len(doc)):
            buffer = BytesIO()
            numpy.save(buffer, self._encode(doc).half().cpu().numpy())
            write_atomically(self._path(key), buffer.getvalue())

    def load(self, key: str) -> numpy.ndarray:
        """The vectors that were added under this key, as float32 of shape (tokens, width)."""
        return numpy.load(self._path(key), allow_pickle=False).astype("float32")

    def _holds(self, key: str, tokens: int) -> bool:
        try:
            return len(self.load(key)) == tokens
        except (FileNotFoundError, EOFError, ValueError):  # A crash or a copy can cut a file short.
            return False

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.npy"
