"""Joins groups of mentions into events, the likeliest first, by their mean probability."""

import heapq
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy

from ...annotations.event_vectors import Matcher
from ...annotations.sections import MESSAGE
from .blocking import candidates
from .mentions import Mention
from .pairs import WIDTH, PairScorer
from .vetoes import are_apart, are_copies, are_one_act

# How many of an event's mentions stand for it: in a mean probability, and before the vetoes.
_SAMPLE, _WITNESSES = 5, 12
_COPIES_TRIED = 8
# Most wrong matches are of related events, and so those in other words need this much more.
_PARAPHRASE_MARGIN = 0.15


def match(
    mentions: Sequence[Mention],
    vectors: Sequence[bytes],
    matcher: Matcher,
    groups: Sequence[int] | None = None,
) -> list[list[int]]:
    """The indices of each event's mentions, in order.

    Args:
        mentions: Those of one document are in reading order.
        vectors: Each one's stored vector.
        matcher: What made the vectors.
        groups: Each mention's group, if those within each document are known. Then only
            different documents give candidates. By default each mention is a group.
    """
    table = numpy.frombuffer(b"".join(vectors), "int8").reshape(-1, WIDTH)
    owners = numpy.array([id(x.topic) for x in mentions] if groups else range(len(mentions)))
    groups = groups or range(len(mentions))
    # A quotation goes wherever its original does, whatever its own document made of it.
    copies = dict(_copies(mentions))
    originals = numpy.delete(numpy.arange(len(mentions)), list(copies))
    score = PairScorer(mentions, table, matcher.weights)
    events = _Events(mentions, score)
    for i in originals.tolist():
        events.members[groups[i]].append(i)
    chosen = [mentions[i] for i in originals.tolist()]
    pairs = originals[candidates(chosen, table[originals], owners[originals])]
    events.agglomerate(numpy.array(groups, int)[pairs], score(pairs), matcher.threshold)
    event_of = {i: members for members in events.members.values() for i in members}
    for copy, original in copies.items():
        event_of[original].append(copy)
    return [sorted(members) for members in events.members.values()]


def _copies(mentions: Sequence[Mention]) -> Iterator[tuple[int, int]]:
    """Each mention that only quotes another, with that one."""
    originals: dict[Hashable, list[int]] = defaultdict(list)
    quotable = (i for i, x in enumerate(mentions) if x.section and x.section.kind == MESSAGE)
    for j in sorted(quotable, key=lambda i: mentions[i].written or (numpy.inf,)):
        mention = mentions[j]
        earlier = originals[_sending(mention) if mention.is_sending else mention.wording]
        for i in reversed(earlier[-_COPIES_TRIED:]):
            if are_copies(mentions[i], mention):
                yield j, i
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
    """Groups of mentions. When two are joined, one's number stands for both."""

    def __init__(self, mentions: Sequence[Mention], score: PairScorer) -> None:
        self._mentions, self._score = mentions, score
        self.members: dict[int, list[int]] = defaultdict(list)

    def agglomerate(self, pairs: numpy.ndarray, scores: numpy.ndarray, threshold: float) -> None:
        """Average linkage, among the groups that a likely pair joins."""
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
            if link.pairs < size:
                # Only the likeliest pairs are known so far, and their mean would flatter the rest.
                update(a, b, _Link(self._sampled_mean(a, b), size))
            elif are_apart(self._witnesses(a), self._witnesses(b)):
                update(a, b, _Link(-numpy.inf, size))
            elif link.mean >= threshold + _PARAPHRASE_MARGIN or self._share_a_word(a, b):
                a, b = (a, b) if len(links[a]) >= len(links[b]) else (b, a)
                self._join(a, b)
                for other, link in links.pop(b).items():
                    del links[other][b]
                    if other != a:
                        update(a, other, link.plus(links[a].get(other)))

    def _join(self, a: int, b: int) -> None:
        fewer, more = sorted((self.members[a], self.members.pop(b)), key=len)
        more += fewer
        self.members[a] = more

    def _sampled_mean(self, a: int, b: int) -> float:
        pairs = numpy.array([*product(*(_spread(self.members[x], _SAMPLE) for x in (a, b)))])
        return float(self._score(numpy.sort(pairs, axis=1)).mean())

    def _share_a_word(self, a: int, b: int) -> bool:
        return any(are_one_act(x, y) for x, y in product(self._witnesses(a), self._witnesses(b)))

    def _witnesses(self, group: int) -> list[Mention]:
        return [self._mentions[i] for i in _spread(self.members[group], _WITNESSES)]


def _spread(items: list[int], count: int) -> list[int]:
    """At most so many, from the whole list."""
    return items if len(items) <= count else [items[i * len(items) // count] for i in range(count)]
