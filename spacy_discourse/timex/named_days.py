"""The dates of named days, and which days are working days, by the `holidays` library."""

import re
import warnings
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil.easter import easter

from ..errors import DiscourseError
from ..lang.named_days import DAYS_FROM_EASTER, DAYS_FROM_THANKSGIVING, FIXED_DAYS, LISTED_DAYS

# Three years in which no moving day falls on one date.
_SAMPLE_YEARS = (2020, 2021, 2022)
# More would take long to count, and nobody means it to the day.
_MOST_WORKING_DAYS = 2000


def check_country(country: str) -> None:
    try:
        _listed(country, _SAMPLE_YEARS[0])
    except NotImplementedError:
        raise DiscourseError(
            f"The country is a code that the holidays library knows, such as 'US', 'GB' or "
            f"'AU-NSW', not {country!r}."
        ) from None


def named_day(name: str, year: int, country: str | None) -> date | None:
    """None for a moving day in a year that the library does not cover."""
    if name in DAYS_FROM_EASTER:
        return easter(year) + timedelta(DAYS_FROM_EASTER[name])
    if name in DAYS_FROM_THANKSGIVING:
        day = named_day("thanksgiving", year, "US")
        return day and day + timedelta(DAYS_FROM_THANKSGIVING[name])
    fixed = fixed_day(name, country)
    return date(year, *fixed) if fixed else _looked_up(name, year, country)


@lru_cache(1024)
def fixed_day(name: str, country: str | None) -> tuple[int, int] | None:
    """The month and the day, if they are the same every year."""
    if name not in LISTED_DAYS:
        return FIXED_DAYS.get(name)
    found = [_looked_up(name, year, country) for year in _SAMPLE_YEARS]
    days = {(day.month, day.day) if day else None for day in found}
    return days.pop() if len(days) == 1 else None


def working_days_on(start: datetime, count: int, country: str | None) -> datetime:
    """Passes over weekends and, if the country is known, its public holidays."""
    if abs(count) > _MOST_WORKING_DAYS:
        raise OverflowError(count)
    step, left = timedelta(1 if count > 0 else -1), abs(count)
    while left:
        start += step
        is_off = country and start.date() in _listed(country, start.year, days_off=True)
        left -= start.isoweekday() < 6 and not is_off
    return start


def _looked_up(name: str, year: int, country: str | None) -> date | None:
    home, pattern, offset = LISTED_DAYS[name]
    for place in filter(None, (country, home)):
        for day, titles in _listed(place, year).items():
            if any(re.fullmatch(pattern, title) for title in titles):
                return day + timedelta(offset)
    return None


@lru_cache(1024)
def _listed(country: str, year: int, *, days_off: bool = False) -> dict[date, list[str]]:
    # It takes a while to import, and most texts name no holiday.
    from holidays import country_holidays

    code, _, region = country.upper().partition("-")
    kinds = None if days_off else country_holidays(code).supported_categories
    with warnings.catch_warnings(action="ignore"):  # It warns of years that it does not cover.
        days = country_holidays(
            code, region or None, year, observed=days_off, language="en_US", categories=kinds
        )
    return {day: days.get_list(day) for day in sorted(days)}
