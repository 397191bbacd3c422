"""Which files of a folder are inputs, and whether an output is one of them."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from ..errors import UnreachableError, warn
from .own_files import own_kind
from .readers.common import STDIN
from .registry import reader_of


def visible_files(folder: Path) -> Iterator[Path]:
    """In the order of their names. A subfolder that cannot be listed is given as if a file."""
    for name in sorted(os.listdir(folder)):
        path = folder / name
        if name.startswith("."):
            continue
        if not os.path.isdir(path) or not os.access(path, os.R_OK | os.X_OK):
            yield path
        elif not path.is_symlink():
            yield from visible_files(path)


def inputs_in(
    folder: Path, skip: Path | None, *, keep: Callable[[Path], bool] = lambda _: False
) -> Iterator[Path | UnreachableError]:
    """`skip` is the output, which may be inside the folder. The caller judges what it `keep`s."""
    if skip and folder.resolve().is_relative_to(skip.resolve()):
        skip = None
    for path in visible_files(folder):
        # Word and Excel keep a lock beside a file that is open.
        if path.name.startswith("~$") or (skip and path.resolve().is_relative_to(skip.resolve())):
            continue
        if os.path.isdir(path):
            yield UnreachableError(path, None, "the folder cannot be listed")
        elif keep(path):
            yield path
        elif not reader_of(path) or path.is_fifo():
            warn_of_type(path)
        elif kind := own_kind(path):
            warn(f"{path}: passed over, as it is {kind}")
        elif not is_stream(path, sys.stdout):
            yield path


def warn_of_type(name: Path | str) -> None:
    warn(f"{name}: passed over, as its type is not one that is read")


def is_stream(path: Path, stream: IO[Any]) -> bool:
    """Whether the shell has tied a standard stream to this ordinary file."""
    with suppress(OSError, ValueError, AttributeError):
        status = os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat()
        return stat.S_ISREG(status.st_mode) and os.path.samestat(status, os.fstat(stream.fileno()))
    return False


def reads_from(source: Path, file: Path) -> bool:
    """Whether reading `source`, a file, a folder or standard input, would read `file`."""
    if not file.is_file():
        return False
    if source == STDIN:
        return is_stream(file, sys.stdin)
    if source.is_dir():
        is_read = bool(reader_of(file)) and not own_kind(file)
        return is_read and file.resolve().is_relative_to(source.resolve())
    return source.is_file() and source.samefile(file)
