"""Opens a PDF, and says why where it has no text to give."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, BinaryIO

import pypdfium2
from pypdfium2 import raw

from ....errors import FormatError, warn
from ...limits import MAX_PAGES
from ..blocks import check_length, documents
from ..common import Document, Source, damage_reported
from .lines import Page, read_page
from .margins import without_running_heads
from .paragraphs import blocks_of

# A scanned page may have this much text stamped on it, such as a court's header.
_STAMP_CHARACTERS = 200
# pdfium keeps what it has parsed until the document is closed.
_PAGES_AT_ONCE = 100


def read(source: Source) -> Iterator[Document]:
    """The text of `source`, cited by the pages of the file, counted from 1."""
    name = source.name
    with source.seekable() as file, damage_reported(name, "a PDF"):
        pages, scans = _pages(file, name)
    pages = without_running_heads(pages)
    read = [page for page in pages if page.lines]
    if all(page.number in scans for page in read):
        cause = "it is a scan with no text; run OCR on it first" if scans else "it holds no text"
        raise FormatError(name, None, cause)
    text = "".join(line.text for page in read[:20] for line in page.lines)
    if 2 * sum(x.isprintable() and x != "\ufffd" for x in text) < len(text):
        raise FormatError(name, None, "its fonts do not say which letters they show; run OCR on it")
    if scans:
        listed = ", ".join(map(str, scans[:10])) + (", ..." if len(scans) > 10 else "")
        warn(f"{name}: these pages are pictures with no text, and may need OCR: {listed}")
    yield from documents(blocks_of(read), name)


def _pages(file: BinaryIO, name: str) -> tuple[list[Page], list[int]]:
    """Every page, and the numbers of those that are scans."""
    with closing(_open(file, name)) as pdf:
        count = len(pdf)
        if count > MAX_PAGES:
            raise FormatError(name, None, f"it has over the limit of {MAX_PAGES:,} pages")
        if attached := pdf.count_attachments():
            warn(f"{name}: passed over the {attached} files that are embedded in it")
    pages, scans, length = [], [], 0
    for first in range(0, count, _PAGES_AT_ONCE):
        with closing(_open(file, name)) as pdf:
            for index in range(first, min(first + _PAGES_AT_ONCE, count)):
                with closing(pdf[index]) as page:
                    pages.append(read_page(page, index + 1))
                    characters = sum(len(line.text) for line in pages[-1].lines)
                    check_length(length := length + characters, name)
                    if characters < _STAMP_CHARACTERS and _is_picture(page):
                        scans.append(index + 1)
    return pages, scans


def _open(file: BinaryIO, name: str) -> Any:
    try:
        return pypdfium2.PdfDocument(file)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            cause = "it is encrypted; save a copy without a password"
            raise FormatError(name, None, cause) from None
        raise


def _is_picture(page: Any) -> bool:
    width, height = page.get_size()
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > 0.3 * width * height
