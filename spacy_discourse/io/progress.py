"""Which texts a run has finished, so that it can go on after an interruption."""

import hashlib
import json
import zlib
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from ..errors import DiscourseError
from .sources import Text

FORMAT_VERSION = 1

FilesAt = Callable[[Any], Sequence[bytes]]


class Finished(NamedTuple):
    digest: str
    # Where its result ends in the output, or the name of its own file.
    place: int | str
    checksum: int


def progress_path(output: Path) -> Path:
    return output.with_name(f".{output.name}.progress")


def digest_of(text: Text) -> str:
    """Of its file's name, and after a dash, of all that its result depends on."""
    return f"{_hash(str(text.path))[:8]}-{_hash((_content_digest(text), text.citations))}"


def _content_digest(text: Text) -> str:
    """What the progress files of releases without citations hold."""
    return _hash((text.id, str(text.dct), text.text, *([text.anchors] if text.anchors else ())))


def _hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]


def _checksum(files: Sequence[bytes]) -> int:
    # The separator is part of the stored format.
    return zlib.crc32(b"\0".join(files))


class Progress:
    """A line for each text, written after its result. The file goes when the run ends."""

    def __init__(self, path: Path, settings: str, files_at: FilesAt) -> None:
        """`files_at` reads the output at each finished text's place, in order."""
        self.path = path
        self._header = json.dumps({"version": FORMAT_VERSION, "settings": settings})
        self._file: TextIO | None = None
        self.finished = self._read(files_at) if path.exists() else []
        # Those that the input has not shown again, by their places and by their digests.
        self.unseen = {entry.place: entry.digest for entry in self.finished}
        self._places: dict[str, deque[int | str]] = defaultdict(deque)
        for entry in self.finished:
            self._places[entry.digest].append(entry.place)
        self._files_seen: set[str] = set()

    def _read(self, files_at: FilesAt) -> list[Finished]:
        header, *lines = self.path.read_text("utf-8", "replace").split("\n")
        if lines and header != self._header:
            raise DiscourseError(
                "An unfinished run with other options, or of another release, wrote this output. "
                f"Repeat its command, or delete {self.path} to start again."
            )
        finished = {}
        # The interruption may have cut either file short, and the output may have changed since.
        with suppress(OSError, TypeError, ValueError):
            for line in lines[:-1]:
                entry = Finished(*json.loads(line))
                if _checksum(files_at(entry.place)) == entry.checksum:
                    finished[entry.place] = entry
                elif isinstance(entry.place, int):
                    break
        return list(finished.values())

    @property
    def misses_a_file(self) -> bool:
        """Whether some finished text is from a file that has given no text this time."""
        return any(x.partition("-")[0] not in self._files_seen for x in self.unseen.values())

    def has(self, text: Text) -> bool:
        """Each finished text answers for one text of the input."""
        if not self.unseen:
            return False
        digest = digest_of(text)
        self._files_seen.add(digest.partition("-")[0])
        places = self._places.get(digest) or self._places.get(_content_digest(text))
        # Another text may have taken its place in a folder.
        return self.unseen.pop(places.popleft(), None) is not None if places else False

    def add(self, digest: str, place: int | str, files: Sequence[bytes]) -> None:
        if self._file is None:
            draft = self.path.with_suffix(".draft")
            lines = [self._header, *map(json.dumps, self.finished)]
            draft.write_text("".join(f"{line}\n" for line in lines), "utf-8")
            self._file = draft.replace(self.path).open("a", encoding="utf-8", buffering=1)
        self._file.write(json.dumps([digest, place, _checksum(files)]) + "\n")

    def end(self) -> None:
        if self._file is not None:
            self._file.close()
        self.path.unlink(missing_ok=True)
