"""What neighbouring times lend each other: "from 3 to 5 May 2015", "every Friday at 5"."""

from collections.abc import Sequence
from dataclasses import replace

from .hours import half_before
from .joints import Joint
from .mentions import PAST, Mention
from .reading import Clock, Reading
from .values import Unit

# As they begin in a year. A winter goes by its December.
_PART_ORDER = ("Q1", "H1", "SP", "Q2", "SU", "Q3", "H2", "FA", "Q4", "WI")


def shared(mentions: Sequence[Mention]) -> list[Mention]:
    """With each reading filled in from its neighbours, and each joint kept only where it fits."""
    filled = [_with_own_range(mention) for mention in mentions]
    pairs = [i for i, mention in enumerate(filled[:-1]) if mention.joint]
    for i in pairs:
        filled[i] = filled[i]._replace(joint=_fitting(filled[i], filled[i + 1]))
        # A parser may take the stop of "a.m." for the end of a sentence.
        filled[i + 1] = filled[i + 1]._replace(sentence=filled[i].sentence)
    for i in pairs:
        first, last = filled[i].reading, filled[i + 1].reading
        if first and last and filled[i].joint == Joint.ATTACHED:
            filled[i] = filled[i]._replace(reading=_on(first, last))
            filled[i + 1] = filled[i + 1]._replace(reading=_on(last, first))
        elif first and last and filled[i].joint in (Joint.RANGE, Joint.LIST):
            filled[i + 1] = filled[i + 1]._replace(reading=closing(first, last))
    for i in reversed(pairs):
        first, last = filled[i].reading, filled[i + 1].reading
        if first and last and filled[i].joint in (Joint.RANGE, Joint.LIST):
            filled[i] = filled[i]._replace(reading=opening(first, last))
    return filled


def hosts(mentions: Sequence[Mention]) -> dict[int, int]:
    """For a time of day or a weekday, the neighbour that says which day or week it lies in."""
    found: dict[int, int] = {}
    for i, (a, b) in enumerate(zip(mentions, mentions[1:], strict=False)):
        if a.joint == Joint.ATTACHED and a.reading and b.reading:
            # The year of "the Licensing Act 2003 on 16 May" is part of a name.
            if _lies_in(b.reading, a.reading) and (a.is_fronted or a.reading.levels != {"year"}):
                found[i + 1] = i
            elif _lies_in(a.reading, b.reading):
                found.setdefault(i, i + 1)
    # "From 9 to 11 on Friday": the day of the last is that of the first too.
    for i in reversed(range(len(mentions) - 1)):
        first, last = mentions[i].reading, mentions[i + 1].reading
        is_paired = mentions[i].joint in (Joint.RANGE, Joint.LIST) and i not in found
        are_alike = first and last and first.is_floating and first.levels == last.levels
        if is_paired and are_alike and found.get(i + 1, i) > i + 1:
            found[i] = found[i + 1]
    return found


def leaning(mentions: Sequence[Mention]) -> set[int]:
    """The mentions whose dates rest on a neighbour's words."""
    if not any(mention.joint for mention in mentions):
        return set()
    filled = shared(mentions)
    found = {i for i, mention in enumerate(mentions) if mention.reading != filled[i].reading}
    last_ends = {i + 1 for i, x in enumerate(filled) if x.joint == Joint.RANGE and is_firm(x)}
    return found | last_ends | {i for i, host in hosts(filled).items() if is_firm(filled[host])}


def is_firm(mention: Mention) -> bool:
    """Whether other times may rest on it. Which year a story's "3 May" is in is only a guess."""
    reading = mention.reading
    if reading is None or (reading.shift and reading.shift.in_story):
        return False
    return not reading.is_floating or mention.direction != PAST


def opening(first: Reading, last: Reading) -> Reading:
    """The first end of a range, with what only the last says."""
    if first.clock and last.clock:
        first = replace(first, clock=_before(first, last), zone=first.zone or last.zone)
        if first.is_time_of_day and last.recurs:
            return replace(last, clock=first.clock, daypart=None)
    if not first.is_floating or first.steps:
        return first
    if first.day and first.month is None and last.day:
        is_month_before = first.day > last.day
        if last.month and not last.may_swap:
            first = replace(first, month=(last.month - 1 - is_month_before) % 12 + 1)
        elif last.shift and last.shift.unit == Unit.MONTH:
            step = last.shift.amount - is_month_before
            return replace(first, shift=last.shift._replace(amount=step))
    if first.weekday and last.weekday and last.shift and last.shift.unit == Unit.WEEK:
        return replace(first, shift=last.shift) if first.weekday < last.weekday else first
    if (is_over_new_year := _is_later_in_year(first, last)) is None:
        return first
    if last.year is not None:
        year = last.year - is_over_new_year
        return replace(first, year=year, is_short=last.is_short, is_fiscal=last.is_fiscal)
    if last.shift and last.shift.unit == Unit.YEAR:
        return replace(
            first, shift=last.shift._replace(amount=last.shift.amount - is_over_new_year)
        )
    return first


