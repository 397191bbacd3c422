"""The time phrases that a row does without, since its date says the same or says it better."""

from collections.abc import Iterator

from spacy.tokens import Token

from ...lang.connectives import HEDGES, POINTING
from ...lang.dependencies import OBJECTS
from ...lang.verbs import SPENDING
from ...lang.words import ORDERING, UNTIL
from .scope import Scope
from .tree import is_negated, is_predicate, link_of, opens_clause

_POINTS = ("", "on", "in", "at", "during", "around", "about", "over", "as")
_RANGES = ("from", "between", "since", "to", "through", *UNTIL)


def is_spare_time(part: Token, scope: Scope) -> bool:
    """Whether it is the time that the row's date shows, or one that means nothing out of place."""
    if part.i not in scope.times or part.dep_ == "nmod:poss":
        return False
    verb, link = part.head, link_of(part)
    if verb.i in scope.times or (part.dep_ in OBJECTS and verb.lemma_ in SPENDING):
        return False
    words = list(_own_words(part))
    if any(x.i not in scope.times and x.pos_ in ("NOUN", "PROPN", "VERB") for x in words):
        return part.i < verb.i and is_predicate(verb)
    if any(x.lower_ in HEDGES for x in words):
        return False
    is_shown = any(x.i in scope.shown for x in words)
    is_pointing = any(x.lower_ in POINTING for x in words)
    if not is_predicate(verb):
        is_point = link in ("", "on", "in", "at") and part.i > verb.i
        return is_point and (is_shown or (is_pointing and not link))
    if part.i < verb.i:
        return is_shown or part.dep_ != "advmod" or not is_negated(verb)
    siblings = [x for x in verb.children if x.i in scope.times]
    if link in _RANGES:
        ends = (x for x in siblings if link_of(x) in _RANGES)
        is_whole = all(x.i in scope.shown for x in ends)
        return is_whole and not is_negated(verb) and _says_more(verb, scope)
    if link not in _POINTS:
        return False
    if part.tag_ == "NNS" and not is_pointing:  # "Waited three hours" keeps its length.
        return is_shown and link in ("in", "at", "during")
    is_dated = is_shown or any(x.i in scope.shown for x in siblings)
    return is_dated or (is_pointing and bool(scope.shown or not link))


def remnants(kept: set[int], scope: Scope) -> Iterator[int]:
    """What is left of a time that the tree splits: "a day" of "a day after the vote"."""
    doc = scope.verb.doc
    for last in (i for i in kept & scope.times if i + 1 not in kept and i + 1 < len(doc)):
        if last + 1 in scope.times or doc[last + 1].lower_ in ORDERING:
            run = []
            while last in scope.times and last in kept:
                run.append(last)
                last -= 1
            if scope.path.isdisjoint(run) and doc[last].pos_ != "ADP":
                yield from run


def _own_words(part: Token) -> Iterator[Token]:
    yield part
    for x in part.children:
        if not opens_clause(x) and x.dep_ != "appos":
            yield from x.subtree


def _says_more(verb: Token, scope: Scope) -> bool:
    """Without its times, "she worked as a clerk" does, and "the lease runs" does not."""
    return any(x.dep_.startswith(("ob", "dobj")) and x.i not in scope.times for x in verb.rights)
