"""Joins the pieces of a document into plain text, and keeps where each came from."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...errors import FormatError
from ..limits import MAX_CHARACTERS, MAX_DOCUMENT_CHARACTERS
from .common import Document

PARAGRAPH = "\n\n"
LINE = "\n"

_LIGATURES = dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True))
# What only typesetting needs: soft hyphens, marks of no width, and spaces that do not break.
_PLAIN = str.maketrans(
    _LIGATURES
    | dict.fromkeys("\0\xad\u200b\u200e\u200f\u2060\ufeff", "")
    | dict.fromkeys("\xa0\u2007\u2009\u202f", " ")
    | dict.fromkeys("\u2010\u2011", "-")
)
_LINE_END = re.compile(r"\r\n|[\r\n]")


class Block(NamedTuple):
    """A paragraph or a line, with its place and what sets it off from the block before it."""

    text: str
    place: str = ""
    joint: str = PARAGRAPH


def plain(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(_PLAIN))


def lines_of(text: str) -> Iterator[Block]:
    """Plain text as blocks. Blank lines part its paragraphs."""
    joint = PARAGRAPH
    for line in _LINE_END.split(plain(text)):
        if line.strip():
            yield Block(line.rstrip(), joint=joint)
        joint = LINE if line.strip() else PARAGRAPH


def with_paragraph_numbers(blocks: Iterable[Block]) -> Iterator[Block]:
    """Give each block that has no place the number of its paragraph."""
    number = 0
    for block in blocks:
        if not block.place:
            number += block.joint == PARAGRAPH or not number
            block = block._replace(place=f"paragraph {number}")
        yield block


def documents(
    blocks: Iterable[Block], name: str, *, part: str = "", header_date: str = ""
) -> list[Document]:
    """One text, or several where that would be too long, cut between blocks."""
    groups: list[list[Block]] = []
    length = total = 0
    for block in blocks:
        size = len(block.joint) + len(block.text)
        # Near the limit, take the first break between paragraphs.
        room = MAX_CHARACTERS * (0.95 if block.joint == PARAGRAPH else 1)
        if not groups or length + size > room:
            groups.append([])
            length = 0
        groups[-1].append(block)
        length, total = length + size, total + size
        check_length(total, name)
    if not groups:
        raise FormatError(name, None, "it holds no text")
    found = []
    for number, group in enumerate(groups, start=1):
        label = ", ".join(filter(None, [part, f"part {number}" if len(groups) > 1 else ""]))
        document = _joined(group)._replace(part=part, header_date=header_date)
        found.append(document._replace(id=f"{name}, {label}" if label else name))
    return found


def check_length(characters: int, name: str) -> None:
    if characters > MAX_DOCUMENT_CHARACTERS:
        cause = f"its text is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters"
        raise FormatError(name, None, cause)


def _joined(blocks: list[Block]) -> Document:
    pieces: list[str] = []
    places: list[tuple[int, str]] = []
    length = 0
    for block in blocks:
        joint = block.joint if pieces else ""
        if not places or places[-1][1] != block.place:
            places.append((length + len(joint), block.place))
        pieces += joint, block.text
        length += len(joint) + len(block.text)
    return Document("".join(pieces), places=places)
