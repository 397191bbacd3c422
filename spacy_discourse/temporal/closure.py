"""Everything that a set of links implies about the order of end points."""

from collections.abc import Hashable, Iterable

import numpy

from .points import Pair, point_of
from .schemes import Scheme

# How one point stands to another; 0 is unknown.
_NOT_AFTER, _BEFORE = 1, 2


class Closure:
    """Grows one link at a time, and refuses a link that contradicts those before it.

    It keeps a full matrix of points, so it suits documents of up to a few thousand nodes.
    """

    def __init__(self, nodes: Iterable[Hashable]) -> None:
        points = [(node, end) for node in dict.fromkeys(nodes) for end in (0, 1)]
        self._index = {point: i for i, point in enumerate(points)}
        self._order = _NOT_AFTER * numpy.eye(len(points), dtype="int8")
        starts = numpy.arange(0, len(points), 2)
        self._order[starts, starts + 1] = _BEFORE

    def add(self, pair: Pair, label: str, scheme: Scheme) -> bool:
        """Whether the link was consistent, and so was added."""
        steps = self._steps(pair, label, scheme)
        order = self._order.copy()
        for earlier, later, strength in steps:
            rows, columns = numpy.flatnonzero(order[:, earlier]), numpy.flatnonzero(order[later])
            through = numpy.maximum.outer(order[rows, earlier], order[later, columns])
            block = numpy.ix_(rows, columns)
            order[block] = numpy.maximum(order[block], through.clip(min=strength))
        if (order.diagonal() == _BEFORE).any():
            return False
        self._order = order
        return True

    def entails(self, pair: Pair, label: str, scheme: Scheme) -> bool:
        steps = self._steps(pair, label, scheme)
        return all(self._order[earlier, later] >= strength for earlier, later, strength in steps)

    def _steps(self, pair: Pair, label: str, scheme: Scheme) -> list[tuple[int, int, int]]:
        return [
            (
                self._index[point_of(pair, constraint.earlier)],
                self._index[point_of(pair, constraint.later)],
                _BEFORE if constraint.strict else _NOT_AFTER,
            )
            for constraint in scheme.constraints[label]
        ]