def closing(first: Reading, last: Reading) -> Reading:
    """The last end of a range, with what only the first says. Its day is left to the calendar."""
    if first.recurs and last.is_floating and last.levels == first.levels != {"time"}:
        return replace(last, recurs=True, quant=first.quant)  # "Every Monday and Thursday".
    if not (first.clock and last.clock):
        return last
    last = replace(last, zone=last.zone or first.zone)
    if first.recurs and last.is_time_of_day:
        return replace(first, clock=last.clock, daypart=last.daypart or first.daypart)
    return last


def _with_own_range(mention: Mention) -> Mention:
    reading = mention.reading
    if reading is None or reading.until is None:
        return mention
    first, last = opening(replace(reading, until=None), reading.until), reading.until
    if first.is_time_of_day and last.clock and not last.is_time_of_day:  # "9am-5pm tomorrow".
        first = replace(last, clock=first.clock, zone=first.zone)
        last = Reading(clock=last.clock, zone=last.zone)
    return mention._replace(reading=replace(first, until=closing(first, last)))


def _fitting(a: Mention, b: Mention) -> Joint | None:
    """Words such as "until" and "-" join the ends of a range, and also a day and its time."""
    first, last = a.reading, b.reading
    if first is None or last is None:
        return None
    if a.joint == Joint.STARTING:
        if first.reach:
            return a.joint if last.levels else None
        return _fitting(a._replace(joint=Joint.ATTACHED), b)
    if a.joint == Joint.RANGE and last.is_time_of_day and "time" not in first.levels:
        return Joint.ATTACHED
    is_next_day = first.day and last.day and not (first.year or first.clock or last.clock)
    if a.joint == Joint.ATTACHED and is_next_day:  # "June 7, 8 and 9".
        return Joint.LIST
    is_length = any(x.duration and not x.recurs for x in (first, last))
    return None if is_length else a.joint


def _on(time: Reading, day: Reading) -> Reading:
    """A time of day, with what the day beside it says beyond its date."""
    if not time.is_time_of_day or day.clock:
        return time
    if day.recurs or (day.is_counted and day.shift and day.shift.unit > Unit.DAY):
        duration = None if day.duration == "P1D" else day.duration
        return replace(
            day,
            clock=time.clock,
            zone=time.zone,
            daypart=time.daypart or day.daypart,
            duration=duration,
        )
    return replace(time, daypart=time.daypart or day.daypart)


def _lies_in(part: Reading, whole: Reading) -> bool:
    if whole.recurs or whole.duration or whole.reference:
        return False
    if part.is_time_of_day:
        return not whole.clock and bool(whole.levels - {"time"})
    unit = whole.steps[-1].unit if whole.steps else whole.shift and whole.shift.unit
    if not part.is_floating or "day" in whole.levels and not whole.steps:
        return False
    if part.weekday and not part.day:
        return unit == Unit.WEEK or bool(whole.week)
    if part.day and not part.month:
        return unit == Unit.MONTH or bool(whole.month)
    return bool(part.month) and whole.levels == {"year"} and not part.steps


def _before(first: Reading, last: Reading) -> Clock | None:
    start, end = first.clock, last.clock
    if not (start and end and start.is_vague) or first.daypart:
        return start
    if end.is_vague and last.daypart:
        end = end.in_half(is_late=last.daypart != "MO")
    return start if end.is_vague else half_before(start, end.hour, end.minute)


def _is_later_in_year(first: Reading, last: Reading) -> bool | None:
    """None if they are not two parts of a year, of one kind."""
    if first.part and last.part:
        return _PART_ORDER.index(first.part) > _PART_ORDER.index(last.part)
    if first.week and last.week:
        return first.week > last.week
    if first.month and last.month:
        if first.may_swap and max(first.month, last.month) > 12:
            return (first.day or 0, first.month) > (last.day or 0, last.month)
        return (first.month, first.day or 0) > (last.month, last.day or 31)
    return None
