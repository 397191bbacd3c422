"""A Word document, with its tracked changes accepted, and without its running heads."""

from collections.abc import Iterator

import mammoth

from ..limits import MAX_MARKUP_BYTES
from .blocks import documents, with_paragraph_numbers
from .common import Document, Source, damage_reported
from .markup import blocks_of, parse_html
from .office import check_unpacked_size


def read(source: Source) -> Iterator[Document]:
    """The body of `source`, and then its notes."""
    with source.seekable() as file, damage_reported(source.name, "a Word document"):
        check_unpacked_size(file, MAX_MARKUP_BYTES, source.name)
        html = mammoth.convert_to_html(
            file,
            convert_image=lambda _: [],
            include_embedded_style_map=False,
            external_file_access=False,
        ).value
    root = parse_html(html, source.name)
    for kind in ("footnote", "endnote"):
        for number, note in enumerate(root.xpath(f"//li[starts-with(@id, '{kind}-')]"), start=1):
            note.set("data-place", f"{kind} {number}")
    yield from documents(with_paragraph_numbers(blocks_of(root, source.name)), source.name)
