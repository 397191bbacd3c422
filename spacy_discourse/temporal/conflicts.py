"""Finds the links that no timeline can satisfy together, as cycles among end points."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import pairwise

import networkx

from .points import Edge, Fact, Graph, Pair, Point, point_graph, shortest_paths
from .schemes import Constraint, Scheme

# Contradictory whichever of its listed labels each pair takes.
Conflict = frozenset[tuple[Pair, frozenset[str]]]


def find_conflicts(
    links: Mapping[Pair, str], scheme: Scheme, facts: Iterable[Fact] = ()
) -> list[Conflict]:
    """Short cycles that the links cannot all hold on. There are none iff a timeline exists."""
    graph = point_graph(links, scheme, facts)
    knots = networkx.strongly_connected_components(
        networkx.from_dict_of_lists(graph, networkx.DiGraph)
    )
    knot_of = {point: i for i, knot in enumerate(knots) for point in knot}
    # Only edges inside a knot lie on a cycle.
    graph = {
        point: {other: edge for other, edge in edges.items() if knot_of[other] == knot_of[point]}
        for point, edges in graph.items()
    }
    # One search from a point closes the cycles of all the strict edges into it.
    targets: dict[Point, list[Point]] = {}
    for earlier, edges in graph.items():
        for later, edge in edges.items():
            if edge.strict:
                targets.setdefault(later, []).append(earlier)
    conflicts = [
        _conflict(_edges(graph, [path[-1], *path]), scheme)
        for point, others in targets.items()
        for path in shortest_paths(graph, point, others)
    ]
    return list(dict.fromkeys(conflicts or _forced_equal(links, scheme, graph, knot_of)))


def _edges(graph: Graph, path: list[Point]) -> list[Edge]:
    return [graph[a][b] for a, b in pairwise(path)]


def _conflict(cycle: list[Edge], scheme: Scheme) -> Conflict:
    """Widen each link to every label that would close the same cycle. Its first edge is strict."""
    labels: dict[Pair, frozenset[str]] = {}
    for i, edge in enumerate(cycle):
        if edge.reason is not None:
            pair, constraint = edge.reason
            closing = _labels_entailing(scheme, constraint.earlier, constraint.later, i == 0)
            labels[pair] = labels.get(pair, closing) & closing
    return frozenset(labels.items())


@cache
def _labels_entailing(scheme: Scheme, earlier: int, later: int, strict: bool) -> frozenset[str]:
    enough = {Constraint(earlier, later, True), Constraint(earlier, later, strict)}
    return frozenset(label for label in scheme.labels if enough & set(scheme.constraints[label]))


def _forced_equal(
    links: Mapping[Pair, str], scheme: Scheme, graph: Graph, knot_of: dict[Point, int]
) -> Iterator[Conflict]:
    """Links such as INCLUDES, whose intervals must differ, where others make them coincide."""
    for (a, b), label in links.items():
        if not scheme.allows_equal(label) and all(knot_of[a, i] == knot_of[b, i] for i in (0, 1)):
            ends = [((x, i), (y, i)) for x, y in ((a, b), (b, a)) for i in (0, 1)]
            edges = [e for x, y in ends for e in _edges(graph, *shortest_paths(graph, x, [y]))]
            pairs = {(a, b), *(edge.reason[0] for edge in edges if edge.reason)}
            yield frozenset((pair, frozenset([links[pair]])) for pair in pairs)
