"""A mail as plain text under its header, and then its attachments."""

import base64
import codecs
import email.policy
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.generator import BytesGenerator
from email.message import EmailMessage
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

from ...errors import FormatError
from ...files import decode
from ..limits import MAX_MAIL_PARTS, MAX_MARKUP_BYTES
from ..registry import reader_of
from .blocks import LINE, Block, documents, lines_of, with_paragraph_numbers
from .common import Attachment, Item, Source, check_size, damage_reported
from .markup import blocks_of, parse_html

_SHOWN_HEADERS = ("From", "Date", "To", "Cc", "Subject")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_MAX_HEADER = 5_000


class _Policy(email.policy.EmailPolicy):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        # The parser's time grows faster than a header's length.
        return value if hasattr(value, "name") else _parsed_header(name, value[:_MAX_HEADER])


@lru_cache(maxsize=32)
def _parsed_header(name: str, value: str) -> Any:
    """`email` asks again for every question about a part's type."""
    return email.policy.default.header_fetch_parse(name, value)


POLICY = _Policy(refold_source="none")


def read(source: Source) -> Iterator[Item]:
    """The mail in `source`, dated by its header."""
    yield from parse_mail(source.read_bytes(), source)


def parse_mail(data: bytes, source: Source, part: str = "") -> list[Item]:
    """`part` says which mail of the file it is."""
    name = ", ".join(filter(None, [source.name, part]))
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decode(data, name).encode()
    with damage_reported(name, "a mail"):
        message: Any = email.message_from_bytes(
            data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=POLICY
        )
        if not any(key in message for key in (*_SHOWN_HEADERS, "Content-Type")):
            raise FormatError(name, None, "it does not start with a mail's header")
        return items_of(message, source, part)


def items_of(message: EmailMessage, source: Source, part: str = "") -> list[Item]:
    """Its text, and then its attachments."""
    name = ", ".join(filter(None, [source.name, part]))
    if sum(1 for _ in message.walk()) > MAX_MAIL_PARTS:
        raise FormatError(name, None, f"it has over the limit of {MAX_MAIL_PARTS:,} parts")
    parts = _Parts(name, source.encoding)
    body = list(with_paragraph_numbers(parts.body(message)))
    values = {key: header_of(message, key) for key in _SHOWN_HEADERS}
    values["Date"] = values["Date"] or header_of(message, "Sent")
    header = [Block(f"{key}: {value}", "header", LINE) for key, value in values.items() if value]
    texts = documents([*header, *body], source.name, part=part, header_date=values["Date"])
    return [*texts, *(x._replace(part=part) for x in parts.attachments)]


def header_of(message: EmailMessage, key: str) -> str:
    """Decoded, and on one line. Read as free text, so that a malformed address is kept."""
    raw = next((x for name, x in message.raw_items() if name.lower() == key.lower()), "")
    raw = decode(str(raw).encode(errors="surrogateescape").replace(b"\0", b""), key)
    return " ".join(str(POLICY.header_fetch_parse("Subject", raw)).split())


@dataclass
class _Parts:
    """Sorts a mail's parts into its body and its attachments."""

    name: str
    encoding: str | None
    attachments: list[Attachment] = field(default_factory=list)

    def body(self, part: Any) -> list[Block]:
        kind = part.get_content_type()
        if kind in _ENCRYPTED:
            is_signed = part.get_param("smime-type") == "signed-data"
            state = "is wrapped in an S/MIME signature" if is_signed else "is encrypted"
            raise FormatError(self.name, None, f"the mail {state}; save a plain copy of it")
        if part.get_content_maintype() == "multipart" and part.is_multipart():
            if kind == "multipart/alternative":
                return _best([self.body(x) for x in part.get_payload()])
            return [block for x in part.get_payload() for block in self.body(x)]
        is_named = part.is_attachment() or part.get_filename()
        # A multipart whose boundary is missing is shown as it stands.
        if not is_named and (kind in ("text/plain", "text/html") or kind.startswith("multipart/")):
            return self._text(part)
        self._attach(part)
        return []

    def _text(self, part: Any) -> list[Block]:
        data = part.get_payload(decode=True) or b""
        check_size(len(data), MAX_MARKUP_BYTES, self.name, "its text")
        charset = _charset(part, data) or self.encoding
        text = data.decode(charset) if charset else decode(data.replace(b"\0", b""), self.name)
        if text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
            raise FormatError(self.name, None, "the mail is encrypted; save a plain copy of it")
        if part.get_content_subtype() == "html":
            return blocks_of(parse_html(text, self.name), self.name, is_mail=True)
        if str(part.get_param("delsp")).lower() == "yes":
            text = re.sub(r"(?<!^--) \r?\n(?:>+ ?)?", "", text, flags=re.MULTILINE)
        return list(lines_of(text))

    def _attach(self, part: Any) -> None:
        kind = part.get_content_type()
        is_picture = kind.startswith("image/") and (part["Content-ID"] or not part.get_filename())
        # Logos in the body, and cryptographic signatures, are nobody's evidence.
        if (is_picture and not part.is_attachment()) or kind.endswith("-signature"):
            return
        is_mail = kind in ("message/rfc822", "message/global") and part.is_multipart()
        name = re.sub(r"[/\\]", "_", " ".join((part.get_filename() or "").split()))
        name = name or str(len(self.attachments) + 1)
        if is_mail and reader_of(Path(name)) != "eml":
            name += ".eml"
        elif not Path(name).suffix:
            name += mimetypes.guess_extension(kind) or ".bin"
        data = _enclosed(part) if is_mail else part.get_payload(decode=True) or b""
        self.attachments.append(Attachment(name, data, _charset(part, data)))


def _enclosed(part: Any) -> bytes:
    """The bytes of a mail that is attached to another."""
    buffer = BytesIO()
    BytesGenerator(buffer, mangle_from_=False, policy=POLICY).flatten(part.get_payload(0))
    # The standard forbids it, and some programs do it.
    is_encoded = str(part["Content-Transfer-Encoding"]).lower() == "base64"
    is_bare = not part.get_payload(0).keys()
    return base64.b64decode(buffer.getvalue()) if is_encoded and is_bare else buffer.getvalue()


def _charset(part: Any, data: bytes) -> str | None:
    """The declared one, unless it is wrong, or is what senders declare when they do not know."""
    declared = part.get_content_charset()
    with suppress(LookupError, TypeError, ValueError):
        name = codecs.lookup(declared).name
        name = "cp1252" if name == "iso8859-1" else name
        data.decode(name)
        with suppress(UnicodeError):
            return "utf-8" if name == "cp1252" and data.decode() else name
        return name
    return None


def _best(versions: list[list[Block]]) -> list[Block]:
    """The plain version, which comes first, unless it is a stub or has flattened a table."""
    sizes = [sum(len(block.text) for block in blocks) for blocks in versions]
    with_tables = [x for x in versions if any(block.place.startswith("table") for block in x)]
    whole = [x for x, size in zip(versions, sizes, strict=True) if 2 * size >= max(sizes)]
    return next(iter(with_tables + whole), [])
