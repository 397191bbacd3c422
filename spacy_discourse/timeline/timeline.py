"""`doc._.timeline`: the links as something to read and query."""

import copy
from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, Self

import networkx
from spacy.tokens import Doc, Span, Token

from ..annotations import attributes, store
from ..annotations.event_dates import has_datings
from ..annotations.types import TLink
from ..errors import DiscourseError
from ..temporal.inference import essential
from ..timex.values import TICK
from .clauses import Clause, clause_of
from .dates import bounds_in_words, dating_in_words, row_dating
from .domains import domains
from .network import Network, Step
from .offsets import offset_in_words, period_from_anchor
from .repeats import group_mentions
from .rows import ACTUAL, OTHER_STATUSES, Row, Rows, When, in_words
from .status import status_of

Node = Span | Token | Row


class Timeline(Rows):
    """A Doc's actual events, as a sequence of `Row`s in the order in which they start.

    Get it from `doc._.timeline`, and read that again after changing the Doc. Its answers hold in
    every arrangement that the links and dates allow.

    Args:
        doc: A processed Doc.
    """

    def __init__(self, doc: Doc) -> None:
        self._doc = doc
        self._network = Network(doc)
        self._statuses = {ACTUAL}

    def including(self, *statuses: str) -> Self:
        """A new timeline that also has the events of these statuses.

        Args:
            *statuses: Any of "planned", "negated", "hypothetical", "hedged" and "third-party". With
                none, it has every event.

        Raises:
            DiscourseError: A status is unknown.
        """
        for status in statuses:
            if status not in (ACTUAL, *OTHER_STATUSES):
                raise DiscourseError(f"{status!r} is not one of {', '.join(OTHER_STATUSES)}.")
        wider = copy.copy(self)
        wider._statuses = self._statuses | set(statuses or OTHER_STATUSES)
        for name in ("_rows", "_order", "_groups"):
            vars(wider).pop(name, None)
        return wider

    def relation(self, a: Node, b: Node) -> str | None:
        """How one event or time stands to another.

        Args:
            a: An event or a time, as a Span, a Token or a Row.
            b: Another.

        Returns:
            BEFORE, AFTER, INCLUDES, IS_INCLUDED or SIMULTANEOUS, or None if the text leaves it
            open.

        Raises:
            DiscourseError: An argument is no event or time of this Doc.
        """
        return self._network.inference.relation(self._node(a), self._node(b))

    def explain(self, a: Node, b: Node) -> list[Step]:
        """Why `relation(a, b)` holds.

        Args:
            a: An event or a time, as a Span, a Token or a Row.
            b: Another.

        Returns:
            A short chain of steps from a to b. It is empty where the relation is None.

        Raises:
            DiscourseError: An argument is no event or time of this Doc.
        """
        return self._network.explain(self._node(a), self._node(b))

    def before(self, when: Node | When) -> list[Row]:
        """The rows that surely end before an event, a time or a date.

        Args:
            when: A Span, a Token or a Row; or a date, a datetime or a value such as "2024-03".
        """
        return self._related(when, ("BEFORE",), super().before)

    def after(self, when: Node | When) -> list[Row]:
        """The rows that surely start after an event, a time or a date.

        Args:
            when: A Span, a Token or a Row; or a date, a datetime or a value such as "2024-03".
        """
        return self._related(when, ("AFTER",), super().after)

    def during(self, when: Node | When) -> list[Row]:
        """The rows that surely lie within an event, a time or a date.

        Args:
            when: A Span, a Token or a Row; or a date, a datetime or a value such as "2024-03".
        """
        return self._related(when, ("IS_INCLUDED", "SIMULTANEOUS"), super().during)

    def containers(self) -> dict[Span, list[Row]]:
        """Each time, and each event of the timeline, that has rows within it."""
        network = self._network
        inner = [network.node(row.event) for row in self]
        outer = sorted({*network.times, *inner})
        contents = zip(outer, network.inference.contents(outer, inner), strict=True)
        found = {node: [self[i] for i in rows if inner[i] != node] for node, rows in contents}
        return {network.spans[node]: rows for node, rows in found.items() if rows}

    def minimal_links(self) -> list[TLink]:
        """Links that imply all the others. Of two that imply each other, the likelier stays."""
        links = self._network.links
        ranked = sorted(links, key=lambda pair: (links[pair].pinned, links[pair].score))
        kept = set(essential({pair: links[pair].relation for pair in ranked}, self._network.scheme))
        return [link for pair, link in links.items() if pair in kept]

    def to_networkx(self) -> networkx.DiGraph:
        """Every event and time as a node, joined by the minimal links.

        Returns:
            A graph whose edges point forwards in time, or from a container to what it contains.
            Each has a `relation` and a `score`.
        """
        network, graph = self._network, networkx.DiGraph()
        for node, span in enumerate(network.spans):
            start, end = self._extent([node])
            details: dict[str, Any] = {
                "kind": "time" if node in network.times else "event",
                "text": span.text,
                "start_char": span.start_char,
                "end_char": span.end_char,
                "earliest": start and start.isoformat(timespec="seconds"),
                "latest": end and (end - TICK).isoformat(timespec="seconds"),
                "value": attributes.stored(span, store.TIMEXES).get("value"),
            }
            if node in network.events:
                details |= {"clause": self._clauses[node].text, "status": status_of(span)}
            # GraphML and its kin have no null.
            graph.add_node(node, **{name: x for name, x in details.items() if x is not None})
        for link in self.minimal_links():
            a, label, b = network.node(link.source), link.relation, network.node(link.target)
            if label in ("AFTER", "IS_INCLUDED", *network.scheme.turned):
                a, label, b = b, network.scheme.inverse[label], a
            graph.add_edge(a, b, relation=label, score=link.score)
        return graph

    def _node(self, item: Node) -> int:
        span = item.event if isinstance(item, Row) else item
        if not isinstance(span, Span | Token):
            raise DiscourseError(f"Expected a Span, a Token or a Row, not {span!r}.")
        if span.doc is not self._doc and span.doc.text != self._doc.text:
            raise DiscourseError(f"{span.text!r} belongs to another Doc.")
        if isinstance(span, Token):
            holders = (other for other in self._network.spans if other.start <= span.i < other.end)
            return self._network.node(next(holders, span.doc[span.i : span.i + 1]))
        return self._network.node(span)

    def _related(
        self, when: Node | When, labels: tuple[str, ...], by_date: Callable[[When], list[Row]]
    ) -> list[Row]:
        if isinstance(when, date | str):
            return by_date(when)
        network, other = self._network, self._node(when)
        groups = [(row, [network.node(span) for span in row.mentions]) for row in self]
        return [
            row
            for row, nodes in groups
            if other not in nodes
            and any(network.inference.relation(x, other) in labels for x in nodes)
        ]

    def _starts_in_order(self, a: Row, b: Row) -> bool:
        first, second = (self._network.node(row.event) for row in (a, b))
        return self._network.inference.precedes((first, 0), (second, 0))

    def _extent(self, nodes: list[int]) -> tuple[datetime | None, datetime | None]:
        inference = self._network.inference
        starts = [inference.not_before((node, 0)) for node in nodes]
        ends = [inference.not_after((node, 1)) for node in nodes]
        return max(filter(None, starts), default=None), min(filter(None, ends), default=None)

    def _share_a_day(self, a: int, b: int) -> bool:
        start, end = extent = self._extent([a])
        return bool(start and end and end - start <= timedelta(1)) and extent == self._extent([b])

    @cached_property
    def _clauses(self) -> dict[int, Clause]:
        times = {token.i for span in self._network.times.values() for token in span}
        events = self._network.events
        statuses = {span.root.i: status_of(span) for span in events.values()}
        return {node: clause_of(span, times, statuses) for node, span in events.items()}

    @cached_property
    def _groups(self) -> dict[int, list[int]]:
        """The mentions of each row, by the first of them."""
        network = self._network
        events = {n: x for n, x in network.events.items() if status_of(x) in self._statuses}
        found = group_mentions(events, self._clauses, network.inference.relation, self._share_a_day)
        return {group[0]: group for group in sorted(found)}

    @cached_property
    def _order(self) -> dict[Any, tuple[datetime, int]]:
        """Where the links leave the order open, go by the nearest date, and then by the text."""
        dates = {node: self._nearest_date(node) for node in self._groups}
        last = next(filter(None, dates.values()), datetime.max)
        guesses: dict[Any, tuple[datetime, int]] = {}
        for node, moment in dates.items():
            last = moment or last
            guesses[node] = last, node
        return self._network.inference.in_order(guesses)

    @cached_property
    def _rows(self) -> list[Row]:  # type: ignore[override]
        precedes, nodes = self._network.inference.precedes, list(self._order)
        return [
            self._row(self._groups[node], tie_break=not precedes((above, 0), (node, 0)))
            for above, node in zip(nodes[:1] + nodes, nodes, strict=False)
        ]

    @property
    def _sorted_by(self) -> list[datetime]:  # type: ignore[override]
        return [moment for moment, _ in self._order.values()]

    def _nearest_date(self, node: int) -> datetime | None:
        inference = self._network.inference
        started_by = inference.not_after((node, 0))
        return inference.not_before((node, 0)) or (started_by and started_by - TICK)

    @cached_property
    def _offsets(self) -> dict[int, str]:
        """For each event within a time that only an offset places, that offset in words."""
        network = self._network
        periods = {n: x for n, time in network.times.items() if (x := period_from_anchor(time))}
        times = sorted(periods, key=lambda node: periods[node].start - periods[node].end)
        events = list(network.events)
        # The shortest time comes last, and so is the one kept.
        return {
            events[i]: offset_in_words(network.spans[time])
            for time, inside in zip(times, network.inference.contents(times, events), strict=True)
            for i in inside
        }

    def _row(self, nodes: list[int], tie_break: bool) -> Row:
        spans, inference = [self._network.spans[node] for node in nodes], self._network.inference
        clauses = [self._clauses[node] for node in nodes]
        clause = next((clause for clause in clauses if clause.subject), clauses[0])
        start, end = self._extent(nodes)
        when = bounds_in_words(start, end) if has_datings(self._doc) else in_words(start, end)
        first, last = inference.not_after((nodes[0], 0)), inference.not_before((nodes[0], 1))
        if start is None and first and last and first < last:
            when = f"throughout {in_words(first, last)}"
        elif start is None and first and last:
            worded = (domain.when(self._network.scheme, first, last) for domain in domains())
            when = next(filter(None, worded), when)
        if start is None:
            when = self._offsets.get(nodes[0], when)
        latest = end and end - TICK
        dating = row_dating((self._network.datings[node] for node in nodes), start, latest)
        return Row(
            clause=clause.text,
            when=dating_in_words(dating) or when,
            earliest=start,
            latest=latest,
            status=status_of(spans[0]),
            tie_break=tie_break,
            event=spans[0],
            mentions=tuple(spans),
            subject=clause.subject,
            object=clause.object,
            date=dating.date,
            began=dating.began,
            ended=dating.ended,
        )
