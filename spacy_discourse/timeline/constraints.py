"""What links may not contradict: the text's dates, the date of writing, and the user's pins."""

import re
from collections.abc import Iterator, Mapping, Sequence

from spacy.tokens import Doc, Span

from ..annotations import attributes, store
from ..annotations.anchors import get_anchors
from ..annotations.dct import get_dct
from ..annotations.pins import Pin, ends_of, get_pins
from ..annotations.sections import own_time_of
from ..annotations.timexes import get_timex
from ..annotations.types import DatePin
from ..errors import PinError
from ..temporal.conflicts import find_conflicts
from ..temporal.points import DateConstraint, Pair
from ..temporal.schemes import Scheme
from ..timex.values import TICK, Period, period_of, period_of_date, period_of_writing
from .domains import anchor_events, anchor_name
from .offsets import offset_order, period_from_anchor

_PLACELESS = re.compile(r"P[T\dX.][\w.]+|(XXXX|BC\d+)[\w:-]*|(PAST|PRESENT|FUTURE)_REF")


def period_of_time(span: Span) -> Period | None:
    found = get_timex(span) if attributes.stored(span, store.TIMEXES) else None
    if found is None or found.start is None or found.end is None:
        return period_of(found.value) if found else None
    start, end = (moment.replace(tzinfo=None) for moment in (found.start, found.end))
    return Period(start, end + TICK) if start <= end and end.year < 9999 else None


