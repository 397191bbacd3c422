"""TimeSET (Hasegawa et al. 2024): salient events in brat, with dates in the labellers' notes."""

import re
from pathlib import Path
from typing import NamedTuple

from ..annotations.record import EventDateRecord, Record, SalienceRecord
from ..errors import FormatError
from ..files import located, numbered_lines, ways_of_counting
from .datelines import day_of
from .event_dates import known_part, when_of

_VALUE = r"\d{4}-[\dx]{2}-[\dx]{2}"


class _Trigger(NamedTuple):
    line: int
    start: int
    end: int
    words: list[str]
    note: str

    def is_in(self, text: str) -> bool:
        return text[self.start : self.end].split() == self.words


def read_timeset(path: Path | str) -> Record:
    """Read one `.ann` file and the `.txt` beside it, which opens with a headline and a date.

    Every event is in `salience`. The notes are free text, so an event is in `event_dates` only if
    its time's note is a date or a duration between two, or its own says that its time is unknown.
    """
    source = files_of(Path(path))[0]
    items: dict[str, tuple[int, list[str]]] = {}
    notes, words = {}, {}
    for number, line in numbered_lines(path):
        name, fields, note, *_ = [*line.split("\t"), "", ""]
        items[name], words[name] = (number, fields.split()), note.split()
        if fields.split()[:1] == ["AnnotatorNotes"]:
            notes[fields.split()[-1]] = " ".join(words[name])
    triggers = []
    for name, (number, arguments) in items.items():
        if not name.startswith("E"):
            continue
        with located(path, number):
            roles = dict(argument.partition(":")[::2] for argument in arguments)
            if roles.get("event") not in items:
                raise ValueError(f"{name} names no event in the text")
            _, start, end = items[roles["event"]][1]
            note = notes.get(roles.get("TIMEX", name), "")
            triggers.append(_Trigger(number, int(start), int(end), words[roles["event"]], note))
    # The events' words tell how the text's characters were counted.
    raw = max(ways_of_counting(source), key=lambda text: sum(x.is_in(text) for x in triggers))
    dates, listed = [], set()
    for trigger in triggers:
        with located(path, trigger.line):
            if not trigger.is_in(raw):
                raise ValueError(f"{source.name} has no {' '.join(trigger.words)!r} at that place")
            first, last = (len(_spaced(raw[:x])) for x in (trigger.start, trigger.end))
            listed.add((first, last))
            if _read_note(event := EventDateRecord(start=first, end=last), trigger.note):
                dates.append(event)
    if len(lines := _spaced(raw).split("\n\n")) < 2:
        raise FormatError(source, 1, "expected a headline, and the date on the next line")
    with located(source, 2):
        return Record(
            id=f"timeset-{source.stem}",
            text=_spaced(raw),
            dct=day_of(lines[1]),
            event_dates=sorted(dates, key=lambda date: date.offsets),
            salience=[SalienceRecord(start=start, end=end) for start, end in sorted(listed)],
        )


def files_of(path: Path) -> list[Path]:
    """A document's text and its labels."""
    return [path.with_suffix(".TXT" if path.suffix.isupper() else ".txt"), path]


def _spaced(raw: str) -> str:
    """With each line a paragraph."""
    return re.sub(r"\r\n?|\n", "\n\n", raw.removeprefix("\ufeff"))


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
