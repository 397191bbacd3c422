"""Dates that a program gives us."""

from datetime import date, datetime

from ..errors import DiscourseError


def parse_dct(value: date | str, what: str = "the date of writing") -> date:
    """A date, or a datetime where a time of day is given."""
    if isinstance(value, date):
        return value
    for kind in (date, datetime):
        try:
            return kind.fromisoformat(value)
        except (TypeError, ValueError):
            continue
    raise DiscourseError(
        f"{what} must be a date, a datetime or an ISO string such as "
        f"'2024-03-22' or '2024-03-22T09:30', not {value!r}"
    )
