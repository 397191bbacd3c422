"""Chooses the best labels that one timeline satisfies, by an ILP with lazily added constraints.

Triangle constraints miss longer cycles in a sparse graph. So: solve, find the cycles among the
end points, forbid those, and repeat. No limit reads the clock, so results repeat.
"""

import warnings
from collections.abc import Mapping, Sequence

from .conflicts import Conflict, find_conflicts
from .packing import Packing, Row
from .points import DateConstraint, Pair
from .schemes import Scheme

# What each label of each pair is worth. Leaving a pair unlinked is worth 0.
Gains = Mapping[Pair, Mapping[str, float]]


def best_labels(gains: Gains) -> dict[Pair, str]:
    """Each pair's best label on its own, where that beats no link."""
    best = {pair: max(row, key=row.__getitem__) for pair, row in gains.items() if row}
    return {pair: label for pair, label in best.items() if gains[pair][label] > 0}


def decode(
    gains: Gains,
    scheme: Scheme,
    *,
    dates: Sequence[DateConstraint] = (),
    fixed: Mapping[Pair, str] | None = None,
    max_rounds: int = 50,
    max_nodes: int = 1000,
    max_conflicts: int | None = None,
) -> dict[Pair, str]:
    """The consistent links of greatest total gain; past a limit, consistent links and a warning.

    They agree with the `dates` and the `fixed` links, which must agree with each other.
    `max_nodes` limits each call of the integer solver, and `max_conflicts` all calls together.
    """

    def conflicts_of(links: dict[Pair, str]) -> list[Conflict]:
        if not fixed:
            return find_conflicts(links, scheme, dates)
        found = find_conflicts({**links, **fixed}, scheme, dates)
        return [frozenset(x for x in conflict if x[0] in links) for conflict in found]

    links = best_labels(gains)
    conflicts = conflicts_of(links)
    if not conflicts:
        return links
    if max_conflicts is None:
        max_conflicts = 12_000 + len(gains)
    program = _Program(gains, links, Packing(max_nodes=max_nodes, max_rows=max_conflicts))
    is_best = True
    for _ in range(max_rounds):
        if conflicts:
            links, is_best = program.solve_without(conflicts)
            conflicts = conflicts_of(links)
    if conflicts or not is_best:
        warnings.warn(
            "The temporal ILP reached its limit. The links are consistent, but maybe not the best.",
            RuntimeWarning,
            stacklevel=2,
        )
    while conflicts:
        for conflict in conflicts:
            pairs = sorted((pair for pair, _ in conflict), key=program.rank.__getitem__)
            if all(pair in links for pair in pairs):
                del links[min(pairs, key=lambda pair: gains[pair][links[pair]])]
        conflicts = conflicts_of(links)
    return links


class _Program:
    """Holds only the pairs that some conflict has named. The others keep their best label."""

    def __init__(self, gains: Gains, alone: dict[Pair, str], packing: Packing) -> None:
        self._gains, self._alone, self._packing = gains, alone, packing
        self.rank = {pair: i for i, pair in enumerate(gains)}
        self._options: list[tuple[Pair, str]] = []
        self._columns: dict[Pair, dict[str, int]] = {}

    def solve_without(self, conflicts: list[Conflict]) -> tuple[dict[Pair, str], bool]:
        named = {pair for conflict in conflicts for pair, _ in conflict}
        first_new, rows = len(self._options), []
        for pair in sorted(named - self._columns.keys(), key=self.rank.__getitem__):
            # A label that gains nothing can never beat leaving its pair unlinked.
            labels = [label for label, gain in self._gains[pair].items() if gain > 0]
            self._columns[pair] = {x: i for i, x in enumerate(labels, start=len(self._options))}
            self._options += [(pair, label) for label in labels]
            if len(labels) > 1:
                rows.append(Row(tuple(self._columns[pair].values()), 1))
        rows += dict.fromkeys(map(self._forbidding, conflicts))
        worth = [self._gains[pair][label] for pair, label in self._options[first_new:]]
        self._packing.add(worth, rows)
        chosen, is_best = self._packing.solve()
        solved = dict(self._options[i] for i in chosen.nonzero()[0].tolist())
        links = {
            pair: solved.get(pair, label)
            for pair, label in self._alone.items()
            if pair in solved or pair not in self._columns
        }
        return links, is_best

    def _forbidding(self, conflict: Conflict) -> Row:
        options = [
            column
            for pair, labels in conflict
            for label, column in self._columns[pair].items()
            if label in labels
        ]
        return Row(tuple(sorted(options)), len(conflict) - 1)
