"""The date of writing that a corpus's article gives on a line of its own."""

from contextlib import suppress
from datetime import datetime

from dateutil.parser import parse


def day_of(dateline: str) -> str:
    """In ISO. dateutil alone would take a missing part from today, and guess at 01/02/2010."""
    with suppress(ValueError, OverflowError):
        first = parse(dateline, default=datetime(2001, 1, 1)).date()
        second = parse(dateline, default=datetime(2002, 3, 2), dayfirst="/" in dateline).date()
        if first == second:
            return first.isoformat()
    raise ValueError(f"expected a full date such as May 3, 2013, found {dateline[:40]!r}")
