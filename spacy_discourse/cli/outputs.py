"""Where `annotate` puts each Doc: one stream, a file for each, or a DocBin."""

import codecs
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from spacy.tokens import Doc, DocBin

from ..annotations.gold import to_record
from ..display.page import render
from ..display.text import printable, render_text, render_timeline
from ..errors import DiscourseError
from ..formats.exports import COLUMNS, csv_lines, full_record
from ..formats.timeml_writer import to_timeml
from ..temporal.timeline import Timeline
from .choices import Format

SUFFIXES = {
    ".jsonl": Format.jsonl,
    ".csv": Format.csv,
    ".tml": Format.timeml,
    ".xml": Format.timeml,
    ".spacy": Format.docbin,
    ".html": Format.html,
    ".htm": Format.html,
}
_ONE_A_FILE = {Format.timeml: ".tml", Format.html: ".html"}


def serialize(doc: Doc, name: str, kind: Format, include: Sequence[str], *, titled: bool) -> bytes:
    """One document's share of the output."""
    if kind == Format.docbin:
        doc.user_data["id"] = name
        return DocBin(docs=[doc], store_user_data=True).to_bytes()
    if kind == Format.timeml:
        return to_timeml(to_record(doc).model_copy(update={"id": name})).encode()
    if kind == Format.html:
        return render(doc, title=name).encode()
    timeline = Timeline(doc).including("actual", *include)
    if kind == Format.jsonl:
        return full_record(doc, name, timeline).model_dump_json(exclude_none=True).encode() + b"\n"
    if kind == Format.csv:
        rows = [row | {"source": name} for row in timeline.to_records()]
        return csv_lines([row[column] for column in COLUMNS] for row in rows).encode()
    text = render_text(doc, timeline) if kind == Format.table else render_timeline(timeline)
    return (f"== {printable(name)}\n{text}\n\n" if titled else f"{text}\n").encode()


class Output:
    """Touches no file until there is something to write, so a failed run destroys nothing."""

    def __init__(self, kind: Format, path: Path | None, *, is_single: bool) -> None:
        self._kind, self._path = kind, path
        self._file: BinaryIO | None = None
        self._bin = DocBin(store_user_data=True)
        self._names: set[str] = set()
        is_file = path is not None and path.suffix.lower() in SUFFIXES and not path.is_dir()
        self._is_folder = kind in _ONE_A_FILE and path is not None and not is_file
        if kind in _ONE_A_FILE and not (self._is_folder or is_single):
            raise DiscourseError(f"{kind} holds one text a file. Name a folder with --output.")
        if kind == Format.docbin and path is None:
            raise DiscourseError("A DocBin is binary. Name its file with --output.")
        if path is not None and path.is_dir() and not self._is_folder:
            raise DiscourseError(f"{path} is a folder, and {kind} goes to one file.")

    def write(self, name: str, data: bytes) -> None:
        if self._is_folder and self._path is not None:
            self._path.mkdir(parents=True, exist_ok=True)
            (self._path / self._file_name(name)).write_bytes(data)
            return
        file = self._file or self._open()
        if self._kind == Format.docbin:
            self._bin.merge(DocBin(store_user_data=True).from_bytes(data))
            return
        if self._path is None and self._kind in (Format.table, Format.timeline):
            data = data.decode().encode(sys.stdout.encoding, "replace")
        file.write(data)
        file.flush()

    def close(self) -> None:
        if self._file is not None and self._path is not None:
            if self._kind == Format.docbin:
                self._file.write(self._bin.to_bytes())
            self._file.close()

    def _open(self) -> BinaryIO:
        if self._path is None:
            self._file = sys.stdout.buffer
        else:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self._path.open("wb")
        if self._kind == Format.csv:
            # Without the mark, Excel reads UTF-8 as Windows-1252.
            mark = codecs.BOM_UTF8 if self._path else b""
            self._file.write(mark + csv_lines([COLUMNS]).encode())
        return self._file

    def _file_name(self, name: str) -> str:
        """An id is the user's data, so it may neither leave the folder nor overwrite another."""
        base = re.sub(r"\.(txt|text|md)$", "", re.split(r"[/\\]", name)[-1])
        stem = re.sub(r"[^\w.-]+", "-", base).strip(".-")[:60] or "text"
        unique, number = stem, 1
        while unique.lower() in self._names:
            number += 1
            unique = f"{stem}-{number}"
        self._names.add(unique.lower())
        return unique + _ONE_A_FILE[self._kind]
