"""Gives readings their values, from the date of writing and the dates established so far."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from .naming import named_date, unanchored
from .reading import Clock, Reading, Shift
from .values import Period, Unit, moved, period_of, period_of_date, value_at

PAST, UNKNOWN, FUTURE = -1, 0, 1

# A dated story is this far from its time of writing, at least.
_LONG_AGO = timedelta(days=400)
# A date on the unexpected side must be this share of the distance nearer.
_WEAKLY = 0.75


class Mention(NamedTuple):
    """A time expression in its place."""

    reading: Reading | None
    # Which way its clause looks.
    direction: int = UNKNOWN
    # Whether it dates the verb itself. In "announced a June launch" the tense says little.
    is_direct: bool = True
    sentence: int = 0
    # In brackets, like a citation's year, so that the story does not move to it.
    is_aside: bool = False
    # A value that the user gave it.
    given: str | None = None
    # Only a word such as "to" or "and" lies between it and the next one.
    opens_range: bool = False


class Resolved(NamedTuple):
    value: str | None = None
    period: Period | None = None


def resolve(
    mentions: Sequence[Mention], dct: date | None, *, day_first: bool, narrative: bool | None
) -> list[Resolved]:
    """`mentions` are in reading order. `narrative` is None to judge by the text."""
    mentions = _with_ranges_filled(mentions)
    order = _shown_order(mentions)
    reader = _Reader(dct, day_first if order is None else order, narrative)
    results: dict[int, Resolved] = {}
    for i in _days_before_times(mentions):
        try:
            results[i] = reader.resolve(mentions[i])
        except (OverflowError, ValueError):  # Arithmetic that leaves the years 1 to 9999.
            results[i] = Resolved()
    return [results[i] for i in range(len(mentions))]


def _with_ranges_filled(mentions: Sequence[Mention]) -> list[Mention]:
    filled = list(mentions)
    for i in reversed(range(len(filled) - 1)):
        first, last = filled[i].reading, filled[i + 1].reading
        if filled[i].opens_range and first and last:
            filled[i] = filled[i]._replace(reading=first.opening(last))
    return filled


def _shown_order(mentions: Sequence[Mention]) -> bool | None:
    """Whether the day comes first, if the text's unambiguous dates agree on that."""
    readings = [x.reading for x in mentions if x.reading and x.reading.may_swap and x.reading.year]
    pairs = [(reading.month or 0, reading.day or 0) for reading in readings]
    shown = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second)}
    return shown.pop() if len(shown) == 1 else None


def _days_before_times(mentions: Sequence[Mention]) -> Iterator[int]:
    """Reading order, except that "at noon on Friday" waits for its day."""
    waiting: list[int] = []
    dated_sentence = None
    for i, mention in enumerate(mentions):
        if waiting and mentions[waiting[0]].sentence != mention.sentence:
            yield from waiting
            waiting = []
        reading = mention.reading or Reading()
        # "An hour later" counts from the time before it.
        if reading.shift and reading.shift.in_story and reading.shift.unit < Unit.DAY:
            yield from waiting
            waiting = []
        if reading.is_time_of_day and dated_sentence != mention.sentence:
            waiting.append(i)
            continue
        yield i
        if reading.day or reading.weekday or reading.holiday or reading.shift:
            dated_sentence = mention.sentence
            yield from waiting
            waiting = []
    yield from waiting


