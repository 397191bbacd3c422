"""The command's inputs, its choice of rows, and its cache."""

import shutil
from pathlib import Path

import pytest
from pyarrow import parquet
from spacy.tokens import DocBin

from spacy_discourse.cli import loading
from spacy_discourse.io.chronology.cache import FOLDER, annotator_digest
from tests.helpers import SAMPLE
from tests.rows import REPORT


def facts(rows):
    return [(row["date"], row["event"], row["sentence"]) for row in rows]


def cached(folder):
    return sorted(Path(folder, FOLDER, "v1").iterdir())


def test_the_sample_gives_one_chronology_of_all_its_formats(table):
    shutil.copytree(SAMPLE / "case", "case", ignore=shutil.ignore_patterns(".*"))
    rows = table("case")
    names = {x.partition(",")[0] for row in rows for x in row["source"].split("; ")}
    assert names == {"report.docx", "mail.eml", "news.html", "site-log.txt"}
    (hearing,) = (row for row in rows if "will hold" in row["event"])
    assert (hearing["date"], hearing["status"]) == ("2024-05-14", "planned")
    assert hearing["event"].endswith("(planned)")
    (erected,) = (row for row in rows if "erected" in row["event"])
    assert erected["conflicts"] == "2024-02-05 (report.docx) or 2024-02-09 (mail.eml)"
    (removed,) = (row for row in rows if "removed" in row["event"])
    assert removed["status"] == "alleged" and "Nowak" in removed["claimed_by"]
    assert len(table("case -n 3")) == 3 < len(rows) < len(table("case --all"))
    about = table("case --about Marsh --all")
    assert 0 < len(about) < len(rows) and any("inspected" in row["event"] for row in about)


def test_with_no_output_it_prints_a_table(cli, case):
    Path("case/\x1b[2J.txt").write_text("Di won a prize in 1990.")
    printed = cli("chronology case --all --sentences").out
    assert printed.startswith("Chronology: ") and "\x1b" not in printed
    line = next(line for line in printed.splitlines() if "flooded" in line and ">" not in line)
    assert line.startswith("2024-03-14") and line.split()[-2:] == ["stated", "post/mail.txt"]
    assert "> A storm flooded the cellar on 14 March 2024." in printed


def test_only_new_and_changed_documents_are_annotated(table, case, monkeypatch):
    first = table("case --all")
    assert "2 documents, 2 newly annotated" in table.said
    Path("case/report.txt").rename("case/renamed.txt")
    with monkeypatch.context() as patch:
        patch.setattr(loading, "load_pipeline", None)
        again = table("case --all")
    assert facts(again) == facts(first) and again[0]["source"] == "renamed.txt"
    Path("case/renamed.txt").write_text(REPORT.replace("2021", "2019"))
    assert table("case --all")[0]["date"] == "2019-05-03"
    assert "2 documents, 1 newly annotated" in table.said and len(cached(case)) == 2
    for option in ("--day-first", "--dct 2024-05-01"):
        table(f"case {option}")
        assert "2 newly annotated" in table.said


def test_a_half_written_cache_costs_only_time(table, case):
    first = table("case")
    entry = cached(case)[0]
    entry.write_bytes(entry.read_bytes()[:-50])
    entry.with_name("tmpdraft").write_bytes(b"half")
    assert table("case") == first
    assert "1 newly annotated" in table.said and len(cached(case)) == 2


def test_the_cache_can_be_elsewhere_or_nowhere(table, case):
    table("case --no-cache")
    table("case --cache elsewhere")
    assert not (case / FOLDER).exists() and len(cached("elsewhere")) == 2
    (case / FOLDER).touch()
    with pytest.warns(UserWarning, match="Cannot keep a cache"):
        assert table("case")


def test_other_weights_do_not_use_the_cache():
    Path("mine").mkdir()
    Path("mine/config.cfg").touch()
    digests = []
    for weights in (b"1", b"2", b"1"):
        Path("mine/model").write_bytes(weights)
        digests.append(annotator_digest("mine", None, []))
    assert digests[0] == digests[2] != digests[1]


def test_its_own_files_are_never_read_or_mistaken_for_documents(cli, table, case):
    suffixes = ("html", "docx", "xlsx", "csv", "jsonl", "txt")
    for _ in range(2):
        said = cli("chronology case" + "".join(f" -o case/out.{x}" for x in suffixes)).err
        assert said.startswith("2 documents")
    Path("case/fixes.json").write_text('{"version": 1, "format": "spacy-discourse corrections"}')
    for inputs in ("case", " ".join(map(str, case.glob("[!.]*")))):
        with pytest.warns(UserWarning, match="passed over") as warned:
            table(inputs)
        assert table.said.startswith("2 documents") and len(warned) == len(suffixes) + 1
    assert "is an input" in cli("chronology case -o case/report.txt", status=1).err
    assert Path("case/report.txt").read_text() == REPORT


def test_an_unreadable_file_is_named_and_loses_nothing_else(cli, table, case):
    first = table("case")
    for name in ("a.pdf", "a.spacy"):
        Path("case", name).write_bytes(b"%PDF-1.4 cut short")
    assert table("case missing.txt -o page.html", status=1) == first
    assert all(f"{name}: " in table.said for name in ("a.pdf", "a.spacy", "missing.txt"))
    assert "3 inputs could not be read" in Path("page.html").read_text("utf-8")
    assert "No document could be read" in cli("chronology case/a.pdf -o b.csv", status=1).err
    assert not Path("b.csv").exists()


def test_an_output_that_cannot_be_written_does_not_lose_the_others(table, case):
    Path("file").touch()
    assert table("case -o file/a.xlsx", status=1) and "a.xlsx: " in table.said


@pytest.mark.parametrize(
    ("options", "message"),
    [("-o a.pdf", "names no format"), ("-o case", "is a folder"), ("--all -n 2", "not both")],
)
def test_bad_options_are_refused_before_any_work(cli, case, options, message):
    assert message in cli(f"chronology case {options}", status=1).err
    assert not (case / FOLDER).exists()


@pytest.mark.parametrize("name", ["docs.spacy", "docs.parquet"])
def test_the_output_of_annotate_needs_no_pipeline(cli, table, case, name, monkeypatch):
    first = table("case")
    cli(f"annotate case -o {name}")
    monkeypatch.setattr(loading, "load_pipeline", None)
    rows = table(name)
    assert facts(rows) == facts(first) and rows[0]["source"].endswith("report.txt")


def test_parquet_with_no_docs_is_annotated_and_a_docbin_with_no_events_is_named(cli, table, nlp):
    Path("a.txt").write_text(REPORT)
    cli("annotate a.txt -o a.parquet")
    parquet.write_table(parquet.read_table("a.parquet").drop_columns("docbin"), "old.parquet")
    DocBin(docs=[nlp.make_doc(REPORT)]).to_disk("bare.spacy")
    assert table("old.parquet bare.spacy --all", status=1)[0]["date"] == "2021-05-03"
    assert "bare.spacy: its Docs have no events" in table.said
