"""Finds the links that no timeline can satisfy together, as cycles among end points."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise

import numpy
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from .points import (
    DateConstraint,
    Edge,
    Graph,
    Pair,
    Point,
    calendar_facts,
    point_graph,
    shortest_paths,
)
from .schemes import Constraint, Scheme

# Contradictory whichever of its listed labels each pair takes.
Conflict = frozenset[tuple[Pair, frozenset[str]]]

_BLOCK = 250
_MAX_SEARCHES = 300


def find_conflicts(
    links: Mapping[Pair, str], scheme: Scheme, dates: Sequence[DateConstraint] = ()
) -> list[Conflict]:
    """Short cycles that the links cannot all hold on. There are none iff a timeline exists."""
    if not links and not dates:
        return []
    suspects, component_of = _strong_components(links, scheme, dates)
    # Dates and the time of writing tie a whole text into one component, and a search of it takes
    # quadratic time. Nearly every cycle is local, so try short stretches of it before long ones.
    pairs, size = list(suspects), _BLOCK
    while size < len(pairs):
        found: list[Conflict] = []
        for start in range(0, len(pairs) - size // 4, size * 3 // 4):
            block = {pair: suspects[pair] for pair in pairs[start : start + size]}
            own = _dates_of(block, dates)
            found += _cycles(*_strong_components(block, scheme, own), scheme, own)
        if found:
            return list(dict.fromkeys(found))
        size *= 4
    return list(dict.fromkeys(_cycles(suspects, component_of, scheme, dates)))


def _dates_of(links: Mapping[Pair, str], dates: Sequence[DateConstraint]) -> list[DateConstraint]:
    nodes = set(chain.from_iterable(links))
    return [dated for dated in dates if dated.node in nodes]


def _strong_components(
    links: Mapping[Pair, str], scheme: Scheme, dates: Sequence[DateConstraint]
) -> tuple[dict[Pair, str], dict[Point, int]]:
    """The links that lie on some cycle, and the strongly connected component of each point."""
    facts = calendar_facts(dates)
    named = chain(*links, (point[0] for fact in facts for point in fact[:2]))
    index = {node: 2 * i for i, node in enumerate(dict.fromkeys(named))}
    starts = numpy.array([index[node] for pair in links for node in pair], int).reshape(-1, 2)
    points = starts.repeat(2, axis=1) + [0, 1, 0, 1]
    labels = numpy.array(list(links.values()), str)
    owners, edges = [numpy.zeros(0, int)], []
    for label in set(links.values()):
        rows = numpy.flatnonzero(labels == label)
        for earlier, later, _ in scheme.constraints[label]:
            owners.append(rows)
            edges.append(points[rows][:, [earlier, later]])
    fixed = [[index[node] + side for node, side in fact[:2]] for fact in facts]
    edges += [numpy.array(fixed, int).reshape(-1, 2), numpy.arange(2 * len(index)).reshape(-1, 2)]
    tails, heads = numpy.concatenate(edges).T
    matrix = csr_array((numpy.ones(len(tails)), (tails, heads)), shape=(2 * len(index),) * 2)
    _, components = connected_components(matrix, connection="strong")
    owner = numpy.concatenate(owners)
    pairs = list(links)
    inside = numpy.unique(owner[(components[tails] == components[heads])[: len(owner)]])
    suspects = {pairs[i]: links[pairs[i]] for i in inside.tolist()}
    component = components.tolist()
    return suspects, {
        (node, side): component[i + side] for node, i in index.items() for side in (0, 1)
    }


def _cycles(
    links: Mapping[Pair, str],
    component_of: Mapping[Point, int],
    scheme: Scheme,
    dates: Sequence[DateConstraint],
) -> list[Conflict]:
    graph = {
        point: {
            other: edge
            for other, edge in edges.items()
            if component_of[other] == component_of[point]
        }
        for point, edges in point_graph(links, scheme, dates).items()
    }
    # One search from a point closes the cycles of all the strict edges into it.
    targets: dict[Point, list[Point]] = {}
    for earlier, edges in graph.items():
        for later, edge in edges.items():
            if edge.strict:
                targets.setdefault(later, []).append(earlier)
    searches = list(targets.items())[:: len(targets) // _MAX_SEARCHES + 1]
    conflicts = [
        _conflict(_edges(graph, [path[-1], *path]), scheme)
        for point, others in searches
        for path in shortest_paths(graph, point, others)
    ]
    return conflicts or list(_forced_equal(links, scheme, graph, component_of))


def _edges(graph: Graph, path: list[Point]) -> list[Edge]:
    return [graph[a][b] for a, b in pairwise(path)]


def _conflict(cycle: list[Edge], scheme: Scheme) -> Conflict:
    """Widen each link to every label that would close the same cycle. Its first edge is strict."""
    labels: dict[Pair, frozenset[str]] = {}
    for i, edge in enumerate(cycle):
        if edge.reason is not None:
            pair, constraint = edge.reason
            closing = _labels_entailing(scheme, constraint.earlier, constraint.later, i == 0)
            labels[pair] = labels[pair] & closing if pair in labels else closing
    return frozenset(labels.items())


@cache
def _labels_entailing(scheme: Scheme, earlier: int, later: int, strict: bool) -> frozenset[str]:
    enough = {Constraint(earlier, later, True), Constraint(earlier, later, strict)}
    return frozenset(label for label in scheme.labels if enough & set(scheme.constraints[label]))


def _forced_equal(
    links: Mapping[Pair, str], scheme: Scheme, graph: Graph, component_of: Mapping[Point, int]
) -> Iterator[Conflict]:
    """Links such as INCLUDES, whose intervals must differ, where others make them coincide."""
    for (a, b), label in links.items():
        if not scheme.allows_equal(label) and all(
            component_of[a, i] == component_of[b, i] for i in (0, 1)
        ):
            ends = [((x, i), (y, i)) for x, y in ((a, b), (b, a)) for i in (0, 1)]
            edges = [e for x, y in ends for e in _edges(graph, *shortest_paths(graph, x, [y]))]
            pairs = {(a, b), *(edge.reason[0] for edge in edges if edge.reason)}
            yield frozenset((pair, frozenset([links[pair]])) for pair in pairs)
