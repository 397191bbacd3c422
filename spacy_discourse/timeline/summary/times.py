"""The time phrases that a row does without, since its date says the same or says it better."""

from collections.abc import Iterator

from spacy.tokens import Token

from ...lang.connectives import HEDGES, POINTING
from ...lang.verbs import SPENDING
from ...lang.words import ORDERING, UNTIL
from .scope import Scope
from .tree import is_negated, is_predicate, link_of, opens_clause

_POINTS = ("", "on", "in", "at", "during", "around", "about", "over", "as")
_RANGES = ("from", "between", "since", "to", "into", "through", *UNTIL)


def is_spare_time(part: Token, scope: Scope) -> bool:
    """Whether it is the time that the row's date shows, or one that means nothing out of place."""
    if part.i not in scope.times or part.dep_ == "nmod:poss":
        return False
    verb, link = part.head, link_of(part)
    if verb.i in scope.times or (verb.lemma_ in SPENDING and part == _first_noun_after(verb)):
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
    doc, times = scope.verb.doc, kept & scope.times
    for first in (i for i in times if i - 1 not in times):
        end = first + 1
        while end in times:
            end += 1
        is_measure = end < len(doc) and doc[end].lower_ in ORDERING
        is_split = any(i in scope.times and i not in kept for i in (first - 1, end))
        is_split &= not any(doc[i].is_punct for i in (first - 1, end) if i in scope.times)
        run = range(first, end)
        is_held = first - 1 in kept and doc[first - 1].pos_ == "ADP"
        is_held |= not scope.path.isdisjoint(run) or any(doc[i].dep_ == "nmod:poss" for i in run)
        if (is_split or (is_measure and end not in kept)) and not is_held:
            yield from run


def _first_noun_after(verb: Token) -> Token | None:
    first = next((x for x in verb.rights if x.dep_.startswith("ob")), None)
    return first if first is not None and not link_of(first) else None


def _own_words(part: Token) -> Iterator[Token]:
    yield part
    for x in part.children:
        if not opens_clause(x) and x.dep_ != "appos":
            yield from x.subtree


def _says_more(verb: Token, scope: Scope) -> bool:
    """Without its times, "she worked as a clerk" does, and "the lease runs" does not."""
    return any(x.dep_.startswith(("ob", "dobj")) and x.i not in scope.times for x in verb.rights)
