"""Where `annotate` puts its results: standard output, one file, or a file for each text."""

import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from io import SEEK_END, SEEK_SET, BytesIO
from itertools import chain, pairwise
from pathlib import Path
from typing import BinaryIO

from ..errors import DiscourseError
from .folders import reads_from
from .progress import Progress, progress_path
from .readers.common import STDIN
from .registry import READERS, WRITERS, Writer, writer_function, writer_of
from .sources import Text

# Leaves room for a number and Anafora's long suffix in the 255 that file systems allow.
_MAX_NAME_BYTES = 180


class Output:
    """Standard output, and what the other outputs have in common."""

    progress: Progress | None = None

    def __init__(self, writer: Writer, *, to_file: bool = False) -> None:
        self._writer = writer
        self._header = writer_function(writer.header)(to_file) if writer.header else b""

    def has(self, text: Text) -> bool:
        return self.progress is not None and self.progress.has(text)

    def write(self, name: str, digest: str, files: Sequence[bytes]) -> None:
        """Add one text's result. Only a folder has room for more than its first file."""
        data = files[0]
        if self._writer.for_terminal:
            data = data.decode().encode(sys.stdout.encoding, "replace")
        sys.stdout.buffer.write(self._header + data)
        sys.stdout.buffer.flush()
        self._header = b""

    def end(self) -> None:
        """After the last text."""
        if self.progress is not None:
            self.progress.end()


class _File(Output):
    """Touches no file until there is something to write, so a failed run destroys nothing."""

    def __init__(
        self, writer: Writer, path: Path, settings: str | None, inputs: Sequence[Path]
    ) -> None:
        super().__init__(writer, to_file=True)
        self._path = path
        self._may_feed_input = STDIN in inputs
        # Imported now, since a missing library would otherwise waste the run.
        self._join = writer_function(writer.join) if writer.join else None
        # The parts to be joined wait in another file until the end.
        self._stream = path.with_name(f".{path.name}.parts") if self._join else path
        self._file: BinaryIO | None = None
        self._ends = [0]
        if settings is not None and (path.is_file() or not path.exists()):
            with self._stream.open("rb") if self._stream.exists() else BytesIO() as file:
                # Results under another release's columns are made again.
                fits = file.read(len(self._header)) == self._header
                file.seek(0, SEEK_SET if fits else SEEK_END)
                self.progress = Progress(
                    progress_path(path), settings, lambda end: [file.read(end - file.tell())]
                )
            self._ends += [int(entry.place) for entry in self.progress.finished]

    def write(self, name: str, digest: str, files: Sequence[bytes]) -> None:
        data = files[0] if self._ends[-1] else self._header + files[0]
        file = self._file or self._open()
        file.write(data)
        file.flush()
        self._ends.append(self._ends[-1] + len(data))
        if self.progress is not None:
            self.progress.add(digest, self._ends[-1], [data])

    def end(self) -> None:
        if len(self._ends) > 1:
            (self._file or self._open()).close()
            if self._join:
                self._join(self._path, self._parts())
                self._stream.unlink()
            elif self.progress is not None and self.progress.unseen:
                self._drop_stale_results()
        super().end()

    def _open(self) -> BinaryIO:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if self._may_feed_input and not self._ends[-1] and self._stream.is_file():
            # A new file, so that a program that pipes the old one to us reads it to its end.
            self._replace([])
        self._file = self._stream.open("ab" if self._ends[-1] else "wb")
        if self._ends[-1]:
            self._file.truncate(self._ends[-1])
        return self._file

    def _parts(self) -> Iterator[bytes]:
        """Each result, but for those whose texts have changed or gone since an interruption."""
        stale = self.progress.unseen if self.progress else {}
        with self._stream.open("rb") as file:
            for start, end in pairwise(self._ends):
                part = file.read(end - start)
                if end not in stale:
                    yield part if start else part.removeprefix(self._header)

    def _drop_stale_results(self) -> None:
        self._replace(chain([self._header], self._parts()))

    def _replace(self, parts: Iterable[bytes]) -> None:
        target = self._stream.resolve()
        draft = target.with_name(f".{target.name}.draft")
        with draft.open("wb") as file:
            shutil.copymode(target, draft)
            file.writelines(parts)
        draft.replace(target)


class _Folder(Output):
    """A file, or a folder of files, for each text."""

    def __init__(
        self, writer: Writer, path: Path, settings: str | None, inputs: Sequence[Path]
    ) -> None:
        super().__init__(writer)
        self._path = path
        # Only these can be overwritten by a file in the folder.
        near = [
            x for x in inputs if x == STDIN or x.is_dir() or x.resolve().parent == path.resolve()
        ]
        self._inputs = [x for x in near if x == STDIN or x.is_dir() or writer_of(x)]
        self._names: set[str] = set()
        self._counts: dict[str, int] = {}
        if settings is not None:
            load = writer_function(writer.load)
            self.progress = Progress(
                progress_path(path / "annotate"), settings, lambda name: load(path / name)
            )
            self._names = {str(entry.place).lower() for entry in self.progress.finished}

    def write(self, name: str, digest: str, files: Sequence[bytes]) -> None:
        self._path.mkdir(parents=True, exist_ok=True)
        file_name = self._file_name(name)
        writer_function(self._writer.save)(self._path / file_name, files)
        if self.progress is not None:
            self.progress.add(digest, file_name, files)

    def _file_name(self, name: str) -> str:
        """An id is the user's data, so it may neither leave the folder nor overwrite another."""
        known = tuple(s for x in READERS.values() if x.holds_one_text for s in x.suffixes if s)
        base = Path(name).stem if name.lower().endswith(known) else name
        short = re.sub(r"[^\w.-]+", "-", base)[-60:].encode()[-_MAX_NAME_BYTES:]
        stem = short.decode(errors="ignore").strip(".-") or "text"
        suffix = next(iter(self._writer.suffixes), "")
        unique = stem + suffix
        while not self._take(unique):
            self._counts[stem] = self._counts.get(stem, 1) + 1
            unique = f"{stem}-{self._counts[stem]}{suffix}"
        return unique

    def _take(self, name: str) -> bool:
        """A text that has changed since an interruption takes the place of its old result."""
        if self.progress is not None and name in self.progress.unseen:
            del self.progress.unseen[name]
            return True
        if name.lower() in self._names or any(
            reads_from(x, self._path / name) for x in self._inputs
        ):
            return False
        self._names.add(name.lower())
        return True


def open_output(
    kind: str, path: Path | None, settings: str, inputs: Sequence[Path], *, is_single: bool
) -> Output:
    """Choose where results go. Nothing is written yet.

    Args:
        kind: The name of a registered writer.
        path: A file or a folder, or None for standard output.
        settings: What the results depend on. A run resumes only with those that it began with.
        inputs: What is being read, and so must not be overwritten.
        is_single: Whether there is just one text.

    Raises:
        DiscourseError: That format cannot go to such a path.
    """
    writer, resumable = WRITERS[kind], None if is_single else settings
    if writer.file_per_text and path and (path.is_dir() or not writer_of(path)):
        return _Folder(writer, path, resumable, inputs)
    if writer.file_per_text and not is_single:
        raise DiscourseError(f"{kind} holds one text a file. Name a folder with --output.")
    if path is None:
        if writer.join:
            raise DiscourseError(f"{kind} cannot go to standard output. Name a file with --output.")
        return Output(writer)
    if path.is_dir():
        raise DiscourseError(f"{path} is a folder, and {kind} goes to one file.")
    return _File(writer, path, resumable, inputs)
