"""Which reader a file needs. Content that is unmistakable wins over a suffix."""

import codecs
import csv
import re
import zipfile
from contextlib import suppress
from typing import BinaryIO

from ..errors import FormatError, warn
from .readers.common import Fields, Source
from .readers.records import names_the_text
from .registry import READERS, reader_of

_ZIP, _OLE = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_BINARY = ("pdf", "docx", "xlsx", "msg", "parquet")
_PICTURE = "a picture; run OCR on it, and save it as a PDF with text"
_ARCHIVE = "an archive; unpack it"
_UNREAD = {
    (b"{\\rtf",): "RTF; save it as .docx",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): _PICTURE,
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ"): _ARCHIVE,
    (b"!BDN",): "an Outlook store; export its mail as .msg, .eml or .mbox",
}
_UNREAD_PARTS = {
    "EncryptedPackage": "encrypted; save a copy without a password",
    "WordDocument": "an old Word file (.doc); save it as .docx",
    "Workbook": "an old Excel file (.xls); save it as .xlsx",
    "ppt/presentation.xml": "a PowerPoint file; save it as a PDF",
    "content.xml": "an OpenDocument file; save it as .docx or .xlsx",
}
_READ_PARTS = {"xl/workbook.xml": "xlsx", "__properties_version1.0": "msg"}

_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*-->\s*)*<(?:!doctype html|html)\b", re.I)
_HEADER = re.compile(r"(?:[\w.-]+:.*\n(?:[ \t].*\n)*)+")
# A mail that someone pasted has none of these, and is plain text.
_MAIL_ONLY = re.compile(r"^(?:mime-version|received|return-path|message-id):", re.I | re.M)
_MAILBOX = re.compile(r"From \S* .*\d:\d\d.*\n[\w-]+:")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')


def choose_reader(source: Source, *, quietly: bool = False) -> str:
    """The name of a registered reader.

    Raises:
        FormatError: It is of a type that no reader takes, or is encrypted.
    """
    named, opening = reader_of(source.path) or "text", source.opening()
    text = as_text(opening, source.encoding)
    found = _binary_kind(source, opening)
    if not found and named in ("text", *_BINARY):
        found = _text_kind(text)
    if found and found != named and source.path.suffix and not quietly:
        warn(f"{source.name}: read as {READERS[found].title}, which is what it holds")
    if found or named != "text":
        return found or named
    table = "jsonl" if _JSON.match(text) else "csv" if _has_header(text, source.fields) else None
    if any(source.fields) and (table or (not opening and source.path.is_fifo())):
        return table or "csv"
    if not quietly:
        _warn_of_doubts(source, text, table)
    return "text"


def as_text(opening: bytes, encoding: str | None) -> str:
    """Good enough to recognise a format by, though it may end in the middle of a character."""
    is_wide = opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = opening.decode(encoding or ("utf-16" if is_wide else "utf-8"), "replace")
    return text.removeprefix("\ufeff")


def _binary_kind(source: Source, opening: bytes) -> str | None:
    if opening.startswith(b"%PDF-"):
        return "pdf"
    if opening.startswith(b"PAR1\x15"):
        return "parquet"
    for signatures, what in _UNREAD.items():
        if opening.startswith(signatures):
            raise FormatError(source.name, None, f"it is {what}")
    if not opening.startswith((_ZIP, _OLE)) or source.is_stdin:
        return None
    with source.seekable() as file:
        parts = _parts(file, is_zip=opening.startswith(_ZIP))
    if any(re.fullmatch(r"word/document\d*\.xml", part) for part in parts):
        return "docx"
    if kind := next((kind for part, kind in _READ_PARTS.items() if part in parts), None):
        return kind
    unread = next((what for part, what in _UNREAD_PARTS.items() if part in parts), None)
    if unread or (parts and opening.startswith(_ZIP)):
        raise FormatError(source.name, None, f"it is {unread or _ARCHIVE}")
    return None


def _parts(file: BinaryIO, *, is_zip: bool) -> set[str]:
    """What a container holds. Its reader reports any damage."""
    from olefile import OleFileIO

    with suppress(Exception):
        if is_zip:
            with zipfile.ZipFile(file) as archive:
                return set(archive.namelist())
        with OleFileIO(file) as container:
            return {path[0] for path in container.listdir()}
    return set()


def _text_kind(text: str) -> str | None:
    if _HTML.match(text):
        return "html"
    if _MAILBOX.match(text):
        return "mbox"
    header = _HEADER.match(text)
    return "eml" if header and _MAIL_ONLY.search(header[0]) else None


def _has_header(text: str, fields: Fields) -> bool:
    """Whether one of the opening lines names the text's column."""
    for line in text.replace("\0", "").splitlines()[: 20 if any(fields) else 1]:
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if (len(cells) > 1 or any(fields)) and names_the_text(cells, fields):
                return True
    return False


def _warn_of_doubts(source: Source, text: str, table: str | None) -> None:
    start = f"{source.name}: read as one plain text"
    if table:
        warn(f"{start}. If it holds records, give --input-format {table}")
    elif text.lstrip().startswith("<?xml"):
        warn(f"{start}, with its XML tags")
    elif any(source.fields) and source.data is None:
        warn(f"{start}, as no header has a column {source.fields.text_name!r}")
