"""A file that is one text."""

from collections.abc import Iterator

from ...files import refuse_binary
from .common import MAX_CHARACTERS, Document, Source


def read(source: Source) -> Iterator[Document]:
    """The whole of `source`, or just enough of it to show that it is too long."""
    lines, length = [], 0
    for line in source.lines():
        refuse_binary(line, source.name)
        lines.append(line)
        if (length := length + len(line)) > MAX_CHARACTERS:
            break
    yield Document("".join(lines))
