"""Chooses the best labels that one timeline satisfies, by an ILP with lazily added constraints.

Triangle constraints miss longer cycles in a sparse graph. So: solve, find the cycles among the
end points, forbid those, and repeat. No limit reads the clock, so results repeat.
"""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence

import networkx
import pulp

from .conflicts import Conflict, find_conflicts
from .points import Fact, Pair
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
    facts: Sequence[Fact] = (),
    fixed: Mapping[Pair, str] | None = None,
    max_rounds: int = 50,
    max_nodes: int = 1000,
    max_conflicts: int = 5000,
) -> dict[Pair, str]:
    """The consistent links of greatest total gain; past a limit, consistent links and a warning.

    They agree with the `facts` and the `fixed` links, which must agree with each other.
    `max_nodes` and `max_conflicts` limit each solve.
    """

    def conflicts_of(links: dict[Pair, str]) -> list[Conflict]:
        found = find_conflicts({**links, **(fixed or {})}, scheme, facts)
        return [frozenset(x for x in conflict if x[0] in links) for conflict in found]

    links = best_labels(gains)
    rank = {pair: i for i, pair in enumerate(gains)}
    known: list[Conflict] = []
    for _ in range(max_rounds):
        conflicts = conflicts_of(links)
        if not conflicts:
            return _in_order(links, gains)
        known += conflicts
        past_limit = False
        for part in _parts_holding(known, set(conflicts)):
            pairs = sorted({pair for cycle in part for pair, _ in cycle}, key=rank.__getitem__)
            rows = {pair: gains[pair] for pair in pairs}
            solution = _solve(rows, part, max_nodes) if len(part) <= max_conflicts else None
            if solution is None:
                past_limit = True
                continue
            for pair in pairs:
                links.pop(pair, None)
            links |= solution
        if past_limit:
            break
    return _drop_weakest(links, gains, conflicts_of)


def _in_order(links: dict[Pair, str], gains: Gains) -> dict[Pair, str]:
    return {pair: links[pair] for pair in gains if pair in links}


def _parts_holding(known: list[Conflict], new: set[Conflict]) -> Iterator[list[Conflict]]:
    """Conflicts that share no pair are solved apart, and only where something is new."""
    groups = networkx.utils.UnionFind()
    for conflict in known:
        groups.union(*(pair for pair, _ in conflict))
    parts: dict[Pair, list[Conflict]] = {}
    for conflict in known:
        parts.setdefault(groups[next(iter(conflict))[0]], []).append(conflict)
    return (part for part in parts.values() if not new.isdisjoint(part))


def _solve(gains: Gains, conflicts: list[Conflict], max_nodes: int) -> dict[Pair, str] | None:
    problem = pulp.LpProblem("timeline", pulp.LpMaximize)
    # A label that gains nothing can never beat leaving its pair unlinked.
    options = [(pair, label) for pair, row in gains.items() for label in row if row[label] > 0]
    chosen: dict[Pair, dict[str, pulp.LpVariable]] = {pair: {} for pair in gains}
    for i, (pair, label) in enumerate(options):
        chosen[pair][label] = problem.add_variable(f"x{i}", 0, 1, pulp.LpInteger)
    problem += pulp.lpSum(gains[pair][label] * chosen[pair][label] for pair, label in options)
    for variables in chosen.values():
        problem += pulp.lpSum(variables.values()) <= 1
    for conflict in conflicts:
        terms = [x for pair, labels in conflict for y, x in chosen[pair].items() if y in labels]
        problem += pulp.lpSum(terms) <= len(conflict) - 1
    try:
        problem.solve(pulp.HiGHS(msg=False, threads=1, gapRel=0, mip_max_nodes=max_nodes))
    except KeyError:  # PuLP has no name for the status that HiGHS gives at its node limit.
        return None
    if problem.sol_status != pulp.LpSolutionOptimal:
        return None
    return {pair: label for pair, label in options if chosen[pair][label].value() > 0.5}


def _drop_weakest(
    links: dict[Pair, str], gains: Gains, conflicts_of: Callable[[dict[Pair, str]], list[Conflict]]
) -> dict[Pair, str]:
    conflicts = conflicts_of(links)
    if conflicts:
        warnings.warn(
            "The temporal ILP reached its limit. The links are consistent, but maybe not the best.",
            RuntimeWarning,
            stacklevel=3,
        )
    rank = {pair: i for i, pair in enumerate(gains)}
    while conflicts:
        for conflict in conflicts:
            pairs = [pair for pair, _ in conflict]
            if all(pair in links for pair in pairs):
                del links[min(pairs, key=lambda pair: (gains[pair][links[pair]], rank[pair]))]
        conflicts = conflicts_of(links)
    return _in_order(links, gains)
