"""Which half of the day a clock time means, and whether it has crossed midnight."""

from datetime import datetime

from .mentions import FUTURE, PAST, Mention
from .reading import Clock, Reading
from .values import Period, Unit, period_of

# From this hour on, a plan for an earlier time is for the morning.
_NIGHT = 20
# Nobody plans a meeting for the small hours without saying so.
_LAST_SMALL_HOUR = 6


def of_the_24(
    clock: Clock, daypart: str | None, mention: Mention, previous: Period | None
) -> Clock:
    """For a vague clock time. `previous` is the time that it follows, if it follows one."""
    if daypart:
        return _in_daypart(clock, daypart)
    if previous and previous.unit < Unit.DAY:
        halves = [clock.in_half(is_late=is_late) for is_late in (False, True)]
        # A time just before the last one is more likely a look back than most of a day later.
        return min(halves, key=lambda half: (_minutes_on(previous.start, half) + 59) % 1440)
    if mention.daypart:
        return _in_daypart(clock, mention.daypart)
    if clock.hour == 12:
        return clock.in_half(is_late=True)
    if mention.direction != PAST and clock[:2] <= (_LAST_SMALL_HOUR, 0):
        return clock.in_half(is_late=True)
    return clock


def half_before(clock: Clock, hour: int, minute: int) -> Clock:
    """The "pm" of "2-3pm" holds for both ends, and that of "11-1pm" does not."""
    halves = [clock.in_half(is_late=is_late) for is_late in (False, True)]
    return min(halves, key=lambda x: (60 * (hour - x.hour) + minute - x.minute - 1) % 1440)


def planned(clock: Clock, mention: Mention, now: Period) -> Clock:
    """For a vague clock time that names no day, in a text whose time of writing is known."""
    evening = clock.in_half(is_late=True)
    if mention.direction == PAST or mention.daypart or clock.hour == 12:
        return clock
    if now.start.hour >= _NIGHT and evening[:2] <= (now.start.hour, now.start.minute):
        return clock.in_half(is_late=False)
    return evening if clock.hour < now.start.hour <= evening.hour else clock


def days_from_writing(clock: Clock, mention: Mention, now: Period) -> int:
    """A plan for a time that has passed is tomorrow's, and a report of one to come yesterday's."""
    ahead = 60 * (clock.hour - now.start.hour) + clock.minute - now.start.minute
    if mention.direction == PAST:
        return -(ahead > 12 * 60 and bool(now.start.hour or now.start.minute))
    return ahead < (0 if mention.direction == FUTURE else -12 * 60)


def with_time(day: str | None, reading: Reading) -> str | None:
    if not reading.clock and not reading.daypart:
        return day
    time = reading.daypart
    if reading.clock:
        hour, minute, second, _ = reading.clock
        time = f"{hour:02}:{minute:02}" + ("" if second is None else f":{second:02}")
        if period_of(f"2000-01-01T{time}") is None:
            return None
    return f"{day or 'XXXX-XX-XX'}T{time}" if day or reading.recurs else None


def _in_daypart(clock: Clock, daypart: str) -> Clock:
    if daypart == "NI":
        return clock.in_half(is_late=5 < clock.hour < 12)
    if daypart in ("MI", "DT"):
        return clock.in_half(is_late=clock.hour % 12 <= _LAST_SMALL_HOUR)
    return clock.in_half(is_late=daypart != "MO")


def _minutes_on(moment: datetime, clock: Clock) -> int:
    return 60 * (clock.hour - moment.hour) + clock.minute - moment.minute
