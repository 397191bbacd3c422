"""Arguments by their predicate, the characters of their head word, and their label."""

from collections.abc import Sequence, Set

from ..annotations.record import Record
from .counts import Compared, Counts, Scores

_Found = tuple[tuple[int, int], tuple[int, int], str]
_DOERS = ("ARG0", "ARG1")


def score_roles(pairs: Sequence[Compared]) -> Scores:
    """`roles` is over all labels, and `roles_core` over ARG0 and ARG1.

    Only predicates that the gold lists count, and one that was not found loses its arguments.
    """
    counts, core = Counts(), Counts()
    for gold, predicted in pairs:
        known = {predicate.offsets for predicate in gold.roles or ()}
        right, found = _arguments(gold, known), _arguments(predicted, known)
        counts.add_sets(predicted=found, gold=right)
        right, found = ({x for x in own if x[2] in _DOERS} for own in (right, found))
        core.add_sets(predicted=found, gold=right)
    return counts.scores("roles") | core.scores("roles_core")


def _arguments(record: Record, predicates: Set[tuple[int, int]]) -> set[_Found]:
    return {
        (predicate.offsets, argument.offsets, argument.label)
        for predicate in record.roles or ()
        if predicate.offsets in predicates
        for argument in predicate.arguments
    }
