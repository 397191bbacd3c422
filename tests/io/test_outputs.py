"""Where results go."""

import json
import sys
from io import BufferedReader, BytesIO, TextIOWrapper
from pathlib import Path

import pytest

from spacy_discourse.formats import read_anafora, read_jsonl
from tests.helpers import HOUSE


def test_a_folder_gives_a_file_for_each_text(cli):
    Path("in/deep").mkdir(parents=True)
    Path("in/a.txt").write_text(HOUSE)
    Path("in/deep/a.txt").write_text("Bo left.")
    Path("in/b.jsonl").write_text('{"id": "../../escape", "text": "Bo came."}')
    cli("annotate in --format html -o pages")
    assert sorted(x.name for x in Path("pages").iterdir()) == ["a-2.html", "a.html", "escape.html"]
    assert "folder" in cli("annotate in --format html", status=1).err
    assert "is an input" in cli("annotate in/b.jsonl -o in/b.jsonl", status=1).err
    assert "is an input" in cli("annotate in -o in/b.jsonl", status=1).err
    cli("annotate in -o in/all.jsonl")
    assert len(read_jsonl("in/all.jsonl")) == 3
    assert "--format" in cli("annotate in -o all.xlsx", status=1).err


def test_a_redirected_stream_never_joins_the_output_to_an_input(cli, monkeypatch):
    content = '{"text": "Bo left.", "date": null}\n'
    Path("x.jsonl").write_text(content)
    with open("x.jsonl") as reading, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", reading)
        assert "is an input" in cli("annotate - --input-format jsonl -o x.jsonl", status=1).err
    with open("x.jsonl", "a") as appending, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", appending)
        assert "goes to the input" in cli("annotate x.jsonl --format jsonl", status=1).err
    assert Path("x.jsonl").read_text() == content


def test_a_program_that_pipes_the_output_to_us_reads_the_old_file(cli, monkeypatch):
    Path("x.txt").write_text("Bo left.")
    Path("x.txt").chmod(0o600)
    with open("x.txt") as old:
        monkeypatch.setattr(sys, "stdin", TextIOWrapper(BufferedReader(BytesIO(b"Bo left."))))
        cli("annotate - -o x.txt")
        assert old.read() == "Bo left." and "Timeline" in Path("x.txt").read_text()
    assert Path("x.txt").stat().st_mode & 0o777 == 0o600


@pytest.mark.filterwarnings("ignore:.*page of results")
@pytest.mark.parametrize("inputs", [".", "a.html"])
def test_a_page_of_results_neither_replaces_an_input_nor_becomes_one(cli, inputs):
    Path("a.html").write_text("<p>Bo left.")
    for _ in range(2):
        cli(f"annotate {inputs} --format html -o .")
        assert sorted(x.name for x in Path().iterdir()) == ["a-2.html", "a.html"]
    assert Path("a.html").read_text() == "<p>Bo left."


@pytest.mark.parametrize("start", ["", "\0", "%PDF-", "\ufeff", "\r\n"])
def test_anafora_reads_back_whatever_the_text_and_its_id_hold(cli, start):
    controls = "".join(map(chr, range(32)))
    text = f"{start} Bo left the mill on Friday. {controls} on 4\x0cMarch\x1f2024.\uffff"
    record = {"id": "𝔸" * 300 + "\x01", "text": text, "date": None}
    Path("in.jsonl").write_text(f"{json.dumps(record)}\n" * 2)
    cli("annotate in.jsonl --format anafora -o out")
    records = [read_anafora(folder) for folder in Path("out").iterdir()]
    assert [(x.text, x.text[slice(*x.events[0].offsets)]) for x in records] == [(text, "left")] * 2
