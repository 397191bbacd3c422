"""Steps from one date to another: "two weeks from", "the second Tuesday of", "the week of"."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from .named_days import working_days_on
from .values import Period, Unit, moved, period_of, value_at


class Shift(NamedTuple):
    """So many units from the time of writing ("ago"), or from the story's date ("later")."""

    amount: int
    unit: Unit
    in_story: bool = False
    # It counts working days.
    is_working: bool = False

    def applied_to(self, moment: datetime, country: str | None = None) -> datetime:
        if self.is_working:
            return working_days_on(moment, self.amount, country)
        return moved(moment, self.amount, self.unit)


@dataclass(frozen=True)
class Step:
    # Of the period that it leads to.
    unit: Unit

    def taken_from(self, period: Period, country: str | None) -> Period | None:
        raise NotImplementedError


@dataclass(frozen=True)
class Offset(Step):
    """As in "two weeks from June 3". It keeps the precision of the date that it starts from."""

    shift: Shift

    def taken_from(self, period: Period, country: str | None) -> Period | None:
        if period.unit > self.shift.unit:
            return period if period.unit == Unit.DAY else None
        return _holding(self.shift.applied_to(period.start, country), period.unit)


@dataclass(frozen=True)
class Nth(Step):
    """As in "the fourth month of 2020" and "the last five days of May". The last is -1."""

    number: int
    count: int = 1
    is_working: bool = False

    def taken_from(self, period: Period, country: str | None) -> Period | None:
        if self.unit >= period.unit:
            return None
        if self.unit == Unit.WEEK:  # A week belongs where its Thursday does.
            start = _nth_weekday(period, 4, self.number) - timedelta(3)
        elif self.unit == Unit.WEEKEND:
            start = _nth_weekday(period, 6, self.number)
        elif self.is_working:
            edge = period.end if self.number < 0 else period.start - timedelta(1)
            start = working_days_on(edge, self.number, country)
        elif self.number < 0:
            start = moved(period.end, self.number, self.unit)
        else:
            start = moved(period.start, self.number - 1, self.unit)
        if not period.start <= start + timedelta(3 * (self.unit == Unit.WEEK)) < period.end:
            return None
        if self.count == 1:
            return _holding(start, self.unit)
        return Period(start, moved(start, self.count, self.unit), self.unit)


@dataclass(frozen=True)
class NthWeekday(Step):
    """As in "the second Tuesday of May". The last is -1."""

    weekday: int
    number: int

    def taken_from(self, period: Period, country: str | None) -> Period | None:
        day = _nth_weekday(period, self.weekday, self.number)
        return _holding(day, Unit.DAY) if period.start <= day < period.end else None


@dataclass(frozen=True)
class WeekdayBeside(Step):
    """As in "the Monday after Easter". Its `side` is -1 for "before"."""

    weekday: int
    side: int

    def taken_from(self, period: Period, country: str | None) -> Period | None:
        if self.side > 0:
            day = _nth_weekday(period._replace(start=period.end), self.weekday, 1)
        else:
            day = _nth_weekday(period._replace(end=period.start), self.weekday, -1)
        return _holding(day, Unit.DAY)


@dataclass(frozen=True)
class Around(Step):
    """As in "the week of March 6". Its `side` is 1 where it begins there, and -1 where it ends."""

    side: int = 0

    def taken_from(self, period: Period, country: str | None) -> Period | None:
        if period.unit > self.unit:
            return None
        if self.unit == Unit.WEEK and self.side:
            start = period.start if self.side > 0 else period.end - timedelta(7)
            return Period(start, start + timedelta(7), Unit.WEEK)
        # A holiday on a Monday goes with the weekend before it.
        is_monday = self.unit == Unit.WEEKEND and period.start.isoweekday() == 1
        return _holding(period.start - timedelta(is_monday), self.unit)


def _holding(moment: datetime, unit: Unit) -> Period | None:
    return period_of(value_at(moment, unit))


def _nth_weekday(period: Period, weekday: int, number: int) -> datetime:
    if number > 0:
        return period.start + timedelta((weekday - period.start.isoweekday()) % 7 + 7 * number - 7)
    return period.end + timedelta((weekday - period.end.isoweekday()) % 7 + 7 * number)
