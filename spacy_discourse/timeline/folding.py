"""Rows that only lead to others: reporting verbs, light verbs, aspect verbs and fillers."""

from collections.abc import Iterator

from spacy.tokens import Token

from ..lang.dependencies import OBJECTS, SUBJECTS
from ..lang.speech import (
    ALLEGING_STEMS,
    ASPECT_VERBS,
    AWAITING,
    CORRESPONDING,
    DENYING_STEMS,
    FILLERS,
    FIRST_PERSON,
    LIGHT_VERBS,
    OCCURRING,
    REPORTING,
)
from ..lang.verbs import SAYING

_FUNCTION_WORDS = ("case", "fixed", "discourse", "mark")
_WHAT_IS_SAID = ("ccomp", "parataxis")
_ADDRESSEES = (*OBJECTS, "iobj", "nsubj:pass", "obl")


def is_filler(word: Token) -> bool:
    """As in "according to", "you know", "I attach", and an "officials said" that says nothing."""
    lemma = word.lemma_.lower()
    if lemma in FILLERS or word.dep_ in _FUNCTION_WORDS:
        return True
    subjects = {child.lower_ for child in word.children if child.dep_ in SUBJECTS}
    if lemma in CORRESPONDING and word.tag_ in ("VB", "VBP", "VBG") and subjects & FIRST_PERSON:
        return not any(x.tag_ == "VBD" for x in word.lefts if x.dep_ == "aux")
    if word.dep_ == "parataxis" and subjects & {*FIRST_PERSON, "you"} and not word.n_rights:
        return True
    return is_report(word) and not has_addressee(word) and not any(what_is_said(word))


def is_report(word: Token) -> bool:
    """Whether it only passes on what was said."""
    return word.lemma_.lower() in REPORTING and word.pos_ == "VERB"


def has_addressee(verb: Token) -> bool:
    """Or an object: "told her manager", "reported the leak", "wrote to the council"."""
    return verb.lemma_.lower() != "say" and any(x.dep_ in _ADDRESSEES for x in verb.children)


def what_is_said(verb: Token) -> Iterator[Token]:
    """The words of what a verb of speech reports, before it or after."""
    if verb.lemma_.lower() not in SAYING and not is_report(verb):
        return
    is_claim = verb.lower_.startswith(ALLEGING_STEMS)
    relations = (*_WHAT_IS_SAID, "xcomp") if is_claim else _WHAT_IS_SAID
    clauses = [child for child in verb.children if child.dep_ in relations]
    if not clauses and verb.dep_ == "parataxis":
        clauses = [verb.head]
    own = {word.i for word in verb.subtree} if verb.head in clauses else set()
    yield from (word for clause in clauses for word in clause.subtree if word.i not in own)


def awaited(word: Token) -> Iterator[Token]:
    """What is due, or expected or scheduled, to happen."""
    if word.lemma_.lower() in AWAITING:
        yield from (child for child in word.children if child.dep_ == "xcomp")


def denials_of(word: Token) -> Iterator[Token]:
    """The words above it that deny or reject what is under them."""
    return (other for other in word.ancestors if other.lower_.startswith(DENYING_STEMS))


def supported_by(verb: Token) -> Iterator[Token]:
    """The words that may say what took place, began or was done, if it is such a verb."""
    lemma, relations = verb.lemma_.lower(), []
    if lemma in ASPECT_VERBS:
        relations += ["xcomp", *OBJECTS, *SUBJECTS]
    if lemma in LIGHT_VERBS:
        relations += [*OBJECTS, "nsubj:pass"]
    if lemma in OCCURRING or any(word.lower_ == "place" for word in verb.rights):
        relations += SUBJECTS
    return (child for child in verb.children if child.dep_ in relations)
