"""Whether two names, in different documents, may be one person's or one body's."""

from functools import lru_cache
from typing import NamedTuple

from ...lang.names import (
    FEMALE_TITLES,
    MALE_TITLES,
    NAME_PARTICLES,
    PARTIES,
    PRONOUNS,
    TITLES,
    name_words,
)


class Name(NamedTuple):
    words: frozenset[str]
    initials: str
    # "male" or "female" where a title says so.
    gender: str


@lru_cache(4096)
def parse_name(text: str) -> Name | None:
    """None for what only gives a part or a post, as "the Claimant" does."""
    words = [word for word in name_words(text) if word not in NAME_PARTICLES]
    if all(word in PARTIES or word in TITLES for word in words):
        return None
    title = text.casefold().replace(".", " ").split()[0]
    gender = "male" if title in MALE_TITLES else "female" if title in FEMALE_TITLES else ""
    return Name(frozenset(words), "".join(word[0] for word in words), gender)


def is_proper(text: str) -> bool:
    """Whether it is a name, as "the Coast Bank" is and "The bank" is not."""
    *others, last = text.split() or [""]
    return last[:1].isupper() and (bool(others) or last.lower() not in PRONOUNS)


def may_be_one(a: Name, b: Name) -> bool:
    """As "Ms Varga" and "Ilse Varga" may, and "AMD" and "Advanced Micro Devices"."""
    if a.gender and b.gender and a.gender != b.gender:
        return False
    if a.words <= b.words or b.words <= a.words or len(a.words & b.words) > 1:
        return True
    return _abbreviates(a, b) or _abbreviates(b, a)


def _abbreviates(short: Name, full: Name) -> bool:
    return any(len(word) > 1 and full.initials.startswith(word) for word in short.words)
