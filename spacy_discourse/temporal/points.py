"""Links and dates as one graph, in which an edge says that a point is not after another."""

from collections import deque
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from .schemes import Constraint, Scheme

Pair = tuple[Any, Any]
# A node, and 0 for its start or 1 for its end. A moment on the calendar has only a start.
Point = tuple[Hashable, int]


class Fact(NamedTuple):
    """An order that no choice of links can change."""

    earlier: Point
    later: Point
    strict: bool


class Edge(NamedTuple):
    strict: bool
    # None for a fact, and for the edge from an interval's own start to its end.
    reason: tuple[Pair, Constraint] | None


Graph = dict[Point, dict[Point, Edge]]


def point_of(pair: Pair, index: int) -> Point:
    return pair[index // 2], index % 2


def point_graph(
    links: Mapping[Pair, str],
    scheme: Scheme,
    facts: Iterable[Fact] = (),
    nodes: Iterable[Hashable] = (),
) -> Graph:
    graph: Graph = {}
    for node in dict.fromkeys([*nodes, *(node for pair in links for node in pair)]):
        graph[node, 0], graph[node, 1] = {(node, 1): Edge(True, None)}, {}
    for earlier, later, strict in facts:
        graph.setdefault(earlier, {})[later] = Edge(strict, None)
        graph.setdefault(later, {})
    for pair, label in links.items():
        for constraint in scheme.constraints[label]:
            edges = graph[point_of(pair, constraint.earlier)]
            later = point_of(pair, constraint.later)
            if later not in edges or constraint.strict:
                edges[later] = Edge(constraint.strict, (pair, constraint))
    return graph


def shortest_paths(graph: Graph, source: Point, targets: Iterable[Point]) -> list[list[Point]]:
    """The way to each target that uses the fewest links. Every target must be within reach."""
    parents: dict[Point, Point] = {}
    queue = deque([(source, source)])
    paths = []
    for target in targets:
        while target not in parents:
            point, parent = queue.popleft()
            if point not in parents:
                parents[point] = parent
                for other, edge in graph[point].items():
                    if other not in parents:
                        (queue.append if edge.reason else queue.appendleft)((other, point))
        path = [target]
        while path[-1] != source:
            path.append(parents[path[-1]])
        paths.append(path[::-1])
    return paths
