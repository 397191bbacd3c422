"""Dates that a program gives us."""

import re
from datetime import date, datetime

from ..errors import DiscourseError

# 20240322093000.25+0100. Python would take its ninth digit for the "T".
_HL7 = re.compile(r"^(\d{8})(?=\d)")


def parse_dct(value: date | str, what: str = "the date of writing") -> date:
    """A date, or a datetime where a time of day is given."""
    if isinstance(value, date):
        return value
    for kind in (date, datetime):
        try:
            return kind.fromisoformat(_HL7.sub(r"\1T", value))
        except (TypeError, ValueError):
            continue
    raise DiscourseError(
        f"{what} must be a date, a datetime or an ISO string such as "
        f"'2024-03-22' or '2024-03-22T09:30', not {value!r}"
    )
