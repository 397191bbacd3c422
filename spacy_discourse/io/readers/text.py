"""A file that is one text."""

from collections.abc import Iterator

from ...files import refuse_binary
from ..limits import MAX_CHARACTERS
from .common import Document, Source


def read(source: Source) -> Iterator[Document]:
    """The whole of `source`, or just enough of it to show that it is too long."""
    lines, places, length = [], [], 0
    for number, line in enumerate(source.lines(), start=1):
        refuse_binary(line, source.name)
        lines.append(line)
        if not line.isspace():
            places.append((length, f"line {number}"))
        if (length := length + len(line)) > MAX_CHARACTERS:
            break
    yield Document("".join(lines), places=places)
