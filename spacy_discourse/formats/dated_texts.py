"""Model-labelled events and their dates, in the forms that assets/README.md describes."""

import hashlib
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ..annotations.dct import parse_dct
from ..annotations.record import EventDateRecord, EventRecord, Record
from ..errors import FormatError
from ..files import located, numbered_lines
from .event_dates import when_between

_MARK = re.compile(r"\{([^{}|]+)\|([^{}]*)\}")
_UNDATED_MARK = re.compile(r"\{(!?)([^{}|!]+)\}")


class _Window(BaseModel, extra="forbid"):
    version: Literal[1]
    id: str
    checksum: str
    window: tuple[int, int]
    dates: list[tuple[int, int, str]]


def read_dated_texts(path: Path | str) -> list[Record]:
    """Read texts in which every event is marked as `{word|label}`."""
    return _read_texts(path, _add_line)


def read_undated_texts(path: Path | str) -> list[Record]:
    """Read texts in which every event is marked as `{word}`, or `{!word}` if it did not happen."""
    records = _read_texts(path, _add_undated_line)
    for event in (x for record in records for x in record.events or ()):
        event.actual = event.actual is None
    return [record.model_copy(update={"event_dates": None}) for record in records]


def _read_texts(path: Path | str, add_line: Callable[[Record, str], None]) -> list[Record]:
    return read_marked_texts(path, _parse_header, add_line, "bio-001 2019-04-02")


def read_marked_texts(
    path: Path | str,
    parse_header: Callable[[str], Record],
    add_line: Callable[[Record, str], None],
    example: str,
) -> list[Record]:
    """Read a file of texts that each follow a `===` header. `example` shows one in an error."""
    (_, version), *lines = numbered_lines(path)
    if version.strip() != "version 1":
        raise FormatError(path, 1, f"expected 'version 1', found {version[:40]!r}")
    records: list[Record] = []
    for number, line in lines:
        with located(path, number):
            if line.startswith("=== "):
                records.append(parse_header(line))
            elif records:
                add_line(records[-1], line)
            elif line.strip():
                raise ValueError(f"expected a header, as in '=== {example}'")
    for record in records:
        record.text = record.text.rstrip()
    return records


def _parse_header(line: str) -> Record:
    if len(fields := line.split()) != 3:
        raise ValueError("a header holds an id, and the date of writing or '-'")
    _, name, dct = fields
    written = None if dct == "-" else parse_dct(dct).isoformat()
    return Record(id=name, text="", dct=written, events=[], event_dates=[])


def _add_line(record: Record, line: str) -> None:
    assert record.events is not None and record.event_dates is not None
    *pieces, rest = _MARK.split(line)
    if re.search(r"[{}]", "".join(pieces[::3]) + rest):
        raise ValueError("a brace is not part of a {word|label} mark")
    for plain, word, label in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        record.text += plain + word
        start, end = len(record.text) - len(word), len(record.text)
        actual = False if label.lstrip("*").startswith("!") else None
        record.events.append(
            EventRecord(id=f"e{len(record.events)}", start=start, end=end, actual=actual)
        )
        record.event_dates.append(_parse_label(start, end, label))
    record.text += rest + "\n"


def _add_undated_line(record: Record, line: str) -> None:
    if re.search(r"[{}]", _UNDATED_MARK.sub("", line)):
        raise ValueError("a brace is not part of a {word} or {!word} mark")
    _add_line(record, _UNDATED_MARK.sub(r"{\2|\1-}", line))


def read_dated_windows(path: Path | str, public: Mapping[str, Record]) -> list[tuple[str, Record]]:
    """Read labels that stand apart from a public text, of which each line labels one stretch.

    Args:
        path: The JSONL file.
        public: The public texts by id. Lines that label any other text are left out.

    Returns:
        For each line, the id of its text, and a record of the stretch alone.
    """
    windows = []
    for number, row in numbered_lines(path):
        if row.strip():
            with located(path, number):
                line = _Window.model_validate_json(row)
                if line.id in public:
                    windows.append((line.id, _cut(public[line.id], line)))
    return windows


def _cut(source: Record, line: _Window) -> Record:
    first, last = line.window
    if text_checksum(source.text) != line.checksum:
        raise ValueError(f"these labels were made for another text of {line.id}")
    if not 0 <= first < last <= len(source.text):
        raise ValueError(f"the window {first} to {last} is not a span of {line.id}")
    for start, end, _ in line.dates:
        if not first <= start < end <= last:
            raise ValueError(f"{start} to {end} is not within the window")
    return Record(
        id=f"{line.id}:{first}",
        text=source.text[first:last],
        dct=source.dct,
        event_dates=[_parse_label(a - first, b - first, label) for a, b, label in line.dates],
    )


def text_checksum(text: str) -> str:
    """What labels that stand apart from their text hold in its place."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _parse_label(start: int, end: int, label: str) -> EventDateRecord:
    event = EventDateRecord(start=start, end=end, key=label.startswith("*"))
    label = label.removeprefix("*").removeprefix("!")
    if ".." in label and label != "..":
        first, _, last = label.partition("..")
        event.began, event.ended = (when_between(x, x) if x else None for x in (first, last))
        event.date = event.began
    elif "~" in label:
        event.date = when_between(*label.partition("~")[::2])
    elif label.startswith("<"):
        event.date = when_between(None, label[1:])
    elif label.startswith(">"):
        event.date = when_between(label[1:], None)
    elif label != "-":
        event.date = when_between(label, label)
    return event
