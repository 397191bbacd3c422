"""Users' texts, read one at a time from files, folders and standard input."""

import json
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple

from ..errors import DiscourseError, FormatError
from ..timex.creation_time import read_date
from .readers.common import MAX_CHARACTERS, STDIN, Document, Fields, Source
from .registry import READERS, Reader, readable_formats, reader_function, reader_of


class Text(NamedTuple):
    """A text that is ready for the pipeline, and where it came from."""

    id: str
    text: str
    dct: date | None
    path: Path | str
    line: int | None = None
    # As JSON, so that a table's column can hold them.
    anchors: str = ""


@dataclass(frozen=True)
class SourceReader:
    """Hands each file to its reader, and checks the texts and dates that come back."""

    fields: Fields
    # The name of a registered reader. None goes by the suffix.
    kind: str | None = None
    encoding: str | None = None
    # For the records that have no date of their own.
    dct: date | None = None
    day_first: bool | None = None
    # For every text. A record's own anchor of the same name wins.
    anchors: Mapping[str, date] = field(default_factory=dict)
    # False passes over the records' own dates, readable or not.
    dated: bool = True

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError:
            raise DiscourseError(f"{self.encoding!r} is not the name of a text encoding.") from None

    def read(self, paths: Iterable[Path], skip: Path | None = None) -> Iterator[Text | FormatError]:
        """What cannot be read comes as an error in its place, and the rest goes on."""
        for given in paths:
            files = _files_in(given, skip) if given != STDIN and given.is_dir() else [given]
            if not files:
                yield FormatError(given, None, f"the folder holds no {readable_formats()} file")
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

    def is_single(self, paths: Sequence[Path]) -> bool:
        """Whether the paths are sure to hold only one text."""
        return len(paths) == 1 and self._reader(paths[0]).holds_one_text and not paths[0].is_dir()

    def _reader(self, path: Path) -> Reader:
        return READERS[self.kind or reader_of(path) or "text"]

    def _read_file(self, path: Path) -> Iterator[Text | FormatError]:
        source, item = Source(path, self.fields, self.encoding), None
        for item in reader_function(self._reader(path).read)(source):
            try:
                yield item if isinstance(item, FormatError) else self._text(item, source.name)
            except FormatError as error:
                yield error
        if item is None:
            yield FormatError(source.name, None, "the file holds no record")

    def _text(self, document: Document, name: str) -> Text:
        text, line = document.text, document.line
        if len(text) > MAX_CHARACTERS:
            cause = f"the text is over the limit of {MAX_CHARACTERS:,} characters"
            raise FormatError(name, line, cause)
        try:
            (text + document.id).encode()
            has_date = self.dated and document.date.strip()
            dct = read_date(document.date, self.day_first) if has_date else self.dct
            anchors = self._anchors(document.anchors or {})
        except UnicodeError:
            raise FormatError(name, line, "the text holds half of a surrogate pair") from None
        except ValueError as error:
            raise FormatError(name, line, str(error)) from None
        place = name if line is None else f"{name}:{line}"
        return Text(document.id or place, text, dct, name, line, anchors)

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
    """Whether reading `source`, a file or a folder, would read `file`."""
    if source.is_dir():
        return bool(reader_of(file)) and file.resolve().is_relative_to(source.resolve())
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
        if reader_of(path):
            files.append(path)
        else:
            warnings.warn(f"{path}: passed over, as it is not {readable_formats()}", stacklevel=2)
    return files
