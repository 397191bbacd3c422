"""Annotated texts, kept beside their documents so that the next run does only what has changed."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import spacy

from ...errors import warn
from ..limits import MEGABYTE
from ..sources import Text

# Hidden, so that no command reads it as input.
FOLDER = ".chronology-cache"
FORMAT_VERSION = 1

_NOTES = {
    ".gitignore": "*\n",
    "README.txt": "spacy-discourse keeps annotated copies of the documents here, with their text.\n"
    "Deleting this folder loses nothing but time.\n",
}
# A file of more than this is known by its size and its time, and a smaller one by its content.
_LARGE = 64 * MEGABYTE


class Cache:
    """A file for each text, named by the text and by what annotated it. A fault costs only time.

    Args:
        parent: The folder that holds the cache's own.
        annotator: From `annotator_digest`.
    """

    def __init__(self, parent: Path, annotator: str) -> None:
        self._root = parent / FOLDER
        self._folder = self._root / f"v{FORMAT_VERSION}"
        self._annotator = annotator
        self._asked_for: set[str] = set()
        self._is_writable = True

    def get(self, text: Text) -> bytes | None:
        """What `put` was given. None if nothing was, or the file is not whole."""
        self._asked_for.add(_text_digest(text))
        with suppress(OSError):
            checksum, _, data = self._path(text).read_bytes().partition(b"\n")
            return data if checksum == _hash(data).encode() else None
        return None

    def put(self, text: Text, data: bytes) -> None:
        if not self._is_writable:
            return
        try:
            self._make_folder()
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as draft:
                draft.write(_hash(data).encode() + b"\n" + data)
            os.replace(draft.name, self._path(text))
        except OSError as error:
            self._is_writable = False
            warn(
                f"Cannot keep a cache in {self._root} ({error.strerror}), so the next run will "
                "annotate these documents again. Name another folder with --cache."
            )

    def forget_the_rest(self) -> None:
        """Delete the copies of texts that are gone, and the drafts of a run that was killed."""
        with suppress(OSError):
            # A cache that came with the documents may point anywhere.
            if self._root.is_symlink() or self._folder.is_symlink():
                return
            for path in self._folder.iterdir():
                if path.name.partition("-")[0] not in self._asked_for:
                    path.unlink()
            if not self._asked_for:
                shutil.rmtree(self._root)

    def _make_folder(self) -> None:
        if not self._root.is_dir():
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            for name, content in _NOTES.items():
                (self._root / name).write_text(content, encoding="utf-8")
        self._folder.mkdir(exist_ok=True)

    def _path(self, text: Text) -> Path:
        settings = _hash(ascii((self._annotator, str(text.dct), text.anchors)).encode())
        return self._folder / f"{_text_digest(text)}-{settings}"


def annotator_digest(pipeline: str, backbone: str | None, settings: object) -> str:
    """Changes with anything that may change an annotation: weights, code or settings.

    It reads the pipeline's files, and does not load it.
    """
    is_package = spacy.util.is_package(pipeline)
    folder = spacy.util.get_package_path(pipeline) if is_package else Path(pipeline)
    parts = [spacy.about.__version__, settings, backbone, *_contents(Path(__file__).parents[2])]
    if is_package or (folder / "config.cfg").exists():
        parts += _contents(folder)
    if backbone and Path(backbone, "config.json").exists():
        parts += _contents(Path(backbone))
    return _hash(ascii(parts).encode())


def _contents(folder: Path) -> Iterator[object]:
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(x for x in folders if not x.startswith((".", "__pycache__")))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            status = path.stat()
            is_large = status.st_size > _LARGE
            yield (status.st_size, status.st_mtime_ns) if is_large else _hash(path.read_bytes())


def _text_digest(text: Text) -> str:
    """Not of its name, so a document can be renamed or moved."""
    return _hash(text.text.encode())


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]
