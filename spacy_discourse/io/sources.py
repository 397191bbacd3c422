"""Users' texts, read one at a time from files, folders and standard input."""

import codecs
import io
import json
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple, TextIO

from ..errors import DiscourseError, FormatError
from ..timex.creation_time import read_date
from .text_tables import Cells, Fields, csv_rows, jsonl_rows

STDIN = Path("-")
MAX_CHARACTERS = 1_000_000
KINDS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
    ".parquet": "parquet",
}
_IN_FOLDERS = {*KINDS, ".txt", ".text", ".md", ""}
# Room for a text of the greatest size in JSON's escapes, and for the fields beside it.
_MAX_LINE = 16 * MAX_CHARACTERS

# From what stands for each byte that UTF-8 could not read.
_WINDOWS_1252 = {0xDC00 + x: bytes([x]).decode("cp1252", "replace") for x in range(0x80, 0x100)}


class Text(NamedTuple):
    id: str
    text: str
    dct: date | None
    path: Path | str
    line: int | None = None
    # As JSON, so that a table's column can hold them.
    anchors: str = ""


@dataclass(frozen=True)
class SourceReader:
    fields: Fields
    # "text", "jsonl", "csv" or "parquet"; None goes by the suffix.
    kind: str | None = None
    encoding: str | None = None
    # For the records that have no date of their own.
    dct: date | None = None
    day_first: bool | None = None
    # For every text. A record's own anchor of the same name wins.
    anchors: Mapping[str, date] = field(default_factory=dict)
    # False passes over the records' own dates, readable or not.
    dated: bool = True

    def read(self, paths: Iterable[Path], skip: Path | None = None) -> Iterator[Text | FormatError]:
        """What cannot be read comes as an error in its place, and the rest goes on."""
        for given in paths:
            files = _files_in(given, skip) if given != STDIN and given.is_dir() else [given]
            if not files:
                yield FormatError(
                    given, None, "the folder holds no text, JSONL, CSV or Parquet file"
                )
            for path in files:
                # When a run resumes, the shell's "*.jsonl" takes in its output too.
                if skip and path.resolve() == skip.resolve():
                    continue
                try:
                    yield from self._read_file(path)
                except FormatError as error:
                    yield error
                except (OSError, UnicodeError) as error:
                    yield FormatError(path, None, getattr(error, "strerror", None) or str(error))

    def _read_file(self, path: Path) -> Iterator[Text | FormatError]:
        # A file's name need not be valid Unicode, and an id must.
        name = "standard input" if path == STDIN else str(path).encode(errors="replace").decode()
        kind = self.kind or KINDS.get(path.suffix.lower(), "text")
        if kind == "parquet":
            from .parquet import parquet_rows

            yield from self._texts(parquet_rows(path, self.fields), name)
            return
        with _opened(path, self.encoding) as file:
            if kind == "text":
                text = file.read(MAX_CHARACTERS + 1)
                _check_size(text, name, None)
                text = "".join(_repaired([text], name))
                yield Text(name, text, self.dct, name, None, self._anchors({}))
                return
            lines = _repaired(_bounded_lines(file, name), name)
            rows = (jsonl_rows if kind == "jsonl" else csv_rows)(lines, self.fields, name)
            yield from self._texts(rows, name)

    def _texts(
        self, rows: Iterable[Cells | FormatError], name: Path | str
    ) -> Iterator[Text | FormatError]:
        row = None
        for row in rows:
            try:
                yield row if isinstance(row, FormatError) else self._text(row, name)
            except FormatError as error:
                yield error
        if row is None:
            yield FormatError(name, None, "the file holds no record")

    def _text(self, row: Cells, name: Path | str) -> Text:
        _check_size(row.text, name, row.line)
        try:
            (row.text + row.id).encode()
            has_date = self.dated and row.date.strip()
            dct = read_date(row.date, self.day_first) if has_date else self.dct
            anchors = self._anchors(row.anchors or {})
        except UnicodeError:
            raise FormatError(name, row.line, "the text holds half of a surrogate pair") from None
        except ValueError as error:
            raise FormatError(name, row.line, str(error)) from None
        return Text(row.id or f"{name}:{row.line}", row.text, dct, name, row.line, anchors)

    def _anchors(self, own: Mapping[str, object]) -> str:
        dates = {**self.anchors, **read_anchors(own, self.day_first)}
        return json.dumps({name: x.isoformat() for name, x in dates.items()}) if dates else ""


def read_anchors(written: Mapping[str, object], day_first: bool | None) -> dict[str, date]:
    """An anchor with no date is left out."""
    anchors = {}
    for name, value in written.items():
        try:
            if value not in (None, ""):
                anchors[name.strip().lower()] = read_date(str(value), day_first)
        except DiscourseError as error:
            raise DiscourseError(f"the anchor {name!r}: {error}") from None
    return anchors


def reads_from(source: Path, file: Path) -> bool:
    if source.is_dir():
        return file.suffix.lower() in _IN_FOLDERS and file.resolve().is_relative_to(
            source.resolve()
        )
    return source.is_file() and source.samefile(file)


def visible_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if not (is_hidden or path.is_dir()):
            yield path


def _files_in(folder: Path, skip: Path | None) -> list[Path]:
    """`skip` is the output, which may be inside the folder."""
    files = []
    if skip and folder.resolve().is_relative_to(skip.resolve()):
        skip = None
    for path in visible_files(folder):
        if skip and path.resolve().is_relative_to(skip.resolve()):
            continue
        if path.suffix.lower() in _IN_FOLDERS:
            files.append(path)
        else:
            warnings.warn(
                f"{path}: passed over, as it is not text, JSONL, CSV or Parquet", stacklevel=2
            )
    return files


@contextmanager
def _opened(path: Path, encoding: str | None) -> Iterator[TextIO]:
    """Line ends stay as they are, so that offsets refer to the user's own text."""
    descriptor = sys.stdin.fileno() if path == STDIN else path
    with open(descriptor, "rb", closefd=path != STDIN) as raw:
        start = raw.peek(2)
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            encoding = encoding or "utf-16"
        errors = "strict" if encoding else "surrogateescape"
        yield io.TextIOWrapper(raw, encoding or "utf-8-sig", errors, newline="")


def _bounded_lines(file: TextIO, name: Path | str) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE), ""), start=1):
        if len(line) == _MAX_LINE:
            raise FormatError(name, number, f"the line is over {_MAX_LINE:,} characters long")
        yield line


def _repaired(lines: Iterable[str], name: Path | str) -> Iterator[str]:
    """A byte of English text that is not UTF-8 is nearly always Windows-1252."""
    has_warned = False
    for number, line in enumerate(lines, start=1):
        if number == 1 and ("\0" in line or line.startswith(("%PDF-", "{\\rtf"))):
            raise FormatError(name, None, "this is not plain text; if it is, give its --encoding")
        repaired = line.translate(_WINDOWS_1252)
        if repaired != line and not has_warned:
            warnings.warn(f"{name} is not all UTF-8; read the rest as Windows-1252", stacklevel=2)
            has_warned = True
        yield repaired.removeprefix("\ufeff") if number == 1 else repaired


def _check_size(text: str, name: Path | str, line: int | None) -> None:
    if len(text) > MAX_CHARACTERS:
        raise FormatError(
            name, line, f"the text is over the limit of {MAX_CHARACTERS:,} characters"
        )
