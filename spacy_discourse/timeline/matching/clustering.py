"""Joins groups of mentions into events, the likeliest first, by their mean probability."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy

from ...annotations.event_vectors import Matcher
from ...annotations.sections import MESSAGE
from .blocking import candidates
from .mentions import Mention
from .pairs import WIDTH, PairScorer
from .vetoes import are_apart, are_copies

# How many of an event's mentions stand for it: in a mean probability, and before the vetoes.
_SAMPLE, _WITNESSES = 5, 12
_COPIES_TRIED = 8


def match(
    mentions: Sequence[Mention],
    vectors: Sequence[bytes],
    matcher: Matcher,
    groups: Sequence[int] | None = None,
) -> list[list[int]]:
    """The groups of each event, in order.

    Args:
        mentions: Those of one document are in reading order.
        vectors: Each one's stored vector.
        matcher: What made the vectors.
        groups: Each mention's group, from 0, if those within each document are known. Then only
            different documents give candidates. By default each mention is a group.
    """
    table = numpy.frombuffer(b"".join(vectors), "int8").reshape(-1, WIDTH)
    owners = numpy.array([id(x.topic) for x in mentions] if groups else range(len(mentions)))
    groups = groups or range(len(mentions))
    copies = list(_copies(mentions))
    originals = numpy.delete(numpy.arange(len(mentions)), [j for _, j in copies])
    score = PairScorer(mentions, table, matcher.weights)
    events = _Events(mentions, max(groups, default=-1) + 1, score)
    for i in originals.tolist():
        events.members[groups[i]].append(i)
    for i, j in copies:
        events.join(events.root(groups[i]), events.root(groups[j]))
    chosen = [mentions[i] for i in originals]
    pairs = originals[candidates(chosen, table[originals], owners[originals])]
    roots = numpy.array([events.root(group) for group in groups], int)
    events.agglomerate(roots[pairs], score(pairs), matcher.threshold)
    found = defaultdict(list)
    for group in sorted(set(groups)):
        found[events.root(group)].append(group)
    return list(found.values())


def _copies(mentions: Sequence[Mention]) -> Iterator[tuple[int, int]]:
    """Each mention that a quotation repeats, with its repeat."""
    originals: dict[Hashable, list[int]] = defaultdict(list)
    quotable = (i for i, x in enumerate(mentions) if x.section and x.section.kind == MESSAGE)
    for j in sorted(quotable, key=lambda i: mentions[i].written or (numpy.inf,)):
        mention = mentions[j]
        earlier = originals[_sending(mention) if mention.is_sending else mention.wording]
        for i in reversed(earlier[-_COPIES_TRIED:]):
            if are_copies(mentions[i], mention):
                yield i, j
                break
        else:
            earlier.append(j)


def _sending(mention: Mention) -> Hashable:
    """What no time zone changes."""
    written = mention.written
    return "sending", written and int(written.start * 1440 + 0.01) % 30


class _Link(NamedTuple):
    """The mean probability of so many pairs of two events' mentions."""

    mean: float
    pairs: int

    def plus(self, other: "_Link | None") -> "_Link":
        if other is None:
            return self
        pairs = self.pairs + other.pairs
        return _Link((self.mean * self.pairs + other.mean * other.pairs) / pairs, pairs)


class _Events:
    """Disjoint sets of groups. Each goes by one of its groups, its root."""

    def __init__(
        self,
        mentions: Sequence[Mention],
        groups: int,
        score: Callable[[numpy.ndarray], numpy.ndarray],
    ) -> None:
        self._mentions, self._score = mentions, score
        self._parents = list(range(groups))
        # Each root's mentions, without the copies.
        self.members: list[list[int]] = [[] for _ in range(groups)]

    def root(self, group: int) -> int:
        parents = self._parents
        while parents[group] != group:
            parents[group] = parents[parents[group]]
            group = parents[group]
        return group

    def join(self, a: int, b: int) -> None:
        if a != b:
            self._parents[b] = a
            fewer, more = sorted((self.members[a], self.members[b]), key=len)
            more += fewer
            self.members[a], self.members[b] = more, []

    def agglomerate(self, pairs: numpy.ndarray, scores: numpy.ndarray, threshold: float) -> None:
        """Average linkage, among the roots that a likely pair joins."""
        links: dict[int, dict[int, _Link]] = defaultdict(dict)
        likely = (scores >= threshold) & (pairs[:, 0] != pairs[:, 1])
        for (a, b), score in zip(pairs[likely].tolist(), scores[likely].tolist(), strict=True):
            links[a][b] = links[b][a] = _Link(score, 1).plus(links[a].get(b))
        queue = [(-x.mean, a, b) for a, own in links.items() for b, x in own.items() if a < b]
        heapq.heapify(queue)

        def update(a: int, b: int, link: _Link) -> None:
            links[a][b] = links[b][a] = link
            if link.mean >= threshold:
                heapq.heappush(queue, (-link.mean, a, b))

        while queue:
            score, a, b = heapq.heappop(queue)
            link = links[a].get(b)
            if link is None or link.mean != -score:
                continue
            size = len(self.members[a]) * len(self.members[b])
            if self._are_apart(a, b):
                update(a, b, _Link(-numpy.inf, size))
            elif link.pairs < size:
                # Only the likeliest pairs are known so far, and their mean would flatter the rest.
                update(a, b, _Link(self._sampled_mean(a, b), size))
            else:
                a, b = (a, b) if len(links[a]) >= len(links[b]) else (b, a)
                self.join(a, b)
                for other, link in links.pop(b).items():
                    del links[other][b]
                    if other != a:
                        update(a, other, link.plus(links[a].get(other)))

    def _sampled_mean(self, a: int, b: int) -> float:
        pairs = numpy.array([*product(*(_spread(self.members[x], _SAMPLE) for x in (a, b)))])
        return float(self._score(numpy.sort(pairs, axis=1)).mean())

    def _are_apart(self, a: int, b: int) -> bool:
        sides = ([self._mentions[i] for i in _spread(self.members[x], _WITNESSES)] for x in (a, b))
        return are_apart(*sides)


def _spread(items: list[int], count: int) -> list[int]:
    """At most so many, from the whole list."""
    return items if len(items) <= count else [items[i * len(items) // count] for i in range(count)]
