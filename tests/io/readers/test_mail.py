"""Mail as .eml, .mbox and Outlook's .msg."""

import mailbox
from dataclasses import replace
from io import BytesIO

import pytest
from olefile import OleFileIO
from oxmsg.storage import Storage

from spacy_discourse import FormatError, read
from spacy_discourse.io.readers.msg import to_mail
from tests.io import files
from tests.io.files import BLANK, HEADER, citation, docs_of, mail, saved, text_of

CAFE = "The café’s roof fell."


@pytest.mark.parametrize(
    "content",
    [
        bytes(mail(CAFE, cte="base64")),
        bytes(mail(CAFE, charset="cp1252", cte="quoted-printable")).replace(b"\n", b"\r\n"),
        bytes(mail(CAFE, charset="cp1252", cte="8bit")).replace(b"cp1252", b"iso-8859-1"),
        bytes(mail(CAFE, cte="8bit")).replace(b"utf-8", b"us-ascii"),
        bytes(mail(CAFE, cte="8bit")).replace(b"utf-8", b"unknown-8bit"),
        bytes(mail(CAFE, cte="8bit")).decode().encode("utf-8-sig"),
        bytes(mail(CAFE, cte="8bit")).decode().encode("utf-16"),
        bytes(mail("The café’s ro \nof fell.", params={"format": "flowed", "delsp": "yes"})),
    ],
)
def test_a_mail_reads_the_same_however_it_is_encoded(content):
    assert text_of("a.eml", content) == HEADER + CAFE


def test_headers_are_decoded_and_a_bad_date_loses_nothing():
    header = "From: =?utf-8?q?Zo=C3=AB?= <z@@>\nSubject: Le\n café\nDate: soon\n\n"
    with pytest.warns(UserWarning, match="a.eml: passed over its date of writing"):
        (doc,) = docs_of("a.eml", header + CAFE)
    assert (doc.text, doc._.dct) == (
        f"From: Zoë <z@@>\nDate: soon\nSubject: Le café\n\n{CAFE}",
        None,
    )


def test_quotes_in_html_become_quoted_lines():
    body = "<div>Yes.</div><div><br></div><div>On Monday, Bo wrote:</div><blockquote>"
    body += "<div>Did he go?</div><blockquote>He packed.<br>He paid.</blockquote></blockquote>"
    text = "Yes.\n\nOn Monday, Bo wrote:\n\n> Did he go?\n\n>> He packed.\n>> He paid."
    assert text_of("a.eml", mail(body, subtype="html")) == HEADER + text


@pytest.mark.parametrize(
    "plain, html, expected",
    [
        ("Bo left.", "<b>Bo went.</b>", "Bo left."),
        ("See HTML", files.html(files.STORY[:1]), files.STORY[0]),
        (
            "Date Event 2024-03-04 Bo left.",
            files.html_table([["Date", "Event"], ["2024-03-04", "Bo left."]]),
            "2024-03-04: Bo left.",
        ),
    ],
)
def test_one_of_two_versions_is_read(plain, html, expected):
    message = mail(plain)
    message.add_alternative(html, subtype="html")
    assert text_of("a.eml", message) == HEADER + expected


def test_attachments_are_texts_of_their_own():
    inner, outer = mail("Eve wrote."), mail()
    inner.add_attachment(files.pdf([CAFE]), "application", "pdf")
    outer.add_related(b"\x89PNG", "image", "png", cid="<logo>")
    outer.add_attachment(b"PK", "application", "zip", filename="b.zip")
    outer.add_attachment(b"%PDF-1.4", "application", "pdf", filename="cut.pdf")
    outer.add_attachment("Łukasz left.", charset="cp1250", filename="../note.txt")
    outer.add_attachment(inner)
    with pytest.warns(UserWarning) as caught:
        docs = docs_of("a.mbox", files.mbox(outer))
    assert [(doc[-1:]._.citation, doc._.dct) for doc in docs] == [
        ("a.mbox, message 1, paragraph 1", files.SENT),
        ("a.mbox, message 1, attachment .._note.txt, line 1", None),
        ("a.mbox, message 1, attachment 4.eml, paragraph 1", files.SENT),
        ("a.mbox, message 1, attachment 4.eml, attachment 1.pdf, page 1", None),
    ]
    assert (docs[1].text, docs[3].text) == ("Łukasz left.\n", CAFE)
    first, second = (str(x.message) for x in caught)
    assert "b.zip: passed over" in first and "cut.pdf: it is damaged" in second


