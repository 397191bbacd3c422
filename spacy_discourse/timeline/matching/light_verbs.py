"""Verbs that tell of no event but their noun's: "a hearing took place", "she made a payment"."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Span, Token

from ...lang.dependencies import OBJECTS
from ...lang.sameness import OCCURRING, PERFORMING

_PASSIVE_SUBJECTS = ("nsubj:pass", "nsubjpass")
_LIGHT = {*OCCURRING, *PERFORMING}


def light_verbs(events: Sequence[Span]) -> dict[int, int]:
    """The index of each light verb among a Doc's events, and that of its noun."""
    heads = [event.root for event in events]
    by_head = {head.i: i for i, head in enumerate(heads)}
    return {
        i: by_head[noun.i]
        for i, verb in enumerate(heads)
        if verb.lemma_.lower() in _LIGHT
        for noun in _nouns(verb)
        if noun.i in by_head and noun.pos_ in ("NOUN", "PROPN") and not noun.conjuncts
    }


def _nouns(verb: Token) -> Iterator[Token]:
    lemma, labels = verb.lemma_.lower(), [*OBJECTS, *_PASSIVE_SUBJECTS]
    if lemma in OCCURRING:
        if OCCURRING[lemma] not in ("", verb.doc[verb.i + 1 : verb.i + 2].text.lower()):
            return
        labels = ["nsubj"]
    yield from (child for child in verb.children if child.dep_ in labels)
