"""Gives a text's time expressions their values, in the order in which they lean on each other."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, tzinfo
from itertools import groupby
from typing import Any

from . import eras
from .dating import Bounds, Dater
from .joints import Joint
from .mentions import FUTURE, PAST, UNKNOWN, Mention, Resolved
from .reading import Reading, Shift
from .sharing import hosts, is_firm, shared
from .story import Story
from .values import Period, Unit, period_of, period_of_writing, value_at
from .zones import converted, offset_at

__all__ = ["FUTURE", "PAST", "UNKNOWN", "Mention", "Resolved", "resolve"]

# In mentions.
_LOOK_AHEAD = 12


def resolve(
    mentions: Sequence[Mention],
    dct: date | None,
    *,
    day_first: bool,
    narrative: bool | None,
    country: str | None = None,
) -> list[Resolved]:
    """`mentions` are in reading order. `narrative` is None to judge by the text."""
    order = _shown_order(mentions)
    story = Story(period_of_writing(dct) if dct else None, narrative, mentions)
    dater = Dater(story, day_first=day_first if order is None else order, country=country)
    zone = dct.tzinfo if isinstance(dct, datetime) else None
    return _Text(shared(mentions), story, dater, zone, country).resolve()


def resolve_by_writing(
    mentions: Sequence[Mention], written: Sequence[date | None], *, day_first: bool, **settings: Any
) -> list[Resolved]:
    """Each run of mentions with one date of writing is a story of its own."""
    order = _shown_order(mentions)
    settings["day_first"] = day_first if order is None else order
    runs = groupby(zip(written, mentions, strict=True), key=lambda pair: pair[0])
    return [x for dct, run in runs for x in resolve([pair[1] for pair in run], dct, **settings)]


def _shown_order(mentions: Sequence[Mention]) -> bool | None:
    """Whether the day comes first, if the text's unambiguous dates agree on that."""
    readings = [x.reading for x in mentions if x.reading and x.reading.may_swap]
    readings = [x for x in readings if x.year] or readings
    pairs = [(reading.month or 0, reading.day or 0) for reading in readings]
    shown = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second)}
    return shown.pop() if len(shown) == 1 else None


def _may_be_ancient(reading: Reading) -> bool:
    if reading.year is not None:
        return reading.year < 1000
    return reading.shift is None or reading.shift.unit < Unit.YEAR or reading.shift.amount < 1000


def _days_before_times(mentions: Sequence[Mention], host: dict[int, int]) -> Iterator[int]:
    """Reading order, except that "at noon on Friday" waits for its day."""
    waiting: list[int] = []
    dated_sentence = None
    for i, mention in enumerate(mentions):
        reading = mention.reading or Reading()
        # "An hour later" counts from the time before it.
        is_later = reading.shift and reading.shift.in_story and reading.shift.unit < Unit.DAY
        if waiting and (is_later or mentions[waiting[0]].sentence != mention.sentence):
            yield from waiting
            waiting = []
        if host.get(i, i) > i or (reading.is_time_of_day and dated_sentence != mention.sentence):
            waiting.append(i)
            continue
        yield i
        if "day" in reading.levels or reading.shift or reading.steps or reading.week:
            dated_sentence = mention.sentence
        if dated_sentence == mention.sentence or i in (host.get(x) for x in waiting[-2:]):
            yield from waiting
            waiting = []
    yield from waiting


