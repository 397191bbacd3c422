"""A mailbox, a mail at a time."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from io import TextIOWrapper
from typing import Any, BinaryIO

from ...errors import FormatError
from ..limits import MAX_BYTES, MEGABYTE
from .common import Item, Source, check_size
from .eml import parse_mail

SEPARATOR = re.compile(rb"From \S* .{0,100}\d:\d\d.{0,40}\d{4}.{0,30}$|From (?:- ?|\S+@\S+)?\r?$")
_ESCAPED = re.compile(rb"^>(>*From )")


def read(source: Source) -> Iterator[Item]:
    """Each mail of `source` with its attachments, or what is wrong with it."""
    with source.open() as raw:
        for number, data in enumerate(_mails(raw), start=1):
            part = f"message {number}"
            try:
                check_size(len(data), MAX_BYTES, f"{source.name}, {part}")
                yield from parse_mail(bytes(data), source, part)
            except FormatError as error:
                yield error


def _lines(raw: Any) -> Iterator[bytes]:
    """With any line ends. Each mail has its own encodings, unless an editor saved it as UTF-16."""
    is_wide = raw.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    with TextIOWrapper(raw, "utf-16" if is_wide else "latin-1", newline="") as file:
        for line in iter(partial(file.readline, MEGABYTE), ""):
            yield line.encode("utf-8" if is_wide else "latin-1")


def _mails(raw: BinaryIO) -> Iterator[bytearray]:
    """`mailbox` reads no pipe, and cuts a mail at any sentence that starts a line with "From"."""
    mail = bytearray()
    for line in _lines(raw):
        if SEPARATOR.match(line.removeprefix(codecs.BOM_UTF8)):
            if mail.strip():
                yield mail
            mail = bytearray()
        elif len(mail) <= MAX_BYTES:
            mail += _ESCAPED.sub(rb"\1", line)
    if mail.strip():
        yield mail
