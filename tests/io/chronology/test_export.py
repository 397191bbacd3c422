"""The files that people hand in, read back."""

import csv
import json
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import docx
import openpyxl
import pytest

from spacy_discourse import DiscourseError, export, to_dataframe
from spacy_discourse.display.entries import Chronology, entries_of
from spacy_discourse.display.text import render_chronology
from tests.rows import case_rows, dated

CONFLICT = "2024-03-12 (report.txt) or 2024-03-14 (mail.txt)"
HOSTILE = '=HYPERLINK("x") <w:p>&amp;\x00\x1b\uffff é 😀'


@pytest.fixture(scope="module")
def rows(nlp):
    return case_rows(nlp)


def read_back(rows, suffix):
    """A dict for each row."""
    export(rows, path := Path(f"out.{suffix}"))
    if suffix == "jsonl":
        return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    if suffix == "csv":
        assert path.read_bytes().startswith(b"\xef\xbb\xbf")
        header, *lines = csv.reader(path.read_text("utf-8-sig").splitlines())
    elif suffix == "xlsx":
        header, *lines = openpyxl.load_workbook(path).active.values
    else:
        header, *lines = ([x.text for x in row.cells] for row in docx.Document(path).tables[0].rows)
    return [dict(zip(map(str.lower, header), line, strict=True)) for line in lines]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "docx", "jsonl", "DataFrame"])
def test_each_has_the_five_columns_with_claims_and_conflicts(rows, suffix):
    is_frame = suffix == "DataFrame"
    found = to_dataframe(rows).to_dict("records") if is_frame else read_back(rows, suffix)
    assert [found[0][name] for name in ("date", "event", "basis", "source", "sentence")] == [
        *("2021-05-03", rows[0].summary, "stated", "report.txt"),
        "Ana Reyes bought the mill on 3 May 2021.",
    ]
    assert found[1]["event"].endswith(" (alleged by Cy Park)")
    assert found[2]["source"] == "report.txt; mail.txt"
    if suffix == "docx":
        assert found[2]["date"] == f"2024-03-12\nConflict: {CONFLICT}"
    else:
        assert (found[1]["status"], found[1]["claimed_by"]) == ("alleged", "Cy Park")
        assert found[2]["conflicts"] == CONFLICT
        assert str(found[3]["end"]).replace("T", " ") == "2024-03-25 23:59:59"


def test_users_text_stays_text(rows):
    hostile = [replace(rows[0], summary=HOSTILE), replace(rows[0], summary="#N/A")]
    shown = HOSTILE.translate(dict.fromkeys((0, 0x1B, 0xFFFF), "\ufffd"))
    events = {x: read_back(hostile, x)[0]["event"] for x in ("csv", "xlsx", "docx", "jsonl")}
    assert events == {"csv": f"'{shown}", "xlsx": shown, "docx": shown, "jsonl": HOSTILE}
    assert {cell.data_type for cell in openpyxl.load_workbook("out.xlsx").active["B"]} == {"s"}


def test_old_dates_and_long_cells_fit(rows):
    old = [replace(rows[0], date=dated("1066-10-14"), summary="x" * 40_000), rows[0]]
    first, second = read_back(old, "xlsx")
    assert (first["start"], second["start"]) == ("1066-10-14 00:00:00", datetime(2021, 5, 3))
    assert len(first["event"]) < 32_767
    assert to_dataframe(old)["start"].dt.year.tolist() == [1066, 2021]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "docx", "jsonl"])
def test_no_rows_give_an_empty_table(suffix):
    assert read_back([], suffix) == []


def test_a_terminal_gets_wrapped_cells_with_claims_and_conflicts(rows):
    chronology = Chronology(entries_of(rows))
    assert max(map(len, render_chronology(chronology, width=80).splitlines())) <= 80
    printed = render_chronology(chronology)
    assert "(alleged by Cy Park)" in printed and f"! Conflict: {CONFLICT}" in printed


def test_a_suffix_must_name_a_format(rows):
    with pytest.raises(DiscourseError, match=r"\.docx"):
        export(rows, "out.doc")
