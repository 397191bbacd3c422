"""Users' files, as `annotate` reads them."""

import json
import sys
from pathlib import Path

import pytest

from spacy_discourse.formats import (
    read_jsonl,
)
from tests.io.helpers import rows_of


def test_offsets_refer_to_the_users_own_text(cli):
    text = "\r\n“Ana” bought a\r\nhouse on 5\r\nMarch 1998.\r\n"
    Path("note.txt").write_bytes(text.encode())
    cli("annotate note.txt -o out.jsonl")
    (record,) = read_jsonl("out.jsonl")
    assert record.text == text
    assert [text[x.start : x.end] for x in record.nodes] == ["bought", "5\r\nMarch 1998"]
    assert record.timeline[0].when == record.timexes[0].value == "1998-03-05"


def test_bad_records_are_reported_and_the_rest_goes_on(cli):
    lines = [
        '{"body": "Bo left yesterday.", "sent": "2024-03-22", "id": 7}',
        '{"body": "Bo',
        '{"text": "Bo left."}',
        '{"body": null, "sent": null}',
        '{"body": "Bo left.", "sent": "01/02/2024"}',
        '{"body": "Bo left.", "sent": "30 Feb 2024"}',
        '{"body": "Bo \\ud800", "sent": null}',
        json.dumps({"body": "x" * 1_000_001, "sent": None}),
        '{"body": "Ana came yesterday.", "sent": null}',
    ]
    Path("mail.jsonl").write_text("\n".join(lines))
    options = "--text-field body --date-field sent --dct 2000-01-01 --format jsonl"
    result = cli(f"annotate mail.jsonl missing.txt {options}", status=1)
    assert rows_of(result.out) == [("2024-03-21", "Bo left"), ("1999-12-31", "Ana came")]
    causes = ["bad JSON", "no field 'body'", "null", "--day-first", "no such", "surrogate", "limit"]
    for number, (line, cause) in enumerate(zip(result.err.splitlines(), causes, strict=False), 2):
        assert f"mail.jsonl, line {number}: " in line and cause in line
    assert "missing.txt: No such file" in result.err


@pytest.mark.filterwarnings("ignore:.*Windows-1252")
def test_a_stray_byte_spoils_nothing_else(cli):
    lines = [b'{"text": "caf\xc3\xa9 \x93a\x94"}', b'{"text": "\0"}', b'{"text": "Bo left."}']
    Path("a.jsonl").write_bytes(b"\n".join(lines))
    assert "line 2" in cli("annotate a.jsonl -o out.jsonl", status=1).err
    assert [record.text for record in read_jsonl("out.jsonl")] == ["café “a”", "Bo left."]


def test_no_message_passes_on_the_escapes_in_a_files_name(cli):
    for suffix, content in (
        (".png", b""),
        (".txt", b"caf\xe9"),
        (".pdf", b""),
        (".csv", b"text\na"),
    ):
        Path(f"\x1b[2J\x9b{suffix}").write_bytes(content)
    with pytest.warns(UserWarning) as caught:
        result = cli("annotate .", status=1)
    messages = [str(x.message) for x in caught if x.category is UserWarning]
    assert [x.startswith("?[2J?.") for x in messages] == [True] * 3
    assert "Error: ?[2J?.pdf" in result.err and "\x1b" not in result.out


def test_a_missing_extra_stops_only_its_own_files(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "spacy_discourse.io.readers.parquet", raising=False)
    Path("a.parquet").write_bytes(b"")
    Path("b.txt").write_text("Bo left.")
    result = cli("annotate .", status=1)
    assert '".[parquet]"' in result.err and "Bo left" in result.out
