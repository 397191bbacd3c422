"""Graph files a line at a time, since ConceptNet's dump does not fit in memory."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from ..errors import FormatError
from ..files import refuse_binary, text_lines

Parsed = TypeVar("Parsed")


def content_lines(path: Path | str) -> Iterator[tuple[int, str]]:
    """The numbered lines of a file, which may be gzipped, without blank ones and comments."""
    opener: Any = gzip.open if str(path).lower().endswith(".gz") else open
    try:
        with opener(path, "rb") as raw:
            for number, line in enumerate(text_lines(raw, path), start=1):
                refuse_binary(line, path)
                if line.strip() and not line.startswith("#"):
                    yield number, line.rstrip()
    except (OSError, EOFError, zlib.error) as error:
        raise FormatError(path, None, getattr(error, "strerror", None) or str(error)) from None


def parse_lines(path: Path | str, parse: Callable[[str], Parsed | None]) -> Iterator[Parsed]:
    """What `parse` makes of each line, unless None. Its ValueErrors get the file and the line."""
    for number, line in content_lines(path):
        try:
            parsed = parse(line)
        except ValueError as error:
            raise FormatError(path, number, str(error)) from None
        if parsed is not None:
            yield parsed


def entry_key(text: str) -> str:
    return "_".join(text.lower().split())
