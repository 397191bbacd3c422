"""The sentences of an index: which are kept, and how millions of them are held."""

import random
from collections.abc import Iterable
from typing import NamedTuple

import numpy

from ..errors import DiscourseError

# Signs stay, since "-20" is not "20", nor "C++" "C#".
_PUNCTUATION = ".,;:!?\"'‘’“”()"
_ARTICLES = {"a", "an", "the"}


class Sifted(NamedTuple):
    sentences: list[str]
    duplicates: int
    fragments: int


def sift(sentences: Iterable[str], min_words: int) -> Sifted:
    """Case, punctuation and articles make no sentence new, and no fragment long enough."""
    kept: list[str] = []
    seen: set[str] = set()
    duplicates = fragments = 0
    for number, sentence in enumerate(sentences, start=1):
        if not isinstance(sentence, str):
            raise DiscourseError(f"Sentence {number} is {sentence!r}, and not a text.")
        words = [x.strip(_PUNCTUATION) for x in sentence.casefold().split()]
        words = [x for x in words if x and x not in _ARTICLES]
        key = " ".join(words)
        if sum(any(map(str.isalnum, x)) for x in words) < max(min_words, 1):
            fragments += 1
        elif key in seen:
            duplicates += 1
        else:
            seen.add(key)
            kept.append(" ".join(sentence.split()))
    # Compression learns from the first entries, which must stand for them all.
    random.Random(0).shuffle(kept)
    return Sifted(kept, duplicates, fragments)


class Entries:
    """Lines of UTF-8 in one buffer, at a quarter of the memory of as many strings."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._ends = numpy.flatnonzero(numpy.frombuffer(data, "uint8") == ord("\n"))

    @classmethod
    def of(cls, sentences: Iterable[str]) -> "Entries":
        return cls("".join(f"{sentence}\n" for sentence in sentences).encode(errors="replace"))

    def __len__(self) -> int:
        return len(self._ends)

    def __getitem__(self, row: int) -> str:
        start = self._ends[row - 1] + 1 if row else 0
        return self.data[start : self._ends[row]].decode(errors="replace").rstrip("\r")
