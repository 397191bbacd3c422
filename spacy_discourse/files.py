"""Reading text files, with errors that name the file and the line."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from .errors import FormatError


def read_bytes(path: Path | str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise FormatError(path, None, error.strerror or str(error)) from None


def decode(data: bytes, name: Path | str) -> str:
    """UTF-8, or UTF-16 where a byte order mark says so."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FormatError(name, line, "this is not UTF-8 text; save the file as UTF-8") from None
    if "\0" in text:
        raise FormatError(name, None, "this is not UTF-8 text; save the file as UTF-8")
    return text


def ways_of_counting(path: Path | str) -> list[str]:
    """A file's text as annotation tools may have counted it: CRLF as one or two, a mark or not."""
    data = read_bytes(path)
    text = decode(data, path)
    marks = ("", "\ufeff") if data.startswith(codecs.BOM_UTF8) else ("",)
    return [mark + x for mark in marks for x in dict.fromkeys((text, text.replace("\r\n", "\n")))]


def numbered_lines(path: Path | str) -> Iterator[tuple[int, str]]:
    # str.splitlines would also cut at separators that JSON strings and tokens may hold.
    text = decode(read_bytes(path), path).replace("\r\n", "\n").replace("\r", "\n")
    return enumerate(text.split("\n"), start=1)


def columns(line: str, count: int) -> list[str]:
    cells = [cell.strip(" ") for cell in line.rstrip("\t ").split("\t")]
    # Some exporters pad rows with spare empty columns.
    if len(cells) < count or set(cells[count:]) - {"_"}:
        raise ValueError(f"expected {count} tab-separated columns, found {len(cells)}")
    return cells[:count]


@contextmanager
def located(path: Path | str, line: int | None) -> Iterator[None]:
    """Turn a ValueError into a FormatError at this place."""
    try:
        yield
    except FormatError:
        raise
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        raise FormatError(path, line, f"{field}: {cause}" if field else cause) from None
    except ValueError as error:
        raise FormatError(path, line, str(error)) from None
