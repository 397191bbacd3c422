"""The `date`, `began` and `ended` of `span._.event`, in a table by the events' offsets."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..errors import DiscourseError
from ..timex.values import TICK, period_of
from . import store
from .layer import Layer, Part, shift_keys, shift_span
from .pins import pinned_date
from .record import EventDateRecord, Extent, Record, WhenRecord
from .types import EventDate

FIELD = "event_dates"
_GIVEN = "given"


class Dating(NamedTuple):
    """All that is known of when one event happened."""

    date: EventDate | None = None
    began: EventDate | None = None
    ended: EventDate | None = None


DATES = Dating._fields


def has_datings(doc: Doc) -> bool:
    """Whether a dater has run. Only then does an event with no date mean anything."""
    return store.read(doc, FIELD) is not None


def get_dating(event: Span, key: str | None = None) -> Dating:
    """`key` is what the event's row is stored under, if retokenizing may have moved it."""
    doc, table = event.doc, store.read(event.doc, FIELD)
    if table is None:
        return Dating()
    if (pinned := pinned_date(event)) and (period := period_of(pinned)):
        return Dating(EventDate(pinned, period.start, period.end - TICK, basis="pinned"))
    row = table.get(key or store.offset_key(*store.offsets(event)), {})
    return Dating(**{name: _unpack(doc, row[name]) for name in DATES if name in row})


def set_dating(event: Span, dating: Dating, *, is_given: bool = False) -> None:
    table = store.read(event.doc, FIELD) or {}
    row = _pack(dating) | ({_GIVEN: True} if is_given else {})
    store.write(event.doc, FIELD, table)
    table[store.offset_key(*store.offsets(event))] = row


def give_dates(
    event: Span, date: EventDate | None, began: EventDate | None, ended: EventDate | None
) -> None:
    """Store a user's dates, if they differ from what the event has."""
    for value in (date, began, ended):
        is_valid = isinstance(value, EventDate) and _local(value.start) <= _local(value.end)
        if value is not None and not is_valid:
            raise DiscourseError(f"Give an EventDate that starts before it ends, not {value!r}.")
    old = get_dating(event)
    if (date, began, ended) == old:
        return
    # The date of what lasts is its beginning, so a change to either is a change to both.
    if began != old.began and began is not None:
        date = began
    lasts = began is not None or ended is not None
    set_dating(event, Dating(date, date if lasts else None, ended), is_given=True)


def set_datings(doc: Doc, datings: Iterable[tuple[Span, Dating]]) -> None:
    """Replace all but those that a user gave."""
    given = {key: row for key, row in (store.read(doc, FIELD) or {}).items() if _GIVEN in row}
    table = {store.offset_key(*store.offsets(x)): _pack(dating) for x, dating in datings}
    store.write(doc, FIELD, {key: row for key, row in table.items() if row} | given)


def _local(moment: datetime) -> datetime:
    """All of a Doc's times are on one clock."""
    return moment.replace(tzinfo=None)


def clear_datings(doc: Doc) -> None:
    if has_datings(doc):
        store.write(doc, FIELD, None)


def _pack(dating: Dating) -> dict[str, Any]:
    return {
        name: {
            "value": date.value,
            "start": _local(date.start).isoformat(),
            "end": _local(date.end).isoformat(),
            "score": float(date.score),
            "evidence": [store.pack_span(span) for span in date.evidence],
            "basis": date.basis,
        }
        for name in DATES
        if (date := getattr(dating, name))
    }


def _unpack(doc: Doc, packed: dict[str, Any]) -> EventDate:
    start, end = (datetime.fromisoformat(packed[name]) for name in ("start", "end"))
    evidence = tuple(store.unpack_span(doc, span) for span in packed["evidence"])
    return EventDate(packed["value"], start, end, packed["score"], evidence, packed["basis"])


def _export_date(date: EventDate | None) -> WhenRecord | None:
    if date is None:
        return None
    return WhenRecord(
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
            **dict(zip(DATES, map(_export_date, get_dating(event)), strict=True)),  # type: ignore[arg-type]
        )
        for event in store.spans_of(doc, store.EVENTS)
    ]


def _shifted(packed: dict[str, Any], shift: int) -> dict[str, Any]:
    return packed | {"evidence": [shift_span(span, shift) for span in packed["evidence"]]}


class _DateLayer(Layer):
    def merge(self, parts: Sequence[Part]) -> Any:
        stored = self.stored(parts)
        merged = {
            key: {name: x if name == _GIVEN else _shifted(x, shift) for name, x in row.items()}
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
