"""The date of writing that a corpus's article gives on a line of its own."""

from datetime import datetime

from dateutil.parser import parse


def day_of(dateline: str) -> str:
    """In ISO. dateutil alone would take a missing part from today, and guess at 01/02/2010."""
    try:
        first = parse(dateline, default=datetime(2001, 1, 1)).date()
        second = parse(dateline, default=datetime(2002, 3, 2), dayfirst="/" in dateline).date()
    except (ValueError, OverflowError):
        first = second = None
    if first is None or first != second:
        raise ValueError(f"expected a full date such as May 3, 2013, found {dateline[:40]!r}")
    return first.isoformat()
