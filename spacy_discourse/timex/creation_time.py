"""A date of writing, however a table or a mail's header spells it."""

import re
import warnings
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date
from email.utils import parsedate_to_datetime
from pathlib import Path

from ..errors import DiscourseError
from .iso import parse_dct
from .resolve import Mention, resolve
from .scan import LOOSE_JOINT, fold, scan
from .values import Unit, period_of

# How a mail's header ends: a time, its offset, and perhaps a comment. `email.utils` gets nothing
# else, since it reads "3:00 PM" as 03:00 and drops the zones that it does not know.
_MAIL_ENDING = re.compile(r":\d\d\s+(?:[+-]\d{4}|UT|GMT)\s*(?:\(.*\)\s*)?$")
_WHOLE_WEEK = re.compile(r"\d{4}-?W\d\d")


def read_date(text: str, day_first: bool | None) -> date:
    """With `day_first` unknown, a date that reads both ways is an error."""
    # An ISO week is no one day.
    if not _WHOLE_WEEK.fullmatch(text.strip()):
        with suppress(DiscourseError):
            return parse_dct(text.strip())
    if _MAIL_ENDING.search(text[:200]):
        with suppress(ValueError, OverflowError):
            moment = parsedate_to_datetime(text)
            # "-0000" is UTC too, from a sender whose own zone is unknown.
            return moment.replace(tzinfo=moment.tzinfo or UTC)
    if day_first is None and re.fullmatch(r"\s*\d\d-\d\d-\d\d\s*", text):
        raise DiscourseError(f"{text!r} could start with its year; write it like 2024-03-22")
    # Spreadsheets guard cells with an apostrophe, and mail names the zone again in brackets.
    folded = re.sub(r"^'| \(\w+\)$", "", fold(text[:100]))
    found = scan(folded, LOOSE_JOINT)
    is_whole = len(found) == 1 and not re.search(
        r"\w", folded[: found[0].start] + folded[found[0].end :]
    )
    reading = found[0].reading if is_whole else None
    if reading is None or reading.year is None or reading.day is None or reading.until:
        raise DiscourseError(f"{text[:40]!r} is not a full date; write it like 2024-03-22")
    if reading.clock:  # A stamp's hours are those of the 24.
        reading = replace(reading, clock=reading.clock._replace(is_vague=False))
    values = {
        resolve([Mention(reading)], None, day_first=order, narrative=False)[0].value
        for order in ((True, False) if day_first is None else (day_first,))
    }
    if len(values) > 1:
        raise DiscourseError(f"{text!r} reads both ways; give --day-first or --month-first")
    period = period_of(values.pop())
    if period is None:
        raise DiscourseError(f"there is no such date as {text!r}")
    if reading.clock is None or period.unit == Unit.DAY:
        return period.start.date()
    return period.start.replace(tzinfo=reading.zone)


def date_of_writing(written: str | None, path: Path | str) -> str | None:
    """A corpus's own date, in ISO. THYME is American, so 01/02/2010 is month first."""
    if not written:
        return None
    try:
        return read_date(written, day_first=False).isoformat()
    except DiscourseError as error:
        warnings.warn(f"{path}: passed over the date of writing: {error}", stacklevel=3)
        return None