class _Text:
    def __init__(
        self,
        mentions: list[Mention],
        story: Story,
        dater: Dater,
        zone: tzinfo | None,
        country: str | None,
    ) -> None:
        self._mentions, self._story, self._dater, self._country = mentions, story, dater, country
        # The one clock that all periods are put on.
        self._zone = zone
        self._hosts = hosts(mentions)
        # In the zones in which they were written.
        self._results: dict[int, Resolved] = {}

    def resolve(self) -> list[Resolved]:
        placed: dict[int, Resolved] = {}
        for i in _days_before_times(self._mentions, self._hosts):
            try:
                self._results[i] = self._resolved(i)
                placed[i] = self._placed(self._results[i], self._mentions[i])
            except (OverflowError, ValueError):  # Arithmetic that leaves the years 1 to 9999.
                placed[i] = Resolved()
        results = [placed[i] for i in range(len(placed))]
        for i, mention in enumerate(self._mentions[:-1]):
            if mention.joint == Joint.STARTING and is_firm(self._mentions[i + 1]):
                results[i] = self._from_start(results[i], results[i + 1])
            elif mention.joint == Joint.RANGE:
                self._name_range(results, i)
        return results

    def _resolved(self, i: int) -> Resolved:
        mention, story = self._mentions[i], self._story
        reading = mention.reading or Reading()
        story.turn_to(mention)
        if mention.given:
            reading, result = Reading(), Resolved(mention.given, period_of(mention.given))
        elif reading.reference:
            return Resolved(reading.reference, reading=reading)
        elif reading.duration and not reading.recurs:
            return Resolved(reading.duration, self._reached(reading.reach), reading=reading)
        else:
            result = self._dater.dated(reading, mention, self._bounds(i))
        if result.period:
            story.establish(result.period, reading, mention)
        elif reading.shift and not reading.shift.in_story:
            story.date = None
        return result

    def _bounds(self, i: int) -> Bounds:
        mentions = self._mentions
        mention, reading = mentions[i], mentions[i].reading or Reading()
        within = self._period(self._hosts.get(i))
        first = self._first_end(i)
        after = self._period(first)
        if after and first is not None:
            is_planned = bool(reading.weekday) and mention.direction != PAST
            is_bare = is_planned or (reading.levels == {"day"} and not reading.weekday)
            has_own_host = within and self._hosts.get(first) != self._hosts.get(i)
            is_list = mentions[first].joint == Joint.LIST
            # The weekday of "from 14 September to Thursday" is near the time of writing.
            start = mentions[first].reading or Reading()
            if reading.weekday and not reading.day and start.month and not start.weekday:
                return Bounds(within=within)
            if is_list and reading.is_time_of_day and not has_own_host:
                return Bounds(within=after)
            if not has_own_host and (is_bare or not is_list):
                return Bounds(after=after)
        if within is None and mention.joint == Joint.RANGE and reading.is_floating:
            return Bounds(before=self._end_to_count_from(i))
        return Bounds(within=within, ahead=self._next_with_year(i) if reading.is_floating else None)

    def _next_with_year(self, i: int) -> Period | None:
        for mention in self._mentions[i + 1 : i + _LOOK_AHEAD]:
            if mention.reading and mention.reading.year and not mention.is_aside:
                return self._dater.dated(mention.reading, mention, Bounds()).period
        return None

    def _first_end(self, i: int) -> int | None:
        """The start of the range or list that goes on at `i`."""
        if i and self._mentions[i - 1].joint in (Joint.RANGE, Joint.LIST):
            return i - 1
        return None

    def _end_to_count_from(self, i: int) -> Period | None:
        """The last end of a range, where that is the surer one."""
        mention, following = self._mentions[i], self._mentions[i + 1]
        first, last = mention.reading, following.reading
        if not (first and last) or last.recurs or not last.levels or i + 1 in self._hosts:
            return None
        end = self._dater.dated(last, following._replace(direction=mention.direction), Bounds())
        if first.is_time_of_day:
            return end.period if last.clock and not last.is_time_of_day else None
        if self._story.holds(mention) and last.year is None:
            return None
        start = self._dater.dated(first, mention, Bounds()).period
        if not (start and end.period) or end.period.unit > Unit.QUARTER:
            return None
        if first.weekday and not first.day and end.period.unit > Unit.DAY:
            return None
        if not last.is_floating:
            return end.period if last.year is not None or start.start >= end.period.end else None
        # What "will run from 9 to 15 August" may have begun. What "ran" has ended.
        is_plan = mention.direction == FUTURE and bool(first.month and last.month)
        is_report = mention.direction == PAST and first.said.keys() == last.said.keys() == {
            "weekday"
        }
        return end.period if is_plan or is_report else None

    def _period(self, i: int | None) -> Period | None:
        found = None if i is None else self._results.get(i)
        if found and found.period and found.reading and found.reading.daypart:
            return found.period if found.reading.clock else period_of((found.value or "")[:10])
        return found.period if found else None

    def _reached(self, reach: Shift | None) -> Period | None:
        writing = self._story.writing
        if reach is None or reach.in_story or writing is None:
            return None
        if reach.amount < 0:
            return Period(reach.applied_to(writing.start, self._country), writing.end)
        return Period(writing.start, reach.applied_to(writing.end, self._country))

    def _placed(self, result: Resolved, mention: Mention) -> Resolved:
        """With what the text commits to, which may be more or less than the value's own period."""
        reading, period = result.reading, result.period
        if reading is None or period is None or reading.duration:
            return result
        if reading.until:
            last = self._dater.dated(reading.until, mention, Bounds(after=period))
            if last.period is None or last.period.end <= period.start:
                return result._replace(period=None)
            period = Period(period.start, last.period.end, min(period.unit, Unit.DAY))
            result = result._replace(range=f"{result.value}/{last.value}")
        if eras.is_stand_in(period.start.year) and _may_be_ancient(mention.reading or reading):
            return Resolved(eras.before_christ(result.value or ""), reading=reading)
        if reading.is_fiscal:
            return result._replace(period=None)
        # Few mean the small hours by "at 3:30", but some do.
        if reading.clock and reading.clock.is_vague and reading.clock.hour < 7:
            period = period_of(value_at(period.start, Unit.DAY)) or period
        elif reading.zone:
            self._zone = self._zone or reading.zone
            lag = converted(period.start, reading.zone, self._zone) - period.start
            result = result._replace(zone=offset_at(period.start, reading.zone))
            period = Period(period.start + lag, period.end + lag, period.unit)
        return result._replace(period=period)

    def _from_start(self, length: Resolved, start: Resolved) -> Resolved:
        reach = length.reading and length.reading.reach
        if not reach or start.period is None or start.period.unit > reach.unit:
            return length
        try:
            end = reach._replace(amount=abs(reach.amount)).applied_to(start.period.start)
        except (OverflowError, ValueError):
            return length
        return length._replace(period=Period(start.period.start, end))

    def _name_range(self, results: list[Resolved], i: int) -> None:
        """A day and its time make one end: "from Monday at 9 to Friday at 5"."""
        first = i - 1 if self._hosts.get(i - 1) == i else i
        is_timed = "T" in (results[first].value or "")
        last = i + 2 if is_timed and self._hosts.get(i + 2) == i + 1 else i + 1
        a, b = results[first], results[last]
        if a.value and b.value and not (a.period and b.period and a.period.start >= b.period.end):
            for end in (first, last):
                results[end] = results[end]._replace(range=f"{a.value}/{b.value}")
