"""A table of word vectors, stored as int8 in an .npz archive."""

import zipfile
from collections.abc import Sequence
from functools import cached_property
from io import BytesIO
from pathlib import Path

import numpy

from ..errors import FormatError

FORMAT_VERSION = 1


class VectorTable:
    """Only a row's direction counts: it is scaled to unit length when read from a Doc."""

    def __init__(self, keys: Sequence[str], rows: numpy.ndarray) -> None:
        self.index = {key: i for i, key in enumerate(keys)}
        self.rows = rows

    @classmethod
    def from_floats(cls, keys: Sequence[str], vectors: numpy.ndarray) -> "VectorTable":
        largest = numpy.abs(vectors).max(axis=1, keepdims=True).clip(min=1e-9)
        # Steps of 1/31 keep every cosine to about 0.01, and compress well.
        return cls(keys, numpy.rint(31 * vectors / largest).astype("int8"))

    @cached_property
    def openings(self) -> set[str]:
        """The words that longer entries begin with: "hot" of "hot_dog"."""
        entries = (key.split("_") for key in self.index if "_" in key)
        return {"_".join(words[:end]) for words in entries for end in range(1, len(words))}

    def to_bytes(self) -> bytes:
        buffer = BytesIO()
        keys = numpy.frombuffer("\n".join(self.index).encode(), "uint8")
        numpy.savez_compressed(buffer, version=FORMAT_VERSION, keys=keys, rows=self.rows)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, name: Path | str = "vector table") -> "VectorTable":
        try:
            archive = numpy.load(BytesIO(data), allow_pickle=False)
            version, keys, rows = int(archive["version"]), archive["keys"], archive["rows"]
        except (ValueError, LookupError, EOFError, zipfile.BadZipFile):
            raise FormatError(name, None, "not a vector table made by the embed command") from None
        if version > FORMAT_VERSION:
            raise FormatError(name, None, f"format {version} needs a newer spacy-discourse")
        return cls(keys.tobytes().decode().split("\n"), rows)
