"""Events' dates as terms of the ILP, as they stand on a row, and in words."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from itertools import dropwhile

from dateutil.relativedelta import relativedelta

from ..annotations import attributes, store
from ..annotations.event_dates import Dating
from ..annotations.sections import stamped_by
from ..annotations.types import EventDate
from ..temporal.points import DateConstraint
from ..timex.values import TICK, Period, Unit, period_of, value_at
from .rows import in_words, readable

# A link gains less than 1. It takes many to overrule a sure date, and a few for a doubtful one.
_WEIGHT = 6.0
_UNITS = ("year", "month", "day", "hour", "minute", "second")


def date_terms(
    datings: Mapping[int, Dating], weight: float = _WEIGHT
) -> dict[DateConstraint, float]:
    """What each date says of its node, and what it is worth. A pinned date is no choice."""
    return {
        constraint: weight * max(date.score, 0.1) ** 2
        for node, dating in datings.items()
        for _, date, constraint in _constraints(node, dating)
        if date.basis != "pinned"
    }


def upheld(datings: Mapping[int, Dating], kept: Collection[DateConstraint]) -> dict[int, Dating]:
    """Without the dates that the decoder gave up."""
    chosen, result = set(kept), dict(datings)
    for node, dating in datings.items():
        for name, date, constraint in _constraints(node, dating):
            if constraint not in chosen and date.basis != "pinned":
                lost = {"ended": None} if name == "ended" else {"date": None, "began": None}
                result[node] = result[node]._replace(**lost)
    return result


def _constraints(node: int, dating: Dating) -> Iterator[tuple[str, EventDate, DateConstraint]]:
    first = ("began", 0) if dating.began else ("date", 0 if dating.ended else None)
    for name, side in (first, ("ended", 1)):
        if (date := getattr(dating, name)) and date.start <= date.end < datetime.max:
            yield name, date, DateConstraint(node, Period(date.start, date.end + TICK), False, side)


def row_dating(
    datings: Iterable[Dating], earliest: datetime | None, latest: datetime | None
) -> Dating:
    """The most precise of an event's mentions, cut to the row's bounds."""

    def precision(dating: Dating) -> tuple:
        date = dating.date
        return (0, date.end - date.start, -date.score) if date else (1 if dating.ended else 2,)

    def cut(date: EventDate | None) -> EventDate | None:
        return date and replace(
            date,
            start=max(date.start, earliest or date.start),
            end=min(date.end, latest or date.end),
        )

    best = min(datings, key=precision)
    return Dating(cut(best.date), cut(best.began), cut(best.ended))


def dating_in_words(dating: Dating) -> str:
    """Such as "2024-03-24 night", "from 1953" or "1929 to 1932 (3 years)"."""
    date, began, ended = dating
    if began and ended and began.value != ended.value:
        first, last = _words(began), _words(ended)
        is_one_day = "T" in began.value and began.value[:11] == ended.value[:11]
        length = _length(began, ended)
        return f"{first} to {last[11:] if is_one_day else last}" + (length and f" ({length})")
    if began and not ended:
        return f"from {_words(began)}"
    return _words(date) if date else f"until {_words(ended)}" if ended else ""


def bounds_in_words(start: datetime | None, end: datetime | None) -> str:
    """Beside dates, where "from 1953" and "1929 to 1932" say that something lasted."""
    words = in_words(start, end)
    if start and not end:
        return f"{words.removeprefix('from ')} or later"
    return f"between {words.replace(' to ', ' and ')}" if " to " in words else words


def _words(date: EventDate) -> str:
    first, _, last = date.value.partition("/")
    words = f"between {readable(first)} and {readable(last)}" if last else readable(first)
    return words + _zone_in_words(date)


def _zone_in_words(date: EventDate) -> str:
    """A value is in the zone of the time that it rests on, or of the one that this counts from."""
    # A log's stamps have been put on one clock.
    times = (span for span in date.evidence if not stamped_by(span))
    zones = (attributes.stored(span, store.TIMEXES).get("zone") for span in times)
    zone = next(filter(None, zones), None)
    return f" UTC{zone}".removesuffix("+00:00") if zone and ":" in date.value else ""


def _length(began: EventDate, ended: EventDate) -> str:
    """In its two largest units, and no finer than the rougher end."""
    first, last = period_of(began.value), period_of(ended.value)
    # From one night to the next morning is not a day.
    if began.value[-1].isalpha() or ended.value[-1].isalpha():
        return ""
    if first is None or last is None or (unit := max(first.unit, last.unit)) > Unit.YEAR:
        return ""
    finest = {Unit.WEEKEND: Unit.DAY, Unit.WEEK: Unit.DAY, Unit.QUARTER: Unit.MONTH}.get(unit, unit)
    start, end = (period_of(value_at(x.start, finest)) or x for x in (first, last))
    gap = relativedelta(end.start, start.start)
    amounts = [(getattr(gap, f"{name}s"), name) for name in _UNITS]
    amounts = list(dropwhile(lambda amount: amount[0] <= 0, amounts))[:2]
    return " ".join(f"{n} {name}{'s' * (n != 1)}" for n, name in amounts if n > 0)
