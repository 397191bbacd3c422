"""The commands, in this process so that the pipeline loads once."""

import csv
import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_discourse.annotations.gold import to_record
from spacy_discourse.formats import read_jsonl, read_timeml, write_timeml
from tests.helpers import DATA, HOUSE, SAMPLE, annotate

FLOOD = "The river flooded the café yesterday; nobody’s cellar stayed dry."
TABLE = f'id,text,date\nflood,"{FLOOD}",2024-03-22\nmill,The mill closed in 1987.,2024-03-25\n'


def rows_of(output):
    records = map(json.loads, output.splitlines())
    return [(row["when"], row["clause"]) for record in records for row in record["timeline"]]


def test_the_table_ends_with_the_timeline(cli):
    Path("note.txt").write_text(HOUSE + " Ana \x1b[2J will call tomorrow.")
    result = cli("annotate note.txt --dct 2024-03-25")
    assert "t1 Friday    DATE  2024-03-22" in result.out
    assert "Ana bought a house" in result.out.split("Timeline")[1]
    assert "1 planned not shown" in result.out and "\x1b" not in result.out
    result = cli("annotate note.txt --dct 2024-03-25 --format timeline --include planned")
    assert result.out.startswith("Timeline") and "(planned)" in result.out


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


def test_day_first_applies_to_fields_and_text(cli):
    Path("a.csv").write_text("text,dct\nBo left yesterday. Ana came on 03/04/2020.,02/01/2024")
    rows = rows_of(cli("annotate a.csv --day-first --format jsonl").out)
    assert rows == [("2020-04-03", "Ana came"), ("2024-01-01", "Bo left")]


def test_csv_cells_never_become_formulas(cli):
    Path("a.jsonl").write_text(json.dumps({"id": "=1+1", "text": "@Bo sold the car in 1990."}))
    cli("annotate a.jsonl -o out.csv")
    (row,) = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert (row["source"], row["clause"][:4], row["when"]) == ("'=1+1", "'@Bo", "1990")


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


def test_quotes_in_an_unquoted_tsv_swallow_no_row(cli):
    texts = ['"Stop," he said.', '"Go on', "Bo left.", 'She is 5 ft 2"']
    Path("a.tsv").write_text("id\ttext\n" + "".join(f"{i}\t{x}\n" for i, x in enumerate(texts)))
    cli("annotate a.tsv -o out.jsonl")
    assert [record.text for record in read_jsonl("out.jsonl")] == texts


@pytest.mark.filterwarnings("ignore:.*Windows-1252")
def test_a_stray_byte_spoils_nothing_else(cli):
    lines = [b'{"text": "caf\xc3\xa9 \x93a\x94"}', b'{"text": "\0"}', b'{"text": "Bo left."}']
    Path("a.jsonl").write_bytes(b"\n".join(lines))
    assert "line 2" in cli("annotate a.jsonl -o out.jsonl", status=1).err
    assert [record.text for record in read_jsonl("out.jsonl")] == ["café “a”", "Bo left."]


def test_a_docbin_holds_every_text_with_its_id(cli):
    Path("a.csv").write_text(TABLE)
    cli("annotate a.csv -o docs.spacy")
    docs = list(DocBin().from_disk("docs.spacy").get_docs(spacy.blank("en").vocab))
    assert [(doc.user_data["id"], doc._.timeline[0].when) for doc in docs] == [
        ("flood", "2024-03-21"),
        ("mill", "1987"),
    ]


@pytest.mark.parametrize("dct", [None, "2024-03-25", "2024-03-25T09:30:00+01:00"])
def test_timeml_reads_back_to_the_same_annotations(nlp, tmp_path, dct):
    text = f"\r\n<b>{HOUSE}</b> & \x0c]]> Bo did not call yesterday, but wants to go. "
    record = to_record(annotate(nlp, text, dct))
    write_timeml(tmp_path / "a.tml", record)
    ignored = {"events": {"__all__": {"instances"}}, "timexes": {"__all__": {"earliest", "latest"}}}
    ignored |= dict.fromkeys(("id", "mentions", "bridges"), True)
    back = read_timeml(tmp_path / "a.tml")
    assert len(record.tlinks) > 8 and not all(event.actual for event in record.events)
    assert back.model_dump(exclude=ignored) == record.model_dump(exclude=ignored)


def test_convert_and_evaluate(cli):
    Path("links.txt").write_text("house\tmoved\thope\t2\t1\tBEFORE\n")
    cli(f"convert {DATA} --matres links.txt -o corpus.jsonl")
    assert [record.id for record in read_jsonl("corpus.jsonl")] == ["bus", "bus", "house"]
    report = cli("evaluate en_discourse corpus.jsonl").out
    assert all(name in report for name in ("MATRES F1", "value F1", "Mention F1"))


def test_evaluate_scores_only_what_a_pipeline_has(cli, nlp):
    Path("few.jsonl").write_text((SAMPLE / "stories.jsonl").read_text().splitlines()[0])
    with nlp.select_pipes(disable=["temporal_linker", "bridging_resolver"]):
        report = cli("evaluate en_discourse few.jsonl").out
    assert "Event F1" in report and "Link F1" not in report and "Anaphor" not in report


def test_a_text_that_two_corpora_label_counts_once_for_consistency(cli, tmp_path):
    first, second = (SAMPLE / "stories.jsonl").read_text().splitlines(keepends=True)[:2]
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets" / "a.jsonl").write_text(first)
    (tmp_path / "sets" / "b.jsonl").write_text(first + second)
    assert "Consistency (all 2 documents" in cli("evaluate en_discourse sets").out
