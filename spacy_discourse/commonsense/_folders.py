"""What the folders of an index and of a reader share: versioned settings, and safe replacement."""

import json
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import DiscourseError, FormatError
from ..files import decode, located, read_bytes


def read_settings(path: Path, version: int, **kinds: type) -> dict[str, Any]:
    """`kinds` gives the type of each key that must be there."""
    with located(path, None):
        settings = json.loads(decode(read_bytes(path), path))
    for key, kind in ({"version": int} | kinds).items():
        if not isinstance(settings, dict) or not isinstance(settings.get(key), kind):
            raise FormatError(path, None, f"{key!r} is missing, or is no {kind.__name__}")
        if settings["version"] > version:
            cause = f"this is format {settings['version']}; upgrade spacy-discourse"
            raise FormatError(path, None, cause)
    return settings


def check_replaceable(folder: Path, files: Collection[str]) -> None:
    """For before the slow part. The first of `files` marks a folder as ours."""
    if not folder.exists():
        return
    held = {x.name for x in folder.iterdir() if x.name[0] != "."} if folder.is_dir() else None
    if held is None or (held and (held - set(files) or next(iter(files)) not in held)):
        raise DiscourseError(f"{folder} holds other files. Name a new or empty folder.")


@contextmanager
def replacing(folder: Path, files: Collection[str]) -> Iterator[Path]:
    """Gives a draft folder. The old files stay until all the new ones are written."""
    check_replaceable(folder, files)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft", dir=folder) as draft:
        yield Path(draft)
        for name in files:
            (Path(draft) / name).replace(folder / name)
