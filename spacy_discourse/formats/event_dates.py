"""What the readers of dated events share: values as stretches of time, and links as dates."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Literal, NamedTuple

from ..annotations.record import DCT, EventDateRecord, Extent, Record, WhenRecord
from ..temporal.schemes import TIMEML
from ..timex.values import Period, describe, period_of

Relation = Literal["within", "overlap", "before", "after", "begins", "ends"]

# The more a relation says about the date, the earlier it stands.
_PREFERENCE = ("begins", "within", "ends", "overlap", "before", "after")
# For each TimeML label, how the source stands to the target, and the target to the source.
_TIMEML_RELATIONS: dict[str, tuple[Relation, Relation]] = {
    "IS_INCLUDED": ("within", "overlap"),
    "INCLUDES": ("overlap", "within"),
    "SIMULTANEOUS": ("within", "within"),
    "IDENTITY": ("within", "within"),
    "DURING": ("within", "within"),
    "DURING_INV": ("within", "within"),
    "BEGUN_BY": ("begins", "within"),
    "BEGINS": ("within", "begins"),
    "ENDED_BY": ("ends", "within"),
    "ENDS": ("within", "ends"),
    "BEFORE": ("before", "after"),
    "IBEFORE": ("before", "after"),
    "AFTER": ("after", "before"),
    "IAFTER": ("after", "before"),
}


class TimeLink(NamedTuple):
    """How an event stands to a time. `time` is None for one that is not in the text."""

    relation: Relation
    time: Extent | Literal["dct"] | None
    value: str | None = None


def when_between(first: str | None, last: str | None) -> WhenRecord:
    """From the start of one TIMEX3 value to the end of another. None leaves that end open."""
    start = None if first is None else _period(first).start
    end = None if last is None else _period(last).end
    value = None
    if start and end:
        if start >= end:
            raise ValueError(f"{first} is later than {last}")
        value = first if first == last else describe(Period(start, end))
    return WhenRecord(
        start=start.isoformat() if start else None,
        end=(end - timedelta(seconds=1)).isoformat() if end else None,
        value=value,
    )


def when_of(value: str | None) -> WhenRecord | None:
    """The stretch of a TIMEX3 value, or None if it has no place on the calendar."""
    return when_between(value, value) if period_of(value) else None


def _period(value: str) -> Period:
    if period := period_of(value):
        return period
    raise ValueError(f"{value!r} is not a date")


def known_part(value: str) -> str:
    """A value without its unknown fields: "2008-XX-XX" is 2008, and "194X" the 1940s."""
    return value.upper().partition("X")[0].rstrip("-:W").removesuffix("T")


def date_from_links(event: Extent, links: Iterable[TimeLink]) -> EventDateRecord | None:
    """What an event's links to times say of its date, or None if they say nothing."""
    usable = sorted((x for x in links if x.time or _gives_date(x)), key=_rank)
    if not usable:
        return None
    best = usable[0]
    dates = {x.relation: when_of(x.value) for x in reversed(usable) if _gives_date(x)}
    return EventDateRecord(
        start=event.start,
        end=event.end,
        date=dates.get("begins") or dates.get("within"),
        began=dates.get("begins") or (dates.get("within") if "ends" in dates else None),
        ended=dates.get("ends"),
        time=best.time,
        relation=best.relation if best.time else None,
    )


def _gives_date(link: TimeLink) -> bool:
    return link.relation in ("within", "begins", "ends") and period_of(link.value) is not None


def _rank(link: TimeLink) -> tuple[bool, int, timedelta, bool]:
    period = period_of(link.value)
    length = period.end - period.start if period else timedelta.max
    return not _gives_date(link), _PREFERENCE.index(link.relation), length, link.time == DCT


def add_timeml_dates(record: Record) -> None:
    """Set `event_dates` from a TimeML document's own links between events and times."""
    times: dict[str, tuple[Extent | Literal["dct"], str | None]] = {
        x.id: (Extent(start=x.start, end=x.end), x.value and known_part(x.value))
        for x in record.timexes or ()
    }
    times[DCT] = ("dct", record.dct and record.dct[:10])
    links: dict[str, list[TimeLink]] = {event.id: [] for event in record.events or ()}
    for link in record.tlinks or ():
        if link.scheme == TIMEML.name and link.relation in _TIMEML_RELATIONS:
            forward, backward = _TIMEML_RELATIONS[link.relation]
            if link.source in links and link.target in times:
                links[link.source].append(TimeLink(forward, *times[link.target]))
            elif link.target in links and link.source in times:
                links[link.target].append(TimeLink(backward, *times[link.source]))
    dates = (date_from_links(event, links[event.id]) for event in record.events or ())
    record.event_dates = [date for date in dates if date]