class HardConstraints:
    """Nodes go by their index. After the last come the Doc's time of writing, and its sections'."""

    def __init__(self, doc: Doc, nodes: Sequence[Span], scheme: Scheme) -> None:
        self._nodes, self._scheme = nodes, scheme
        self._index = {store.offsets(span): i for i, span in enumerate(nodes)}
        self._times = {store.offsets(span) for span in store.spans_of(doc, store.TIMEXES)}
        self._periods = {i: p for i, span in enumerate(nodes) if (p := period_of_time(span))}
        pins = get_pins(doc)
        for pin in pins:
            self._validate(pin)
            # A pinned value replaces the one that was read.
            if isinstance(pin, DatePin):
                self._periods.pop(self._node(pin.span), None)
        self._check(pins)
        self.links = dict(self._links(pins))
        self.dates = self._dates(pins)
        if (dct := get_dct(doc)) and (writing := period_of_writing(dct)):
            self.dates.append(DateConstraint(len(nodes), writing, is_exact=False))
        # For each node, the time of writing that its tense goes by.
        self.written_at = self._add_sections()
        self.dates += self._anchor_dates(doc)
        self.periods = {x.node: x.period for x in self.dates if x.is_exact}
        # With the times that only an offset places.
        self.dated = {*self.periods, *(i for i, x in enumerate(nodes) if period_from_anchor(x))}
        self.by_offset = self._offset_order()

    def _add_sections(self) -> list[int]:
        dct = len(self._nodes)
        sections = [own_time_of(span, with_records=False) for span in self._nodes]
        periods = {x.span: x.period for x in sections if x}
        nodes = {extent: node for node, extent in enumerate(periods, start=dct + 1)}
        self.dates += [DateConstraint(nodes[at], x, False) for at, x in periods.items() if x]
        return [nodes[x.span] if x else dct for x in sections]

    def _anchor_dates(self, doc: Doc) -> list[DateConstraint]:
        """An anchor's own event falls on its date, unless the pins say otherwise."""
        days = {anchor_name(name): period_of_date(day) for name, day in get_anchors(doc).items()}
        dates = [
            DateConstraint(node, period, is_exact=False)
            for node, anchor in (anchor_events(self._nodes) if days else {}).items()
            if (period := days.get(anchor))
        ]
        pinned = _unsettled(self.links, {x.node: x.period for x in self.dates if x.is_exact})
        is_overruled = dates and find_conflicts(pinned, self._scheme, self.dates + dates)
        return [] if is_overruled else dates

    def _offset_order(self) -> dict[Pair, str]:
        """Unless the pins say otherwise, as they may of a text with two operations."""
        order = {
            pair: label
            for pair, label in offset_order(self._nodes, self.periods).items()
            if label in self._scheme.labels and (min(pair), max(pair)) not in self.links
        }
        pinned = self.unsettled(self.links)
        return {} if order and find_conflicts(order | pinned, self._scheme, self.dates) else order

    def unsettled(self, links: Mapping[Pair, str]) -> dict[Pair, str]:
        return _unsettled(links, self.periods)

    def _node(self, span: Span) -> int:
        return self._index[store.offsets(span)]

    def _links(self, pins: Sequence[Pin]) -> Iterator[tuple[Pair, str]]:
        """Each pair in reading order, so that two pins on one pair meet."""
        for pin in pins:
            if not isinstance(pin, DatePin):
                a, b = self._node(pin.source), self._node(pin.target)
                label = pin.relation if a < b else self._scheme.inverse[pin.relation]
                yield (min(a, b), max(a, b)), label

    def _dates(self, pins: Sequence[Pin]) -> list[DateConstraint]:
        dates = [DateConstraint(node, period, True) for node, period in self._periods.items()]
        for pin in pins:
            if isinstance(pin, DatePin) and (period := period_of(str(pin.value))):
                is_time = store.offsets(pin.span) in self._times
                dates.append(DateConstraint(self._node(pin.span), period, is_time))
        return dates

    def _validate(self, pin: Pin) -> None:
        ends, fault = [store.offsets(span) for span in ends_of(pin)], None
        if not all(end in self._index for end in ends):
            fault = "it names a span in neither doc.spans['events'] nor doc.spans['timexes']"
        elif isinstance(pin, DatePin):
            is_placeless = ends[0] in self._times and _PLACELESS.fullmatch(str(pin.value))
            if not is_placeless and period_of(str(pin.value)) is None:
                fault = "its value is not a date such as '2024', '2024-03-22' or '2024-W12'"
        elif pin.relation not in self._scheme.labels:
            fault = f"the relations are {', '.join(self._scheme.labels)}"
        elif ends[0] == ends[1]:
            fault = "it links a span to itself"
        if fault:
            raise PinError(f"Cannot use the pin {_describe(pin)}: {fault}.", [pin])

    def _is_satisfiable(self, pins: Sequence[Pin]) -> bool:
        links = list(self._links(pins))
        named = {self._node(span) for pin in pins for span in ends_of(pin)}
        dates = [dated for dated in self._dates(pins) if dated.node in named]
        periods = {x.node: x.period for x in dates if x.is_exact}
        has_rivals = len(set(links)) > len(dict(links))
        return not has_rivals and not find_conflicts(
            _unsettled(dict(links), periods), self._scheme, dates
        )

    def _check(self, pins: list[Pin]) -> None:
        if self._is_satisfiable(pins):
            return
        # Leave out every pin that the conflict does not need.
        for pin in list(pins):
            others = [other for other in pins if other is not pin]
            pins = pins if self._is_satisfiable(others) else others
        named = sorted({self._node(span) for pin in pins for span in ends_of(pin)})
        dates = [self._nodes[node] for node in named if node in self._periods]
        lines = [_describe(pin) for pin in pins]
        lines += [f"{_quote(x)} is {x._.timex.value}, unless a DatePin corrects it" for x in dates]
        raise PinError("No timeline satisfies these pins:\n  " + "\n  ".join(lines), pins)


def _unsettled(links: Mapping[Pair, str], periods: Mapping[int, Period]) -> dict[Pair, str]:
    """Without the likes of "Monday BEFORE Tuesday": true, though the two share an end point."""

    def meet(a: int, b: int) -> bool:
        return a in periods and b in periods and periods[a].end == periods[b].start

    return {
        (a, b): label
        for (a, b), label in links.items()
        if not ((label == "BEFORE" and meet(a, b)) or (label == "AFTER" and meet(b, a)))
    }


def _quote(span: Span) -> str:
    return f"{span.text!r} (character {span.start_char})"


def _describe(pin: Pin) -> str:
    if isinstance(pin, DatePin):
        return f"{_quote(pin.span)} = {pin.value}"
    return f"{_quote(pin.source)} {pin.relation} {_quote(pin.target)}"
