"""Keeps the most relevant parts of what is too long to read."""

import textwrap
from collections.abc import Callable, Sequence

import numpy

from ._sentences import split_sentences

Count = Callable[[str], int]
Embed = Callable[[Sequence[str]], numpy.ndarray]

# Text with no full stops is cut at spaces, into parts of about a long sentence.
_LONGEST_PART = 300
# The answer is often a sentence away from the words of the question.
_NEIGHBOUR_SHARE = 0.3


def cut_passage(passage: str, queries: Sequence[str], room: int, count: Count, embed: Embed) -> str:
    parts = _parts(passage, room, count)
    own = _relevance(parts, queries, embed)
    padded = numpy.pad(own, 1, mode="edge")
    relevance = own + _NEIGHBOUR_SHARE * numpy.maximum(padded[:-2], padded[2:])
    return " ".join(_best(parts, relevance, room, count))


def cut_lines(
    lines: Sequence[str], queries: Sequence[str], room: int, count: Count, embed: Embed
) -> list[str]:
    """A line that would fill most of the room competes sentence by sentence."""
    parts = [
        x
        for line in lines
        for x in (_parts(line, room, count) if 2 * count(line) > room else [line])
    ]
    return _best(parts, _relevance(parts, queries, embed), room, count)


def first_lines(lines: Sequence[str], room: int, count: Count) -> list[str]:
    return _best(lines, -numpy.arange(len(lines)), room, count)


def _parts(text: str, room: int, count: Count) -> list[str]:
    """Each fits the room, since no character takes over four word pieces."""
    parts = [part for x in split_sentences(text) for part in textwrap.wrap(x, _LONGEST_PART)]
    return [x for y in parts for x in (textwrap.wrap(y, room // 5) if count(y) > room else [y])]


def _relevance(parts: Sequence[str], queries: Sequence[str], embed: Embed) -> numpy.ndarray:
    return (embed(parts) @ embed(queries).T).max(axis=1)


def _best(parts: Sequence[str], relevance: numpy.ndarray, room: int, count: Count) -> list[str]:
    """As many as fit, in their own order."""
    kept = []
    for row in numpy.argsort(-relevance, kind="stable"):
        if (size := count(parts[row])) <= room:
            kept.append(row)
            room -= size
    return [parts[row] for row in sorted(kept)]
