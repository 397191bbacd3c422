"""A likely name for a pronoun that has no sure one."""

from bisect import bisect_left

from spacy.tokens import Span, Token

from ...annotations.entities import entity_of, sure_name
from ...lang.dependencies import OBJECTS
from ...lang.names import PRONOUNS, THIRD_PERSON
from .tree import ANY_SUBJECT
from .words import possessive_ending

# In tokens.
_FARTHEST, _LONGEST_NAME = 50, 7


def likely_name(pronoun: Token) -> str | None:
    """The resolver's choice, if the grammar points the same way.

    It does where the entity was just mentioned in the same role, as a subject or an object,
    or is the last person to be named before a "he" or a "she".
    """
    entity = entity_of(pronoun)
    if PRONOUNS.get(pronoun.lower_) not in THIRD_PERSON or entity is None or entity.kind == "time":
        return None
    at = bisect_left(entity.mentions, pronoun.i, key=lambda mention: mention.start)
    if not at or len(entity.name.split()) > _LONGEST_NAME:
        return None
    last = entity.mentions[at - 1].root
    if pronoun.i - last.i > _FARTHEST or (last.pos_ == "PRON" and not sure_name(last)):
        return None
    between = pronoun.doc[entity.mentions[at - 1].end : pronoun.i + 1]
    if sum(bool(x.is_sent_start) for x in between) > 1:
        return None
    if not (_shares_role(pronoun, last) or _is_nearest_person(pronoun, last, between)):
        return None
    return with_owners(entity.name, entity.mentions[0])


def _shares_role(pronoun: Token, last: Token) -> bool:
    while last.dep_ in ("appos", "flat") and last.head != last:
        last = last.head
    return any(pronoun.dep_ in roles and last.dep_ in roles for roles in (ANY_SUBJECT, OBJECTS))


def _is_nearest_person(pronoun: Token, last: Token, between: Span) -> bool:
    if PRONOUNS[pronoun.lower_] not in ("he", "she") or last.pos_ != "PROPN":
        return False
    others = (entity_of(x) for x in between[:-1] if x.pos_ in ("NOUN", "PROPN", "PRON"))
    return not any(x and x.kind == "person" for x in others)


def with_owners(name: str, mention: Span) -> str:
    """Of "her report", "Ana's report"."""
    owners = {x.lower_: sure_name(x) for x in mention if x.tag_ == "PRP$"}
    words = name.split()
    for at, word in enumerate(words):
        if owner := owners.get(word.lower()):
            words[at] = owner + possessive_ending(owner.split()[-1])
    return " ".join(words)
