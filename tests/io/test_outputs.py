"""Where results go."""

from pathlib import Path

from spacy_discourse.formats import read_jsonl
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
