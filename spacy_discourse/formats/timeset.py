"""TimeSET (Hasegawa et al. 2024): salient events in brat, with dates in the labellers' notes."""

import re
from pathlib import Path

from dateutil.parser import parse as parse_date

from ..annotations.record import EventDateRecord, Record
from ..errors import FormatError
from ..files import decode, located, numbered_lines, read_bytes
from .event_dates import known_part, when_of

_VALUE = r"\d{4}-[\dx]{2}-[\dx]{2}"


def read_timeset(path: Path | str) -> Record:
    """Read one `.ann` file and the `.txt` beside it, which opens with a headline and a date.

    The notes are free text. An event is listed only if its time's note is a date or a duration
    between two, or if its own note says that its time is unknown.
    """
    source = Path(path).with_suffix(".txt")
    raw = decode(read_bytes(source), source)
    items: dict[str, tuple[int, list[str]]] = {}
    notes = {}
    for number, line in numbered_lines(path):
        name, fields, note, *_ = [*line.split("\t"), "", ""]
        items[name] = number, fields.split()
        if fields.startswith("AnnotatorNotes "):
            notes[fields.split()[-1]] = note.strip()
    dates = []
    for name, (number, arguments) in items.items():
        if not name.startswith("E"):
            continue
        with located(path, number):
            roles = dict(argument.partition(":")[::2] for argument in arguments)
            if roles.get("event") not in items:
                raise ValueError(f"{name} names no event in the text")
            _, start, end = items[roles["event"]][1]
            event = EventDateRecord(start=_moved(raw, int(start)), end=_moved(raw, int(end)))
            if _read_note(event, notes.get(roles.get("TIMEX", name), "")):
                dates.append(event)
    if len(lines := raw.split("\n")) < 2:
        raise FormatError(source, 1, "expected a headline, and the date on the next line")
    with located(source, 2):
        return Record(
            id=f"timeset-{source.stem}",
            text=raw.replace("\n", "\n\n"),
            dct=parse_date(lines[1]).date().isoformat(),
            event_dates=sorted(dates, key=lambda date: date.offsets),
        )


def _moved(raw: str, offset: int) -> int:
    """An offset, once each line is a paragraph."""
    return offset + raw.count("\n", 0, offset)


def _read_note(event: EventDateRecord, note: str) -> bool:
    """Set the event's dates, and say whether the note could be read."""
    if re.fullmatch(_VALUE, note):
        event.date = when_of(known_part(note))
        return event.date is not None
    if lasting := re.fullmatch(rf"duration: ({_VALUE}) thru ({_VALUE})", note):
        event.began, event.ended = (when_of(known_part(x)) for x in lasting.groups())
        event.date = event.began
        return event.date is not None
    return bool(re.fullmatch(r"TIMEX: none\. (?:unspecified|unknown)\D*", note))
