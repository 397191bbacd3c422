"""A vector for each sense of a word, and the choice among them (Pandit 2021, section 6.3.3)."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

import numpy


@dataclass
class Senses:
    names: list[str]
    # One letter a sense; "?" where the graph does not say.
    parts_of_speech: str
    # The content words of each sense's definition, examples and names, with spaces between.
    signatures: list[str]
    rows: numpy.ndarray
    # Entry i of the table has the senses members[starts[i] : starts[i + 1]], commonest first.
    starts: numpy.ndarray
    members: numpy.ndarray

    def of(self, entry: int, part_of_speech: str | None) -> list[int]:
        """The entry's senses with this part of speech, or all if it has none such."""
        senses = self.members[self.starts[entry] : self.starts[entry + 1]].tolist()
        return [i for i in senses if self.parts_of_speech[i] == part_of_speech] or senses

    def average(self, senses: list[int]) -> numpy.ndarray:
        return unit(self.rows[senses]).mean(axis=0)

    def lesk(self, senses: list[int], context: Set[str]) -> int:
        """The sense that shares most words with the context. A tie goes to the commoner."""
        return max(senses, key=lambda i: len(context & set(self.signatures[i].split())))

    def to_arrays(self) -> dict[str, numpy.ndarray]:
        return {
            "sense_names": pack_lines(self.names),
            "sense_parts": pack_lines([self.parts_of_speech]),
            "sense_signatures": pack_lines(self.signatures),
            "sense_rows": self.rows,
            "sense_counts": numpy.diff(self.starts).astype("int32"),
            "sense_members": self.members.astype("int32"),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, numpy.ndarray]) -> "Senses":
        return cls(
            unpack_lines(arrays["sense_names"]),
            unpack_lines(arrays["sense_parts"])[0],
            unpack_lines(arrays["sense_signatures"]),
            arrays["sense_rows"],
            numpy.concatenate([[0], arrays["sense_counts"].cumsum()]),
            arrays["sense_members"],
        )


def unit(vectors: numpy.ndarray) -> numpy.ndarray:
    """Each row at unit length. Zeros stay zeros."""
    vectors = numpy.asarray(vectors, "float32")
    lengths = numpy.sqrt(numpy.einsum("...i,...i", vectors, vectors))
    return vectors / numpy.maximum(lengths, 1e-20)[..., None]


def pack_lines(lines: list[str]) -> numpy.ndarray:
    return numpy.frombuffer("\n".join(lines).encode(), "uint8")


def unpack_lines(array: numpy.ndarray) -> list[str]:
    return array.tobytes().decode().split("\n")
