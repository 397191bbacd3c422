"""Where `annotate` puts its results: standard output, one file, or a file for each text."""

import codecs
import re
import sys
from collections.abc import Iterator
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

from spacy.tokens import DocBin

from ..cli.choices import Format
from ..errors import DiscourseError
from ..files import ways_of_counting
from .exports import COLUMNS, csv_lines
from .progress import Progress, progress_path
from .sources import Text

SUFFIXES = {
    ".txt": Format.table,
    ".jsonl": Format.jsonl,
    ".parquet": Format.parquet,
    ".csv": Format.csv,
    ".tml": Format.timeml,
    ".xml": Format.timeml,
    ".spacy": Format.docbin,
    ".html": Format.html,
    ".htm": Format.html,
}
_ONE_A_FILE = {Format.timeml: ".tml", Format.html: ".html", Format.anafora: ""}
# Nothing can be appended to these, so their parts wait in another file until the end.
_STAGED = (Format.docbin, Format.parquet)


class Output:
    """Standard output, and what the other outputs have in common."""

    progress: Progress | None = None

    def __init__(self, kind: Format) -> None:
        self._kind = kind
        self._header = csv_lines([COLUMNS]).encode() if kind == Format.csv else b""

    def has(self, text: Text) -> bool:
        return self.progress is not None and self.progress.has(text)

    def write(self, name: str, digest: str, data: bytes) -> None:
        if self._kind in (Format.table, Format.timeline):
            data = data.decode().encode(sys.stdout.encoding, "replace")
        sys.stdout.buffer.write(self._header + self._alone(data))
        sys.stdout.buffer.flush()
        self._header = b""

    def _alone(self, data: bytes) -> bytes:
        """Only a folder has room for the text that comes after Anafora's XML."""
        return data.partition(b"\0")[0] if self._kind == Format.anafora else data

    def end(self) -> None:
        """After the last text."""
        if self.progress is not None:
            self.progress.end()


class _File(Output):
    """Touches no file until there is something to write, so a failed run destroys nothing."""

    def __init__(self, kind: Format, path: Path, settings: str | None) -> None:
        super().__init__(kind)
        self._path = path
        self._stream = path.with_name(f".{path.name}.parts") if kind in _STAGED else path
        self._file: BinaryIO | None = None
        self._ends = [0]
        if settings is not None and (path.is_file() or not path.exists()):
            with self._stream.open("rb") if self._stream.exists() else BytesIO() as file:
                self.progress = Progress(
                    progress_path(path), settings, lambda end: file.read(end - file.tell())
                )
            self._ends += [int(entry.place) for entry in self.progress.finished]

    def write(self, name: str, digest: str, data: bytes) -> None:
        data = self._alone(data)
        if self._header and not self._ends[-1]:
            # Without the mark, Excel reads UTF-8 as Windows-1252.
            data = codecs.BOM_UTF8 + self._header + data
        file = self._file or self._open()
        file.write(data)
        file.flush()
        self._ends.append(self._ends[-1] + len(data))
        if self.progress is not None:
            self.progress.add(digest, self._ends[-1], data)

    def end(self) -> None:
        if len(self._ends) > 1:
            (self._file or self._open()).close()
            if self._kind in _STAGED:
                self._join_parts()
        super().end()

    def _open(self) -> BinaryIO:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._file = self._stream.open("ab" if self._ends[-1] else "wb")
        if self._ends[-1]:
            self._file.truncate(self._ends[-1])
        return self._file

    def _parts(self) -> Iterator[bytes]:
        with self._stream.open("rb") as file:
            yield from (file.read(end - start) for start, end in pairwise(self._ends))

    def _join_parts(self) -> None:
        if self._kind == Format.parquet:
            from .parquet import write_parquet

            write_parquet(self._path, self._parts())
        else:
            docs = DocBin(store_user_data=True)
            for part in self._parts():
                docs.merge(DocBin(store_user_data=True).from_bytes(part))
            docs.to_disk(self._path)
        self._stream.unlink()


class _Folder(Output):
    def __init__(self, kind: Format, path: Path, settings: str | None) -> None:
        super().__init__(kind)
        self._path = path
        self._names: set[str] = set()
        self._counts: dict[str, int] = {}
        if settings is not None:
            self.progress = Progress(progress_path(path / "annotate"), settings, self._load)
            self._names = {str(entry.place).lower() for entry in self.progress.finished}

    def write(self, name: str, digest: str, data: bytes) -> None:
        self._path.mkdir(parents=True, exist_ok=True)
        file_name = self._file_name(name)
        self._save(file_name, data)
        if self.progress is not None:
            self.progress.add(digest, file_name, data)

    def _save(self, name: str, data: bytes) -> None:
        (self._path / name).write_bytes(data)

    def _load(self, name: str) -> bytes:
        return (self._path / name).read_bytes()

    def _file_name(self, name: str) -> str:
        """An id is the user's data, so it may neither leave the folder nor overwrite another."""
        base = Path(name).stem if name.lower().endswith((".txt", ".text", ".md")) else name
        stem = re.sub(r"[^\w.-]+", "-", base)[-60:].strip(".-") or "text"
        unique = stem + _ONE_A_FILE[self._kind]
        while unique.lower() in self._names:
            self._counts[stem] = self._counts.get(stem, 1) + 1
            unique = f"{stem}-{self._counts[stem]}{_ONE_A_FILE[self._kind]}"
        self._names.add(unique.lower())
        return unique


class _AnaforaFolder(_Folder):
    """THYME's layout: a folder for each text, with the text and its XML."""

    def _files(self, name: str) -> tuple[Path, Path]:
        folder = self._path / name
        return folder / f"{name}.Temporal-Relation.system.completed.xml", folder / name

    def _save(self, name: str, data: bytes) -> None:
        (self._path / name).mkdir(exist_ok=True)
        (xml_file, text_file), (xml, text) = self._files(name), data.split(b"\0", 1)
        is_labelled = any(file != xml_file for file in xml_file.parent.glob("*.xml"))
        if not (is_labelled and text_file.exists()):
            text_file.write_bytes(text)
        elif text.decode() not in ways_of_counting(text_file):
            raise DiscourseError(f"{text_file} is another text, with labels. Name another output.")
        xml_file.write_bytes(xml)

    def _load(self, name: str) -> bytes:
        return b"\0".join(file.read_bytes() for file in self._files(name))


def open_output(kind: Format, path: Path | None, settings: str, *, is_single: bool) -> Output:
    """A run can resume only with the `settings` that it began with."""
    resumable = None if is_single else settings
    if kind in _ONE_A_FILE and path and (path.is_dir() or path.suffix.lower() not in SUFFIXES):
        return (_AnaforaFolder if kind == Format.anafora else _Folder)(kind, path, resumable)
    if kind in _ONE_A_FILE and not is_single:
        raise DiscourseError(f"{kind} holds one text a file. Name a folder with --output.")
    if path is None:
        if kind in _STAGED:
            raise DiscourseError(f"{kind} is binary. Name its file with --output.")
        return Output(kind)
    if path.is_dir():
        raise DiscourseError(f"{path} is a folder, and {kind} goes to one file.")
    return _File(kind, path, resumable)
