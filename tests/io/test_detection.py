"""Nothing is silently read as the wrong type."""

import gzip
import sys
import zipfile
from pathlib import Path

import pytest

from spacy_discourse import FormatError
from tests.io import files
from tests.io.files import docs_of, saved, text_of
from tests.io.helpers import rows_of

LEFT = "Bo left yesterday."


def archive(*names):
    def save(file):
        with zipfile.ZipFile(file, "w") as zipped:
            for name in names:
                zipped.writestr(name, "<a/>")

    return saved(save)


def compound_file(stream):
    """Outlook's container is also that of old and of encrypted Office files."""
    data = files.outlook(text_body="").as_bytes()
    old, new = ("__properties_version1.0\0", f"{stream}\0")
    old, new = (x.encode("utf-16-le").ljust(64, b"\0") + bytes([2 * len(x)]) for x in (old, new))
    return data.replace(old, new)


@pytest.mark.parametrize(
    "name, content, title",
    [
        ("a.txt", lambda: files.pdf([LEFT]), "PDF"),
        ("a.txt", lambda: files.mail(LEFT), "mail"),
        ("a.msg", lambda: files.mail(LEFT), "mail"),
        ("a.txt", lambda: files.mbox(files.mail(LEFT)), "mbox"),
        ("a.doc", lambda: f"<!DOCTYPE html><p>{LEFT}", "HTML"),
        ("a.xlsx", lambda: saved(files.word([LEFT]).save), "Word"),
        ("a.eml", lambda: files.outlook(text_body=LEFT).as_bytes(), "Outlook"),
    ],
)
def test_content_wins_over_a_wrong_suffix(name, content, title):
    with pytest.warns(UserWarning, match=f"{name}: read as {title}"):
        assert text_of(name, content()).removeprefix(files.HEADER) == LEFT


def test_a_pasted_mail_and_a_named_format_are_read_as_they_stand():
    assert text_of("a.txt", files.HEADER + LEFT) == files.HEADER + LEFT
    assert text_of("a.md", "*Bo* left.", input_format="text") == "*Bo* left."


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.rtf", lambda: b"{\\rtf1 Bo left.}", "it is RTF"),
        ("a.pdf", lambda: b"\xff\xd8\xff\xe0", "it is a picture"),
        ("a.csv", lambda: gzip.compress(b"text"), "it is an archive"),
        ("a.docx", lambda: archive("a.txt"), "it is an archive"),
        ("a.odt", lambda: archive("content.xml"), "it is an OpenDocument"),
        ("a.docx", lambda: compound_file("EncryptedPackage"), "it is encrypted"),
        ("a.doc", lambda: compound_file("WordDocument"), "it is an old Word file"),
        ("a.docx", lambda: saved(files.word([LEFT]).save)[:5000], "it is damaged"),
        ("a.xlsx", lambda: b"", "it is damaged"),
        ("a.msg", lambda: files.outlook(text_body=LEFT).as_bytes()[:900], "it is damaged"),
        ("a.pdf", lambda: LEFT, "it is damaged, or is not a PDF"),
        ("a.eml", lambda: LEFT, "it does not start with a mail's header"),
    ],
)
def test_what_cannot_be_read_is_named(name, content, message):
    with pytest.raises(FormatError, match=f"{name}: {message}"):
        docs_of(name, content())


@pytest.mark.parametrize("path", ["a.txt", "-"])
@pytest.mark.parametrize(
    "content",
    [
        f"Export\n\nbody\tsent\n{LEFT}\t2024-03-22\n".encode("utf-16"),
        f"sent,body\n2024-03-22,{LEFT}\n".encode(),
        b'{"body": "Bo left yesterday.", "sent": "2024-03-22"}\n',
    ],
)
def test_named_fields_make_a_table_of_a_txt_file_or_standard_input(cli, monkeypatch, path, content):
    Path("a.txt").write_bytes(content)
    with open("a.txt") as file:
        monkeypatch.setattr(sys, "stdin", file)
        result = cli(f"annotate {path} --text-field body --date-field sent --format jsonl")
    assert rows_of(result.out) == [("2024-03-21", "Bo left")]


def test_options_that_do_not_apply_and_tables_read_as_text_get_a_warning():
    with pytest.warns(UserWarning, match="a.txt: read as one plain text, as no .* 'body'"):
        assert text_of("a.txt", LEFT, text_field="body") == LEFT
    with pytest.warns(UserWarning, match="--input-format csv"):
        docs_of("a.txt", f"id\ttext\n1\t{LEFT}")
