"""Finds the links that no timeline can satisfy together, as cycles among end points."""

from collections import deque
from collections.abc import Hashable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

import networkx

from .schemes import Constraint, Scheme

Pair = tuple[Any, Any]
# A node, and 0 for its start or 1 for its end.
Point = tuple[Hashable, int]
# Contradictory whichever of its listed labels each pair takes.
Conflict = frozenset[tuple[Pair, frozenset[str]]]


class _Edge(NamedTuple):
    strict: bool
    # None for the edge from an interval's own start to its end.
    reason: tuple[Pair, Constraint] | None


_Graph = dict[Point, dict[Point, _Edge]]


def point_of(pair: Pair, index: int) -> Point:
    return pair[index // 2], index % 2


def find_conflicts(links: Mapping[Pair, str], scheme: Scheme) -> list[Conflict]:
    """Short cycles that the links cannot all hold on. There are none iff a timeline exists."""
    graph = _point_graph(links, scheme)
    knots = networkx.strongly_connected_components(
        networkx.from_dict_of_lists(graph, networkx.DiGraph)
    )
    knot_of = {point: i for i, knot in enumerate(knots) for point in knot}
    # Only edges inside a knot lie on a cycle.
    graph = {
        point: {other: edge for other, edge in edges.items() if knot_of[other] == knot_of[point]}
        for point, edges in graph.items()
    }
    strict = [(a, b) for a, edges in graph.items() for b, edge in edges.items() if edge.strict]
    # One search from a point closes the cycles of all the strict edges into it.
    targets: dict[Point, list[Point]] = {}
    for earlier, later in strict:
        targets.setdefault(later, []).append(earlier)
    back = {point: _shortest_paths(graph, point, others) for point, others in targets.items()}
    conflicts = [_conflict([graph[a][b], *back[b][a]], scheme) for a, b in strict]
    return list(dict.fromkeys(conflicts or _forced_equal(links, scheme, graph, knot_of)))


def is_consistent(links: Mapping[Pair, str], scheme: Scheme) -> bool:
    return not find_conflicts(links, scheme)


def _point_graph(links: Mapping[Pair, str], scheme: Scheme) -> _Graph:
    graph: _Graph = {}
    for pair, label in links.items():
        for node in pair:
            graph.setdefault((node, 0), {(node, 1): _Edge(True, None)})
            graph.setdefault((node, 1), {})
        for constraint in scheme.constraints[label]:
            edges, later = (
                graph[point_of(pair, constraint.earlier)],
                point_of(pair, constraint.later),
            )
            if later not in edges or constraint.strict:
                edges[later] = _Edge(constraint.strict, (pair, constraint))
    return graph


def _shortest_paths(graph: _Graph, source: Point, targets: list[Point]) -> dict[Point, list[_Edge]]:
    paths: dict[Point, list[_Edge]] = {source: []}
    queue = deque([source])
    for target in targets:
        while target not in paths:
            point = queue.popleft()
            for other, edge in graph[point].items():
                if other not in paths:
                    paths[other] = [edge, *paths[point]]
                    queue.append(other)
    return {target: paths[target] for target in targets}


def _conflict(cycle: list[_Edge], scheme: Scheme) -> Conflict:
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
    links: Mapping[Pair, str], scheme: Scheme, graph: _Graph, knot_of: dict[Point, int]
) -> Iterator[Conflict]:
    """Links such as INCLUDES, whose intervals must differ, where others make them coincide."""
    for (a, b), label in links.items():
        if not scheme.allows_equal(label) and all(knot_of[a, i] == knot_of[b, i] for i in (0, 1)):
            ends = [((x, i), (y, i)) for x, y in ((a, b), (b, a)) for i in (0, 1)]
            edges = [edge for x, y in ends for edge in _shortest_paths(graph, x, [y])[y]]
            pairs = {(a, b), *(edge.reason[0] for edge in edges if edge.reason)}
            yield frozenset((pair, frozenset([links[pair]])) for pair in pairs)
