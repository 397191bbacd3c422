"""Bytes become text the same way for every reader."""

import gzip
import os

import pytest

from spacy_discourse import FormatError
from spacy_discourse.files import decode, numbered_lines, text_lines
from spacy_discourse.io.raw_texts import read_raw_texts
from spacy_discourse.knowledge.lines import content_lines

pytestmark = pytest.mark.filterwarnings("ignore:.*Windows-1252")

READERS = {
    "corpus": lambda path: next(numbered_lines(path))[1],
    "graph": lambda path: next(content_lines(path))[1],
    "document": lambda path: next(read_raw_texts([path]))[0],
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_short_texts_open_in_each_encoding(tmp_path, read):
    for text in ("é", "café", "It’s", "£5", "“a” – €"):
        saved = [text.encode(x) for x in ("utf-8", "utf-8-sig", "utf-16", "cp1252")]
        for data in (*saved, f"\ufeff{text}".encode("utf-16-be")):
            (tmp_path / "a.txt").write_bytes(data)
            assert read(tmp_path / "a.txt") == text


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
@pytest.mark.parametrize("data", [b"PK\3\4\0\0", b"%PDF-1.7\n", "Bo left".encode("utf-16-le")])
@pytest.mark.filterwarnings("ignore:.*read as PDF")
def test_a_binary_file_is_refused(tmp_path, read, data):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(FormatError, match="a.txt: (this is not plain text|it is damaged)"):
        read(tmp_path / "a.txt")


def test_windows_1252_may_first_show_late_in_a_file(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a b c\n" * 50_000 + b"caf\xe9\n\xa35\n"))
    with pytest.warns(UserWarning, match="a.gz is not all UTF-8") as caught:
        assert [line for _, line in content_lines(tmp_path / "a.gz")][-2:] == ["café", "£5"]
    assert len(caught) == 1


def test_a_cut_utf_16_file_is_refused():
    with pytest.raises(FormatError, match="a.txt: .*truncated"):
        decode("Bo".encode("utf-16")[:-1], "a.txt")


def test_a_line_comes_while_its_pipe_is_still_open():
    reading, writing = os.pipe()
    with open(reading, "rb") as source, open(writing, "wb", buffering=0) as sink:
        sink.write("café\r\n".encode())
        assert next(text_lines(source, "pipe")) == "café\r\n"
