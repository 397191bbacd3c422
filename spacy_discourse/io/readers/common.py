"""What every reader is given, and what it gives."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ...files import text_lines

STDIN = Path("-")
MAX_CHARACTERS = 1_000_000
# Room for a text of the greatest size in JSON's escapes, and for the fields beside it.
_MAX_LINE = 16 * MAX_CHARACTERS


class Fields(NamedTuple):
    """The names to look for. A date or id that is named must exist; the usual ones need not."""

    text: str = "text"
    date: str | None = None
    id: str | None = None


class Document(NamedTuple):
    """One text as its file has it. Its size and dates are checked after the reader.

    Attributes:
        text: The text.
        line: Where it starts, in a file of several texts.
        date: Its creation time, spelled as in the file, if it has one.
        id: Its own name. Without one, it goes by its file and line.
        anchors: Dates that it counts from, by name.
    """

    text: str
    line: int | None = None
    date: str = ""
    id: str = ""
    anchors: Mapping[str, object] | None = None


@dataclass(frozen=True)
class Source:
    """A file or standard input, with the user's options for reading it."""

    path: Path
    fields: Fields = Fields()
    encoding: str | None = None

    @property
    def name(self) -> str:
        """For ids and errors. A file's name need not be valid Unicode, and an id must."""
        if self.path == STDIN:
            return "standard input"
        return str(self.path).encode(errors="replace").decode()

    def open(self) -> BinaryIO:
        """Its bytes, for a binary format."""
        if self.path == STDIN:
            return open(sys.stdin.fileno(), "rb", closefd=False)
        return self.path.open("rb")

    def lines(self) -> Iterator[str]:
        """Its decoded lines, with their line ends."""
        with self.open() as raw:
            yield from text_lines(raw, self.name, self.encoding, max_length=_MAX_LINE)


def locate(names: Sequence[str], fields: Fields) -> list[int | None]:
    """Where the text, the date and the id are among the names."""
    folded = [name.strip().lower() for name in names]
    found = []
    for field, usual in zip(fields, ((), ("dct", "date"), ("id",)), strict=True):
        wanted = [x for x in ([field.strip().lower()] if field else usual) if x in folded]
        if field and not wanted:
            shown = ", ".join(repr(name[:30]) for name in names[:12])
            raise ValueError(f"there is no field {field!r}, only {shown or 'none'}")
        if wanted and folded.count(wanted[0]) > 1:
            raise ValueError(f"more than one field is named {wanted[0]!r}")
        found.append(folded.index(wanted[0]) if wanted else None)
    return found


def document_of(number: int, values: Sequence[object], fields: Fields) -> Document:
    """From the values of a row's text, date and id."""
    text, date, id_ = values
    if not isinstance(text, str):
        shown = json.dumps(text, default=repr)[:30]
        raise ValueError(f"the field {fields.text!r} holds {shown}, not a text")
    written, name = ("" if value is None else str(value) for value in (date, id_))
    return Document(text, number, written, name)
