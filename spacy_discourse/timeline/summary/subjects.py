"""The subject that a participle or a gerund leaves unsaid."""

from spacy.tokens import Token

from ...annotations.roles import get_arguments
from ...lang.verbs import RESULTING
from .tree import (
    RELATIVE_CLAUSES,
    auxiliaries,
    first_conjunct,
    is_relative_pronoun,
    link_of,
    subject_of,
)

_NOUNS = ("NOUN", "PROPN", "PRON", "NUM")


def understood_subject(verb: Token) -> Token | None:
    """None where it is in doubt, or is a whole clause, as in "the bus crashed, killing two"."""
    first = first_conjunct(verb)
    if first.dep_ == "acl":
        return antecedent(first)
    link = link_of(first)
    if not link and first.i > first.head.i and verb.lower_ in RESULTING:
        return None
    # Of "they fired him for stealing", only the labeller knows who stole.
    is_unsure = link == "for" or (not link and verb.tag_ != "VBD" and _follows_noun(first))
    return _labelled_subject(verb, first) or (None if is_unsure else _controller(first))


def _follows_noun(clause: Token) -> bool:
    """Then it may describe that noun: "covered by a unit asking for help"."""
    first = clause.left_edge
    return first.i > 0 and not first.is_punct and first.nbor(-1).pos_ in ("NOUN", "PROPN")


def antecedent(clause: Token) -> Token:
    """The noun that a clause describes. Of "her father, a purser who served", the first."""
    noun = clause.head
    # After "cables and a logbook", it is at least true of the logbook.
    nearest = [x for x in noun.rights if x.dep_ == "conj" and x.i < clause.i]
    subject = subject_of(clause)
    if nearest and subject is not None and not is_relative_pronoun(subject):
        return nearest[-1]
    is_description = noun.dep_ == "appos" and noun.pos_ != "PROPN"
    return noun.head if is_description else noun


def _labelled_subject(verb: Token, first: Token) -> Token | None:
    is_passive = verb.tag_ == "VBN" and [x.lemma_ for x in auxiliaries(verb)] != ["have"]
    wanted = ("ARG1", "ARG2") if is_passive else ("ARG0", "ARG1")
    for label, head in sorted(get_arguments(verb.doc[verb.i : verb.i + 1])):
        if label in wanted and head.pos_ in _NOUNS and not first.is_ancestor(head):
            return None if is_relative_pronoun(head) else head
    return None


def _controller(clause: Token) -> Token | None:
    while clause.dep_ in ("advcl", "xcomp", "parataxis") and clause.head != clause:
        subject, clause = subject_of(clause.head), first_conjunct(clause.head)
        if subject is None:
            continue
        if is_relative_pronoun(subject):
            return antecedent(clause) if clause.dep_ in RELATIVE_CLAUSES else None
        return subject if subject.pos_ in _NOUNS and subject.dep_ != "expl" else None
    return None
