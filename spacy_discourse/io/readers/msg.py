"""Outlook's mail, read by turning it into an ordinary one."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email.message import EmailMessage
from email.parser import HeaderParser
from email.utils import format_datetime
from io import BytesIO

import compressed_rtf
from olefile import OleFileIO
from oxmsg import Message
from oxmsg.attachment import Attachment as OutlookAttachment
from oxmsg.storage import Storage
from striprtf.striprtf import rtf_to_text

from ...errors import FormatError, warn
from ..limits import MAX_BYTES, MAX_MARKUP_BYTES
from .common import Item, Source, check_size, damage_reported
from .eml import POLICY, items_of

# The numbers of MAPI's properties.
_TRANSPORT_HEADERS, _RECIPIENT_TYPE, _RTF, _DELIVERY_TIME = 0x007D, 0x0C15, 0x1009, 0x0E06
_SENDER_NAME, _SENDER_SMTP, _SENDER_ADDRESS = 0x0C1A, 0x5D01, 0x0C1F
_SHORT_NAME, _DISPLAY_NAME, _CONTENT_ID = 0x3704, 0x3001, 0x3712
_ENCLOSED_MAIL = "__substg1.0_3701000D"
_PROPERTIES = "__properties_version1.0"
# RTF may wrap HTML, whose tags are dropped.
_HTML_BREAK = re.compile(r"\{\\\*\\htmltag\d* ?</(?:p|div|li|tr|h\d)>", re.IGNORECASE)


def read(source: Source) -> Iterator[Item]:
    """The mail in `source`, and then its attachments."""
    data = source.read_bytes()
    with damage_reported(source.name, "an Outlook mail"):
        with OleFileIO(BytesIO(data)) as ole:
            # Streams can share their sectors, and so be larger than their file.
            size = sum(ole.get_size(path) for path in ole.listdir())
            check_size(size, MAX_BYTES, source.name, "its unpacked size")
            storage = Storage.from_ole(ole)
        items = items_of(to_mail(storage, source.name), source)
    yield from items


def to_mail(storage: Storage, name: str) -> EmailMessage:
    message, mail = Message(storage), EmailMessage(POLICY)
    kind = message.message_class.lower()
    if "rpmsg" in kind or kind.rstrip("\0").endswith(".smime"):
        raise FormatError(name, None, "the mail is encrypted; save a plain copy of it")
    for key, value in _headers(message).items():
        if value := " ".join(value.replace("\0", "").split()):
            mail.set_raw(key, value.encode(errors="replace").decode("ascii", "surrogateescape"))
    # Outlook makes the plain text from the HTML, and fills it with the addresses of links.
    html = ""
    with suppress(UnicodeError):
        html = message.html_body or ""
    body = html or message.body or _rtf_text(message, name)
    mail.set_content(body.replace("\0", ""), subtype="html" if html else "plain")
    for attached in storage.iter_attachment_storages():
        _attach(mail, attached, name)
    return mail


def _text(owner: Message | OutlookAttachment, *numbers: int) -> str:
    """The first of these properties that is set."""
    values = ((owner.properties.str_prop_value(x) or "").rstrip("\0") for x in numbers)
    return " ".join(next(filter(None, values), "").split())


def _headers(message: Message) -> dict[str, str]:
    """Only a mail that came over the internet has the sender's own zone. The others have UTC."""
    properties = message.properties
    transport = properties.str_prop_value(_TRANSPORT_HEADERS) or ""
    sent = message.sent_date or properties.date_prop_value(_DELIVERY_TIME)
    sender = _person(_text(message, _SENDER_NAME), _text(message, _SENDER_SMTP, _SENDER_ADDRESS))
    people = [
        (x.properties.int_prop_value(_RECIPIENT_TYPE), _person(x.name, x.email_address))
        for x in message.recipients
    ]
    return {
        "From": sender or message.sender or "",
        "Date": HeaderParser().parsestr(transport)["Date"]
        or (format_datetime(sent) if sent else ""),
        "To": ", ".join(person for kind, person in people if kind in (1, None)),
        "Cc": ", ".join(person for kind, person in people if kind == 2),
        "Subject": message.subject,
    }


def _person(name: str, address: str) -> str:
    name, address = name.rstrip("\0"), address.rstrip("\0")
    name = f'"{name}"' if "," in name else name
    # Exchange's own addresses are paths, which say nothing to a reader.
    return f"{name} <{address}>" if name and "@" in address and name != address else name or address


def _rtf_text(message: Message, name: str) -> str:
    packed = message.properties.binary_prop_value(_RTF)
    if not packed:
        return ""
    check_size(max(struct.unpack("<2I", packed[:8])), MAX_MARKUP_BYTES // 5, name, "its RTF")
    rtf = _HTML_BREAK.sub(r"\\par\\par \g<0>", compressed_rtf.decompress(packed).decode("latin-1"))
    return rtf_to_text(rtf, errors="replace")


def _attach(mail: EmailMessage, storage: Storage, name: str) -> None:
    attachment = OutlookAttachment(storage)
    file_name = " ".join((attachment.file_name or "").replace("\0", "").split())
    file_name = file_name or _text(attachment, _SHORT_NAME, _DISPLAY_NAME)
    kind = (attachment.mime_type or "").rstrip("\0")
    enclosed = next((x for x in storage.storages if x.name == _ENCLOSED_MAIL), None)
    if enclosed and any(x.name == _PROPERTIES for x in enclosed.streams):
        mail.add_attachment(to_mail(_as_root(enclosed), name), filename=file_name or None)
    elif (data := attachment.file_bytes) is None:
        warn(f"{name}: passed over the attachment {file_name}, which is a link or an object")
    elif kind == "multipart/signed":
        mail.add_attachment(data, "application", "octet-stream", filename="signed.eml")
    elif not (kind.startswith("image/") and _text(attachment, _CONTENT_ID)):
        mail.add_attachment(data, "application", "octet-stream", filename=file_name or None)


def _as_root(storage: Storage) -> Storage:
    """An enclosed mail's properties start eight bytes earlier than those of a file."""
    streams = (
        replace(x, bytes_=x.bytes_[:24] + bytes(8) + x.bytes_[24:]) if x.name == _PROPERTIES else x
        for x in storage.streams
    )
    return replace(storage, streams=tuple(streams))
