"""The examples in the docs. Those that install, train or start Ray have tests of their own."""

import re
import shutil

import pytest

from spacy_discourse.formats import read_jsonl
from tests.helpers import ROOT, SAMPLE

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize("page", [x for x in PAGES if blocks(x, "python")], ids=lambda x: x.name)
def test_the_python_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLE, tmp_path / "assets" / "sample")
    code = "\n".join(blocks(page, "python"))
    exec(code, {})
    assert capsys.readouterr().out or "assert" in code


def test_the_commands_run(cli, tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "assets" / "sample")
    shutil.copytree(ROOT / "tests" / "data", tmp_path / "tests" / "data")
    scripts = "".join(script for page in PAGES for script in blocks(page, "sh"))
    lines = re.findall(
        r"-m spacy_discourse ((?:annotate|commonsense|convert|evaluate) .*)", scripts
    )
    printed = "".join(cli(line).out for line in lines)
    (shown,) = blocks(ROOT / "README.md", "text")
    assert all(line.split("  ")[-1] in printed for line in shown.splitlines())
    assert "Event F1" in printed
    assert '"2024-03-02"' in (tmp_path / "rows.csv").read_text()


def test_the_jsonl_example_reads(tmp_path):
    (example,) = blocks(ROOT / "docs" / "formats.md", "json")
    (tmp_path / "note.jsonl").write_text(example.replace("\n", ""))
    (record,) = read_jsonl(tmp_path / "note.jsonl")
    assert [record.text[x.start : x.end] for x in record.nodes] == ["came", "waved", "Friday"]
