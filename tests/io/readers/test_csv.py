"""Tables of texts."""

from pathlib import Path

import pytest

from spacy_discourse.formats import (
    read_jsonl,
)
from tests.io.helpers import TABLE, rows_of


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.replace("\n", "\r\n").encode("cp1252"),
        ("sep=;\n" + TABLE.replace(",", ";")).encode(),
        TABLE.replace(",", "\t").encode(),
        ("Text,,\n,,\n" + TABLE.replace("\nmill", "\n,,\n\nmill")).encode(),
        TABLE.replace("id,text,date", '"ID", "Text" ,Date').encode(),
        TABLE.replace(",", ", ").encode(),
        TABLE.replace("2024-03-22", "22/03/2024").encode(),
        TABLE.replace("2024-03-22", '"Fri, 22 Mar 2024"').encode(),
        TABLE.replace("2024-03-22", "3/22/24 0:00").encode(),
    ],
)
@pytest.mark.filterwarnings("ignore:.*Windows-1252")
def test_a_table_as_people_save_it_gives_the_same_result(cli, content):
    Path("clean.csv").write_text(TABLE)
    Path("saved.csv").write_bytes(content)
    expected = rows_of(cli("annotate clean.csv --format jsonl").out)
    assert expected[0] == ("2024-03-21", "The river flooded the café")
    assert rows_of(cli("annotate saved.csv --format jsonl").out) == expected


@pytest.mark.parametrize(
    "content, message",
    [
        ("body\nBo left.", "no header has a column 'text'"),
        ("text\nBo left, and Ana came.", "line 2: 2 cells under 1 headings"),
        ('text\n"Bo left.\nAna came.\n', "line 2: bad quoting"),
        ("text,date\nBo left.,45373", "line 2: '45373' is not a full date"),
        ("\0text", "not plain text"),
        ("text\n", "holds no record"),
        ("text,date\nBo left.,24-03-04", "could start with its year"),
    ],
)
def test_a_bad_table_names_its_cause(cli, content, message):
    Path("bad.csv").write_text(content)
    Path("out.csv").write_text("earlier results")
    assert message in cli("annotate bad.csv -o out.csv", status=1).err
    assert Path("out.csv").read_text() == "earlier results"


def test_quotes_in_an_unquoted_tsv_swallow_no_row(cli):
    texts = ['"Stop," he said.', '"Go on', "Bo left.", 'She is 5 ft 2"']
    Path("a.tsv").write_text("id\ttext\n" + "".join(f"{i}\t{x}\n" for i, x in enumerate(texts)))
    cli("annotate a.tsv -o out.jsonl")
    assert [record.text for record in read_jsonl("out.jsonl")] == texts
