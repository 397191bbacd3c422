"""How the events and times of a merged timeline stand to each other.

Within a document its links decide. Across documents the dates do, and then the events that
both report.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..annotations import store
from ..timex.values import TICK
from .account import Account
from .network import Step
from .rows import Row, own_mentions

_SAME, _INSIDE = "SIMULTANEOUS", "IS_INCLUDED"
# What follows for a and c from how a stands to b, and b to c. SIMULTANEOUS passes on any.
_COMPOSED = {
    ("BEFORE", "BEFORE"): "BEFORE",
    ("BEFORE", "INCLUDES"): "BEFORE",
    (_INSIDE, "BEFORE"): "BEFORE",
    ("AFTER", "AFTER"): "AFTER",
    ("AFTER", "INCLUDES"): "AFTER",
    (_INSIDE, "AFTER"): "AFTER",
    (_INSIDE, _INSIDE): _INSIDE,
    ("INCLUDES", "INCLUDES"): "INCLUDES",
}


class Thing(NamedTuple):
    """A time, or an event with all its mentions. Each `end` is the first moment after."""

    # The one that was asked about comes first.
    spans: tuple[Span, ...]
    start: datetime | None
    end: datetime | None
    # Whether it surely fills its bounds, as a time does.
    is_period: bool = False


class Answer(NamedTuple):
    relation: str | None = None
    # Pairs of spans that lead from the one to the other, each with its step if no link gives it.
    path: Sequence[tuple[Span, Span] | Step] = ()


class Relations:
    """`account_of` gives a document's network, which a merged timeline does not keep."""

    def __init__(self, rows: Sequence[Row], account_of: Callable[[Doc], Account]) -> None:
        self._account_of = account_of
        self._rows = {_key(span): row for row in rows for span in own_mentions(row)}
        self._shared: dict[int, list[Row]] = defaultdict(list)
        for row in rows:
            docs = {id(span.doc) for span in own_mentions(row)}
            for doc in docs if len(docs) > 1 else ():
                self._shared[doc].append(row)

    def thing(self, item: Span | Token) -> Thing:
        if isinstance(item, Span) and (row := self._rows.get(_key(item))):
            return _thing_of(row, item)
        account = self._account_of(item.doc)
        node = account.node(item)
        span = account.network.spans[node]
        if row := self._rows.get(_key(span)):
            return _thing_of(row, span)
        start, end = account.extent([node])
        inference = account.network.inference
        fills = inference.not_after((node, 0)) == start and inference.not_before((node, 1)) == end
        return Thing((span,), start, end, fills)

    def answer(self, a: Thing, b: Thing) -> Answer:
        first, second = a.spans[0], b.spans[0]
        if first.doc is second.doc and (relation := self._linked(first, second)):
            return Answer(relation, [(first, second)])
        if _key(second) in map(_key, a.spans):
            return Answer(_SAME, [_same(first, second)])
        if relation := _by_dates(a, b):
            return Answer(relation, [Step(first, relation, second, "calendar")])
        # Where the documents contradict each other, nothing is sure.
        for routes in (self._in_one_document, self._through_shared_events):
            if found := {answer.relation: answer for answer in routes(a, b)}:
                return found.popitem()[1] if len(found) == 1 else Answer()
        return Answer()

    def steps(self, answer: Answer) -> list[Step]:
        steps: list[Step] = []
        for leg in answer.path:
            if not isinstance(leg, Step):
                account = self._account_of(leg[0].doc)
                steps += account.network.explain(*map(account.node, leg))
            elif leg.source is None or leg.target is None or _key(leg.source) != _key(leg.target):
                steps.append(leg)
        return steps

    def _linked(self, a: Span, b: Span) -> str | None:
        account = self._account_of(a.doc)
        return account.network.inference.relation(account.node(a), account.node(b))

    def _in_one_document(self, a: Thing, b: Thing) -> Iterator[Answer]:
        mentions = {id(span.doc): span for span in reversed(b.spans)}
        for x in a.spans:
            if (y := mentions.get(id(x.doc))) and (relation := self._linked(x, y)):
                yield Answer(relation, [_same(a.spans[0], x), (x, y), _same(y, b.spans[0])])

    def _through_shared_events(self, a: Thing, b: Thing) -> Iterator[Answer]:
        first, second = a.spans[0], b.spans[0]
        for row in self._shared.get(id(first.doc), ()):
            mentions = {id(span.doc): span for span in reversed(own_mentions(row))}
            x, y = mentions[id(first.doc)], mentions.get(id(second.doc))
            if y is None or not (to := self._linked(first, x)):
                continue
            onward = self._linked(y, second) or ""
            relation = onward if to == _SAME else to if onward == _SAME else None
            if relation := relation or _COMPOSED.get((to, onward)):
                yield Answer(relation, [(first, x), _same(x, y), (y, second)])


def _key(span: Span) -> tuple[int, int, int]:
    return id(span.doc), *store.offsets(span)


def _thing_of(row: Row, asked: Span) -> Thing:
    others = (span for span in own_mentions(row) if _key(span) != _key(asked))
    end = row.latest + TICK if row.latest and row.latest < datetime.max else None
    return Thing((asked, *others), row.earliest, end)


def _same(a: Span, b: Span) -> Step:
    return Step(a, _SAME, b, "same_event")


def _by_dates(a: Thing, b: Thing) -> str | None:
    if a.end and b.start and a.end <= b.start:
        return "BEFORE"
    if b.end and a.start and b.end <= a.start:
        return "AFTER"
    if not (a.start and a.end and b.start and b.end):
        return None
    covers = a.is_period and a.start <= b.start and b.end <= a.end
    is_covered = b.is_period and b.start <= a.start and a.end <= b.end
    return (
        _SAME
        if covers and is_covered
        else "INCLUDES"
        if covers
        else _INSIDE
        if is_covered
        else None
    )
