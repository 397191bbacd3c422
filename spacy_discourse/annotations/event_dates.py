"""The `date`, `began` and `ended` of `span._.event`, in a table by the events' offsets."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..timex.values import TICK, period_of
from . import store
from .layer import Layer, Part, shift_keys, shift_span
from .pins import pinned_dates
from .record import EventDateRecord, Extent, Record, WhenRecord
from .types import EventDate

FIELD = "event_dates"
DATES = ("date", "began", "ended")


class Bound(NamedTuple):
    """For an event with no date: it is BEFORE or AFTER a time expression."""

    relation: str
    time: Span


class Dating(NamedTuple):
    """All that is known of when one event happened."""

    date: EventDate | None = None
    began: EventDate | None = None
    ended: EventDate | None = None
    bound: Bound | None = None


def has_datings(doc: Doc) -> bool:
    """Whether a dater has run. Only then does an event with no date mean anything."""
    return store.read(doc, FIELD) is not None


def get_dating(event: Span) -> Dating:
    doc = event.doc
    pinned = pinned_dates(doc).get(store.offsets(event)) if has_datings(doc) else None
    if pinned and (period := period_of(pinned)):
        return Dating(EventDate(pinned, period.start, period.end - TICK, basis="pinned"))
    row = (store.read(doc, FIELD) or {}).get(store.offset_key(*store.offsets(event)), {})
    dates = {name: _unpack(doc, row[name]) for name in DATES if name in row}
    bound = row.get("bound")
    return Dating(
        **dates,
        bound=bound and Bound(bound["relation"], store.unpack_span(doc, *bound["evidence"])),
    )


def set_dating(event: Span, dating: Dating) -> None:
    if any(dating) or has_datings(event.doc):
        table = store.read(event.doc, FIELD) or {}
        table[store.offset_key(*store.offsets(event))] = _pack(dating)
        store.write(event.doc, FIELD, table)


def set_datings(doc: Doc, datings: Iterable[tuple[Span, Dating]]) -> None:
    """Replace all of them."""
    table = {store.offset_key(*store.offsets(x)): _pack(dating) for x, dating in datings}
    store.write(doc, FIELD, {key: row for key, row in table.items() if row})


def clear_datings(doc: Doc) -> None:
    if has_datings(doc):
        store.write(doc, FIELD, None)


def _pack(dating: Dating) -> dict[str, Any]:
    row: dict[str, Any] = {
        name: {
            "value": date.value,
            "start": date.start.isoformat(),
            "end": date.end.isoformat(),
            "score": float(date.score),
            "evidence": [store.pack_span(span) for span in date.evidence],
            "basis": date.basis,
        }
        for name in DATES
        if (date := getattr(dating, name))
    }
    if dating.bound:
        relation, time = dating.bound
        row["bound"] = {"relation": relation, "evidence": [store.pack_span(time)]}
    return row


def _unpack(doc: Doc, packed: dict[str, Any]) -> EventDate:
    start, end = (datetime.fromisoformat(packed[name]) for name in ("start", "end"))
    evidence = tuple(store.unpack_span(doc, span) for span in packed["evidence"])
    return EventDate(packed["value"], start, end, packed["score"], evidence, packed["basis"])


def _export_date(date: EventDate | None) -> WhenRecord | None:
    return date and WhenRecord(
        start=date.start.isoformat(timespec="seconds"),
        end=date.end.isoformat(timespec="seconds"),
        value=date.value,
        basis=date.basis,
        score=round(date.score, 3),
        evidence=[Extent(start=span.start_char, end=span.end_char) for span in date.evidence],
    )


def _export(doc: Doc, record: Record) -> list[EventDateRecord] | None:
    if not has_datings(doc):
        return None
    return [
        EventDateRecord(
            start=event.start_char,
            end=event.end_char,
            **dict(zip(DATES, map(_export_date, get_dating(event)[:3]), strict=True)),  # type: ignore[arg-type]
        )
        for event in store.spans_of(doc, store.EVENTS)
    ]


class _DateLayer(Layer):
    def merge(self, parts: Sequence[Part]) -> Any:
        stored = self.stored(parts)
        merged = {
            key: {
                name: x | {"evidence": [shift_span(span, shift) for span in x["evidence"]]}
                for name, x in row.items()
            }
            for table, shift in stored
            for key, row in shift_keys(table, shift).items()
        }
        return merged if stored else None

    def realign(self, doc: Doc) -> None:
        table = store.read(doc, FIELD) or {}
        for key in list(table):
            event = store.unpack_span(doc, (*store.key_offsets(key), "", "", ""))
            table.setdefault(store.offset_key(*store.offsets(event)), table.pop(key))


LAYER = _DateLayer(name=FIELD, export=_export)