class _Reader:
    """Goes through a text, and remembers the date that it last established."""

    def __init__(self, dct: date | None, day_first: bool, narrative: bool | None) -> None:
        self._writing = period_of_date(dct) if dct else None
        self._day_first, self._narrative = day_first, narrative
        offset = dct.utcoffset() if isinstance(dct, datetime) else None
        self._zone = None if offset is None else offset // timedelta(minutes=1)
        self._story: Period | None = None
        self._story_sentence: int | None = None
        # Where the story stood before it turned to what will happen.
        self._before_plans: Period | None = None
        # How far the dates of long ago outnumber those that lean on the time of writing.
        self._history = 0

    def resolve(self, mention: Mention) -> Resolved:
        reading = mention.reading or Reading()
        if mention.direction == PAST and self._before_plans:
            self._story, self._before_plans = self._before_plans, None
        if mention.given:
            reading, result = Reading(), Resolved(mention.given, period_of(mention.given))
        elif reading.reference:
            return Resolved(reading.reference)
        elif reading.duration:
            return Resolved(reading.duration, self._reached(reading.reach))
        elif reading.recurs:
            return Resolved(_with_time(unanchored(reading), reading))
        else:
            reading = self._completed(reading, mention)
            value = _with_offset(self._value(reading, mention), reading)
            result = Resolved(value, period_of(value))
        if result.period is None:
            if reading.shift and not reading.shift.in_story:
                self._story = None
            return result
        self._establish(result.period, reading, mention)
        return Resolved(result.value, self._placed(result.period, reading))

    def _establish(self, period: Period, reading: Reading, mention: Mention) -> None:
        # "A year earlier" looks back, and the story stays where it was.
        if reading.shift and reading.shift.in_story and reading.shift.amount < 0:
            return
        if self._story and (mention.is_aside or period.unit > Unit.YEAR):
            return
        if reading.daypart and not reading.clock:
            period = period_of(value_at(period.start, Unit.DAY)) or period
        self._before_plans = (
            (self._before_plans or self._story) if mention.direction == FUTURE else None
        )
        self._story, self._story_sentence = period, mention.sentence
        if self._writing and abs(self._writing.start - period.start) > _LONG_AGO:
            self._history += reading.shift is None or reading.shift.in_story
        else:
            self._history = max(self._history - 2, -4)

    def _is_in_story(self, mention: Mention) -> bool:
        """Whether a date with no year belongs near the story's date, not the time of writing."""
        if self._story is None or self._story.unit > Unit.YEAR or self._narrative is False:
            return False
        if self._narrative or self._writing is None:
            return True
        if abs(self._writing.start - self._story.start) < _LONG_AGO or mention.direction == FUTURE:
            return False
        # One old date does not make a story of "It was founded in 1990. It closed on Friday."
        if mention.reading and mention.reading.weekday:
            return self._history > 1 and self._story.unit <= Unit.DAY
        is_close = self._story.unit < Unit.YEAR or self._story_sentence == mention.sentence
        return self._history > (0 if is_close else 1)

    def _completed(self, reading: Reading, mention: Mention) -> Reading:
        """With its century, its month and day in order, and its hour of the 24."""
        first, second = reading.month or 0, reading.day or 0
        if reading.may_swap and second <= 12 and (first > 12 or self._day_first):
            reading = replace(reading, month=second, day=first)
        if reading.is_short:
            near = self._story if self._is_in_story(mention) else None
            latest = near.start.year + 50 if near else 2068
            if self._writing:
                ahead = 1 if mention.direction == PAST or reading.decade is not None else 20
                latest = min(latest if near else 9999, self._writing.start.year + ahead)
            if reading.year is not None:
                reading = replace(reading, year=latest - (latest - reading.year) % 100)
            if reading.decade is not None:
                decade = latest // 10 - (latest // 10 - reading.decade) % 10
                reading = replace(reading, decade=decade)
        if reading.until:
            reading = replace(reading, until=self._completed(reading.until, mention))
        if reading.clock and reading.clock.is_vague:
            reading = replace(reading, clock=self._of_the_24(reading.clock, reading))
        return reading

    def _of_the_24(self, clock: Clock, reading: Reading) -> Clock:
        if reading.daypart:
            is_late = reading.daypart in ("AF", "EV") or (
                reading.daypart == "NI" and clock.hour > 5
            )
        elif reading.is_time_of_day and self._story and self._story.unit < Unit.DAY:
            is_late = clock.hour < self._story.start.hour <= clock.hour + 12
        else:
            return clock
        return Clock(clock.hour + 12 * is_late, clock.minute)

    def _value(self, reading: Reading, mention: Mention) -> str | None:
        if reading.is_time_of_day:
            day = self._day_in_view(mention)
            if day is None:
                return _with_time("XXXX-XX-XX", reading)
            # From 23:30, "at 00:15" has crossed midnight.
            crosses = reading.clock is not None and day.start.hour - reading.clock.hour > 12
            start = day.start + timedelta(days=crosses and day is self._story)
            return _with_time(value_at(start, Unit.DAY), reading)
        if reading.shift and not (reading.month and reading.day and reading.shift.unit < Unit.YEAR):
            value = self._shifted(reading.shift, mention)
            period = period_of(value)
            if period and period.unit > Unit.DAY and unanchored(reading):
                value = named_date(reading, period, is_within=True)
            return _with_time(value, reading)
        in_story = reading.which in ("that", "following", "previous") or (
            reading.which is None and self._is_in_story(mention)
        )
        anchor = self._writing
        if in_story and (self._story or mention.direction != FUTURE):
            anchor = self._story
        # A story mostly moves on.
        lean = FUTURE * _WEAKLY if in_story else mention.direction
        if not (in_story or mention.is_direct or (reading.weekday and not reading.day)):
            lean *= _WEAKLY
        value = named_date(reading, anchor, lean=lean)
        if reading.means_week and (day := period_of(value)):
            return value_at(day.start, Unit.WEEK)
        return _with_time(value, reading)

    def _day_in_view(self, mention: Mention) -> Period | None:
        story, writing = self._story, self._writing
        if story and self._story_sentence == mention.sentence:
            return story if story.unit <= Unit.DAY else None
        if story and story.unit <= Unit.DAY:
            side = (story.start >= writing.end) - (story.end <= writing.start) if writing else 0
            return writing if side * mention.direction < 0 else story
        # "They spent the night at a farm" could be any night.
        is_any_day = not (mention.reading and mention.reading.clock) and mention.direction == PAST
        return None if is_any_day or self._is_in_story(mention) else writing

    def _shifted(self, shift: Shift, mention: Mention) -> str | None:
        amount, unit, in_story = shift
        anchor = self._story if in_story else self._writing
        # Outside a story, "a year earlier" compares this year's figure with last year's.
        is_comparison = in_story and (amount, unit) == (-1, Unit.YEAR)
        if is_comparison and anchor and anchor.unit == Unit.QUARTER:
            return value_at(moved(anchor.start, amount, unit), Unit.QUARTER)
        is_recent = is_comparison and self._history <= 0 and not self._narrative
        if self._writing and (is_recent or (anchor is None and mention.direction == FUTURE)):
            anchor = self._writing
        if anchor is None or anchor.unit > (Unit.WEEK if unit == Unit.WEEKEND else unit):
            return None
        if unit == Unit.WEEKEND and not amount and mention.direction == PAST:
            amount = -(anchor.start.isoweekday() < 6)
        return value_at(moved(anchor.start, amount, unit), unit)

    def _reached(self, reach: Shift | None) -> Period | None:
        if reach is None or reach.in_story or self._writing is None:
            return None
        start, end, _ = self._writing
        if reach.amount < 0:
            return Period(moved(start, reach.amount, reach.unit), end)
        return Period(start, moved(end, reach.amount, reach.unit))

    def _placed(self, period: Period, reading: Reading) -> Period | None:
        """What the text commits to, which may be more or less than the value's own period."""
        if reading.is_fiscal:
            return None
        start, end, unit = period
        if reading.until:
            last = period_of(named_date(reading.until, None))
            return Period(start, last.end) if last and start < last.end else None
        if reading.last_year:
            return Period(start, datetime(reading.last_year + 1, 1, 1))
        if reading.last_day and reading.last_day > start.day:
            return Period(start, end + timedelta(reading.last_day - start.day))
        # Few mean the small hours by "at 3:30", but some do.
        if reading.clock and reading.clock.is_vague and reading.clock.hour < 7:
            return period_of(value_at(start, Unit.DAY))
        if reading.zone is not None:
            if self._zone is None:
                self._zone = reading.zone
            lag = timedelta(minutes=self._zone - reading.zone)
            return Period(start + lag, end + lag, unit)
        return period


def _with_offset(value: str | None, reading: Reading) -> str | None:
    offset = reading.offset
    # "At 2 am last night" is after midnight, and so on the next day.
    is_small_hour = reading.daypart == "NI" and reading.clock and reading.clock.hour < 6
    if is_small_hour and not reading.is_time_of_day and not offset:
        offset = Shift(1, Unit.DAY)
    if offset is None or value is None:
        return value
    day = period_of(value[:10])
    if day is None:
        return None
    return value_at(moved(day.start, offset.amount, offset.unit), Unit.DAY) + value[10:]


def _with_time(day: str | None, reading: Reading) -> str | None:
    if not reading.clock and not reading.daypart:
        return day
    time = reading.daypart
    if reading.clock:
        hour, minute, second, _ = reading.clock
        time = f"{hour:02}:{minute:02}" + ("" if second is None else f":{second:02}")
        if period_of(f"2000-01-01T{time}") is None:
            return None
    return f"{day or 'XXXX-XX-XX'}T{time}" if day or reading.recurs else None
