"""Which earlier mentions each mention is compared with."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy

from .mentions import Form, Mention

_NAMES_RECALLED = 8
_OPENING_NAMES = 2
_SPEAKERS = (Form.HE, Form.SHE, Form.PROPER)


def find_candidates(mentions: Sequence[Mention], count: int) -> numpy.ndarray:
    """For each mention, those that share a word with it however far back, and the nearest.

    Returns:
        Indices of shape (mentions, count), where -1 pads.
    """
    candidates = numpy.full((len(mentions), count), -1)
    earlier: dict[tuple, list[int]] = defaultdict(list)
    # The last mention of each name, the latest last.
    names: dict[str, int] = {}
    opening: list[int] = []
    for i, mention in enumerate(mentions):
        recalled = [
            j for key, most in _wanted(mention) for j in earlier.get(key, ())[: -most - 1 : -1]
        ]
        if mention.form not in (Form.NOUN, Form.OTHER, Form.DEMONSTRATIVE):
            recalled += [*islice(reversed(names.values()), _NAMES_RECALLED), *opening]
        nearest = range(i - 1, max(i - 1 - count, -1), -1)
        chosen = list(dict.fromkeys(chain(nearest[: count // 2], recalled, nearest)))[:count]
        candidates[i, : len(chosen)] = chosen
        for key in _keys(mention):
            earlier[key].append(i)
        if mention.name:
            if mention.name[-1] not in names and len(opening) < _OPENING_NAMES:
                opening.append(i)
            names.pop(mention.name[-1], None)
            names[mention.name[-1]] = i
    return _within_messages(mentions, candidates)


def _keys(mention: Mention) -> Iterator[tuple]:
    yield from (("text", mention.text), ("head", mention.lemma), ("form", mention.form))
    yield from (("word", word) for word in mention.name)
    if len(mention.name) > 1:
        yield "word", "".join(word[0] for word in mention.name)
    if not mention.quoted:
        yield "unquoted", mention.form


def _wanted(mention: Mention) -> Iterator[tuple[tuple, int]]:
    """The keys to look up, each with how many of its latest mentions to take."""
    yield ("text", mention.text), 2
    yield ("head", mention.lemma), 5
    yield from ((("word", word), 3) for word in reversed(mention.name[-3:]))
    if mention.form <= Form.YOU:
        yield ("form", Form.YOU if mention.form == Form.I else Form.I), 3
        yield ("unquoted", mention.form), 2
        if mention.quoted:
            yield from ((("unquoted", form), 2) for form in _SPEAKERS)
    elif mention.form > Form.DEMONSTRATIVE:
        yield from ((("head", word), 1) for word in mention.content[:3])


def _within_messages(mentions: Sequence[Mention], candidates: numpy.ndarray) -> numpy.ndarray:
    """One message's "I" says nothing of who another's is."""
    message = numpy.array([mention.message for mention in mentions])
    is_deictic = numpy.array([x.form <= Form.YOU and not x.quoted for x in mentions])
    is_apart = (
        is_deictic[:, None] & is_deictic[candidates] & (message[:, None] != message[candidates])
    )
    return numpy.where(is_apart, -1, candidates)
