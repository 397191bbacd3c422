"""Who says that an event happened: its row's `claimed_by`."""

from spacy.tokens import Span, Token

from ..annotations.arguments import argument_span
from ..annotations.claims import get_claim
from ..annotations.entities import entity_of
from ..annotations.types import Entity

# What joins a word to the head of the name or the noun that it is part of.
_PARTS_OF_NAMES = ("flat", "compound", "nmod:desc", "amod", "det", "nummod", "case")


def claimant_of(event: Span) -> Entity | None:
    """None for the author, for a source that is not named, and for what is only denied."""
    claim = get_claim(event)
    if claim is None or claim.source is None or claim.stance not in ("reported", "alleged"):
        return None
    head = _head_of(claim.source.root)
    if entity := entity_of(head):
        return entity
    phrase = argument_span(head, event.root)
    return Entity(" ".join(phrase.text.split()), mentions=(phrase,))


def _head_of(word: Token) -> Token:
    while word.dep_ in _PARTS_OF_NAMES and word.head != word:
        word = word.head
    return word
