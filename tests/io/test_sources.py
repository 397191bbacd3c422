"""Users' files, as `annotate` reads them."""

import json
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
