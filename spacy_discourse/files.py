"""Reading text files, with errors that name the file and the line."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from .errors import FormatError, warn

# Python's "surrogateescape" gives one of these for each byte that is not UTF-8.
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_WINDOWS_1252 = {0xDC00 + x: bytes([x]).decode("cp1252", "replace") for x in range(0x80, 0x100)}


def read_bytes(path: Path | str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise FormatError(path, None, error.strerror or str(error)) from None


def text_lines(
    raw: Any, name: Path | str, encoding: str | None = None, *, max_length: int = -1
) -> Iterator[str]:
    """Decode a stream as it is read. This is where the package's bytes become text.

    Args:
        raw: A buffered binary stream: a file, a gzipped file or standard input.
        name: What errors and warnings call it.
        encoding: By default UTF-16 after its byte order mark, and otherwise UTF-8, where any
            stray byte is Windows-1252. Libraries that guess need the whole file in memory.
        max_length: Give only this many characters of a longer line. By default there is no limit.

    Yields:
        Each line with its own line end, so that offsets refer to the user's text.

    Raises:
        FormatError: The stream is binary, or is not in that encoding.
    """
    if raw.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = encoding or "utf-16"
    errors = "strict" if encoding else "surrogateescape"
    has_warned = False
    with io.TextIOWrapper(raw, encoding or "utf-8-sig", errors, newline="") as file:
        try:
            for number, line in enumerate(iter(partial(file.readline, max_length), ""), start=1):
                is_cut = len(line) == max_length and not line.endswith(("\n", "\r"))
                if number == 1:
                    line = line if is_cut else line.removeprefix("\ufeff")
                    refuse_binary(line, name, signatures=("%PDF-", "{\\rtf"))
                if not line.isascii() and _STRAY_BYTE.search(line):
                    line = line.translate(_WINDOWS_1252)
                    if not has_warned:
                        warn(f"{name} is not all UTF-8; read the rest as Windows-1252")
                    has_warned = True
                yield line
                while is_cut and (rest := file.readline(max_length)):
                    is_cut = not rest.endswith(("\n", "\r"))
        except UnicodeError as error:
            raise FormatError(name, None, str(error)) from None


def refuse_binary(text: str, name: Path | str, signatures: tuple[str, ...] = ()) -> None:
    """Raise a FormatError if the text holds a NUL, or starts with one of the signatures."""
    if "\0" in text or text.startswith(signatures):
        cause = "this is not plain text; if it is, save it as UTF-8 or give its --encoding"
        raise FormatError(name, None, cause)


def decode(data: bytes, name: Path | str, encoding: str | None = None) -> str:
    """A whole file's text, as `text_lines` reads it."""
    text = "".join(text_lines(io.BufferedReader(io.BytesIO(data)), name, encoding))
    refuse_binary(text, name)
    return text


def ways_of_counting(path: Path | str) -> list[str]:
    """A file's text as annotation tools may have counted it: CRLF as one or two, a mark or not."""
    data = read_bytes(path)
    text = _labelled_text(data, path)
    marks = ("", "\ufeff") if data.startswith(codecs.BOM_UTF8) else ("",)
    return [mark + x for mark in marks for x in dict.fromkeys((text, text.replace("\r\n", "\n")))]


def _labelled_text(data: bytes, path: Path | str) -> str:
    """Labels vouch that it is a text, so it may hold a NUL, or start as a binary file does."""
    is_utf_16 = data.count(0) * 3 > len(data) > 20
    with suppress(UnicodeError):
        if not is_utf_16:
            return data.decode("utf-8-sig")
    return decode(data, path)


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