def test_a_mail_with_an_attachment_is_several_texts(cli):
    message = mail()
    docs_of("a.eml", message)
    assert cli("annotate a.eml --format timeline").out.startswith("Timeline")
    message.add_attachment("Ana came.", filename="b.txt")
    docs_of("a.eml", message)
    assert "== a.eml, attachment b.txt" in cli("annotate a.eml --format timeline").out
    assert "Name a folder" in cli("annotate a.eml -o a.html", status=1).err


def test_nesting_has_a_limit():
    message = mail()
    for _ in range(12):
        inner, message = message, mail()
        message.add_attachment(inner)
    with pytest.warns(UserWarning, match="nested over the limit of 10"):
        assert len(docs_of("a.eml", message)) == 11
    parts = (f"Content-Type: multipart/mixed; boundary={i}\n\n--{i}\n" for i in range(2000))
    with pytest.raises(FormatError, match="nested too deeply"):
        docs_of("a.eml", "".join(parts))


@pytest.mark.parametrize(
    "content",
    [
        "From: a\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIAG",
        "From: a\nContent-Type: multipart/encrypted; boundary=b\n\n--b\n\nVersion: 1\n--b--",
        mail("-----BEGIN PGP MESSAGE-----\n\nhQEMA"),
    ],
    ids=["S/MIME", "PGP/MIME", "PGP"],
)
def test_an_encrypted_mail_says_so(content):
    with pytest.raises(FormatError, match="a.eml: the mail is encrypted"):
        docs_of("a.eml", content)


def test_a_mailbox_is_cut_only_between_its_mails():
    body = "Bo left.\n\nFrom then on, Ana stayed."
    box = mailbox.mbox("a.mbox")
    for message in (mail(body), mail("-----BEGIN PGP MESSAGE-----"), mail(CAFE)):
        box.add(message)
    box.close()
    with pytest.warns(UserWarning, match="a.mbox, message 2: the mail is encrypted"):
        first, third = read(BLANK, "a.mbox")
    assert first.text == text_of("b.mbox", files.mbox(mail(body))) == HEADER + body
    assert citation(third, "roof") == "a.mbox, message 3, paragraph 1"


def test_a_mailbox_that_an_editor_saved_is_read():
    box = files.mbox(mail(CAFE, cte="8bit"), mail(CAFE, cte="8bit")).decode()
    for content in (box.replace("\n", "\r"), box.encode("utf-16"), box.encode("utf-8-sig")):
        assert [doc.text for doc in docs_of("a.mbox", content)] == [HEADER + CAFE] * 2


def test_outlooks_recipients_and_attachments_are_read():
    message = files.outlook(text_body=CAFE, cc=[("eve@example.com", "Núñez, Eve")])
    message.attach_bytes("Café.docx", saved(files.word(["Ana came."]).save))
    first, second = docs_of("a.msg", message.as_bytes())
    assert first._.dct == files.SENT and 'Cc: "Núñez, Eve" <eve@example.com>\n' in first.text
    assert citation(second, "came") == "a.msg, attachment Café.docx, paragraph 1"


def storage_of(message):
    with OleFileIO(BytesIO(message.as_bytes())) as ole:
        return Storage.from_ole(ole)


def with_properties(storage, change):
    streams = [
        replace(x, bytes_=change(x.bytes_)) if "properties" in x.name else x
        for x in storage.streams
    ]
    return replace(storage, streams=tuple(streams))


def test_an_outlook_mail_with_only_rtf_is_read():
    def keep_only_rtf(data):
        entries = [data[i : i + 16] for i in range(32, len(data), 16)]
        return data[:32] + b"".join(x for x in entries if x[2:4] not in (b"\0\x10", b"\x13\x10"))

    storage = storage_of(files.outlook(html_body=files.html([CAFE, "Bo left."])))
    message = to_mail(with_properties(storage, keep_only_rtf), "a.msg")
    assert text_of("a.eml", message) == f"{HEADER}{CAFE}\n\nBo left."


def test_a_mail_inside_an_outlook_mail_is_read():
    outer = files.outlook(text_body="See below.")
    outer.attach_bytes("Roof", b"x")
    inner = with_properties(storage_of(files.outlook(text_body=CAFE)), lambda x: x[:24] + x[32:])
    storage = storage_of(outer)
    (attachment,) = storage.iter_attachment_storages()
    attachment.storages = (replace(inner, path="__substg1.0_3701000D"),)
    _, enclosed = docs_of("a.eml", to_mail(storage, "a.msg"))
    assert (enclosed.text, enclosed._.dct) == (HEADER + CAFE, files.SENT)
