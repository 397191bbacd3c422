"""EventTime (Reimers, Dehghani and Gurevych 2016): the days of TimeBank-Dense's events."""

import csv
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

from ..annotations.record import EventDateRecord, Extent, Record, WhenRecord
from ..errors import FormatError
from ..files import columns, located, numbered_lines
from .event_dates import when_between

_DAY = r"\d{4}-\d\d-\d\d"


def add_eventtime(records: Iterable[Record], path: Path | str) -> None:
    """Set `event_dates` of the TimeML documents that the file names.

    "after A before B" is read as from A to B, with both days included. An event that is labelled
    "n/a", or with several dates, is left out.
    """
    by_id = {record.id: record for record in records}
    dates: dict[str, list[EventDateRecord]] = {}
    skipped = []
    rows = [(number, line) for number, line in numbered_lines(path) if line.strip()]
    if not rows:
        raise FormatError(path, None, "the file is empty")
    for number, line in rows:
        with located(path, number):
            name, _, _, _, event_id, _, _, label = columns(_unquoted(line), 8)
            if name not in by_id or label == "n/a" or "," in label:
                continue
            if event := next((x for x in by_id[name].events or () if x.id == event_id), None):
                dates.setdefault(name, []).append(_parse_label(event, label))
            else:
                skipped.append(number)
    for name, found in dates.items():
        by_id[name].event_dates = sorted(found, key=lambda date: date.offsets)
    if skipped:
        warnings.warn(
            f"{path}, line {skipped[0]}: skipped {len(skipped)} event(s), this one first, "
            "that the document's text does not mark",
            stacklevel=2,
        )


def _unquoted(line: str) -> str:
    """A spreadsheet may save every cell in quotes."""
    try:
        return "\t".join(next(csv.reader([line], delimiter="\t")))
    except csv.Error as error:
        raise ValueError(str(error)) from None


def _parse_label(event: Extent, label: str) -> EventDateRecord:
    if lasting := re.fullmatch(r"beginPoint=(.+)endPoint=(.+)", label):
        began, ended = map(_parse_point, lasting.groups())
        return EventDateRecord(
            start=event.start, end=event.end, date=began, began=began, ended=ended
        )
    return EventDateRecord(start=event.start, end=event.end, date=_parse_point(label))


def _parse_point(label: str) -> WhenRecord | None:
    if label == "xxxx-xx-xx":
        return None
    if re.fullmatch(_DAY, label):
        return when_between(label, label)
    bounds = re.fullmatch(rf"(?:after({_DAY}))?(?:before({_DAY}))?", label)
    if bounds is None or not label:
        raise ValueError(f"{label!r} is not a day, or after or before one")
    return when_between(bounds[1], bounds[2])
