"""What a time expression says by itself, before any context fills in the rest."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from .values import Unit

# As they begin in a year. A winter goes by its December.
_PART_ORDER = ("Q1", "H1", "SP", "Q2", "SU", "Q3", "H2", "FA", "Q4", "WI")


class Shift(NamedTuple):
    """So many units from the time of writing ("ago"), or from the story's date ("later")."""

    amount: int
    unit: Unit
    in_story: bool = False


class Clock(NamedTuple):
    hour: int
    minute: int = 0
    second: int | None = None
    # "At 3:30" does not say which half of the day.
    is_vague: bool = False


@dataclass(frozen=True)
class Reading:
    century: int | None = None
    decade: int | None = None
    year: int | None = None
    # The year or decade lacks its century.
    is_short: bool | None = None
    # A quarter, half or season, as TIMEX3 writes it.
    part: str | None = None
    month: int | None = None
    week: int | None = None
    day: int | None = None
    # Month and day were digits, and are given in the order written.
    may_swap: bool | None = None
    # "The week of March 6".
    means_week: bool | None = None
    holiday: str | None = None
    weekday: int | None = None
    # Which of its month's Mondays; -1 is the last.
    nth: int | None = None
    daypart: str | None = None
    clock: Clock | None = None
    # Minutes east of Greenwich.
    zone: int | None = None
    shift: Shift | None = None
    # "last", "next", "this" or "that", before a name such as Friday or June.
    which: str | None = None
    # The far end of "3-5 March" and of "1990-95".
    last_day: int | None = None
    last_year: int | None = None
    # The far end of a range that is written as one word, like "1627-1705".
    until: "Reading | None" = None
    # How far it lies from the day that it names: "a week from Friday".
    offset: Shift | None = None
    is_fiscal: bool | None = None
    duration: str | None = None
    # The duration, where it runs up to the time of writing or on from it.
    reach: Shift | None = None
    recurs: bool | None = None
    # PAST_REF, PRESENT_REF or FUTURE_REF.
    reference: str | None = None

    @property
    def label(self) -> str:
        if self.recurs:
            return "SET"
        if self.duration:
            return "DURATION"
        is_brief = self.shift is not None and self.shift.unit < Unit.DAY
        return "TIME" if self.clock or self.daypart or is_brief else "DATE"

    @property
    def is_time_of_day(self) -> bool:
        """Whether it names a time, and leaves the day to the context."""
        return not self.recurs and self._levels == {"time"}

    def joined(self, other: "Reading") -> "Reading | None":
        """Both as one expression ("Friday" and "noon"), or None if they are two."""
        added = {name: value for name, value in vars(other).items() if value is not None}
        if not self._levels or not other._levels or any(vars(self)[x] is not None for x in added):
            return None
        if self._levels & other._levels - {"day", "time"}:
            return None
        both = replace(self, **added)
        levels = both._levels
        has_gap = (
            ({"year", "day"} <= levels and "month" not in levels)
            or ("time" in levels and "day" not in levels and len(levels) > 1)
            or (both.weekday and (both.month or both.part) and not (both.day or both.nth))
            or (both.day and both.part)
        )
        return None if has_gap else both

    def opening(self, last: "Reading") -> "Reading":
        """With what only the far end of its range says: "from 3 May to 9 June 2015"."""
        if self.year is not None or self.shift or self.which or self.recurs:
            return self
        if self.part and last.part and last.year:  # "The summer and autumn of 1611".
            year = last.year - (_PART_ORDER.index(self.part) > _PART_ORDER.index(last.part))
            return replace(self, year=year, is_short=last.is_short)
        both = self
        if self.day and not self.month and last.month and self.day < (last.day or 0):
            both = replace(self, month=last.month)
        if not (both.month and last.month and last.year) or both.may_swap or last.may_swap:
            return both
        year = last.year - (both.month > last.month)
        return replace(both, year=year, is_short=last.is_short)

    @property
    def _levels(self) -> set[str]:
        """Which of year, month, day and time it speaks of. Weeks and seasons count as months."""
        unit = self.shift.unit if self.shift else None
        present = {
            "year": self.year is not None or unit == Unit.YEAR,
            "month": self.month
            or self.part
            or self.week
            or self.holiday
            or unit in (Unit.WEEK, Unit.MONTH, Unit.QUARTER),
            "day": self.day is not None or self.weekday or self.holiday or unit == Unit.DAY,
            "time": self.clock or self.daypart,
        }
        return {level for level, is_present in present.items() if is_present}
