"""Corrections, as the next run applies them."""

import json
from pathlib import Path

import pytest

from spacy_discourse import FormatError
from spacy_discourse.display.entries import CORRECTIONS_FORMAT, digest_of
from spacy_discourse.io.chronology.corrections import read_corrections
from tests.rows import REPORT

COLLAPSE = {
    "source": "report.txt",
    "sentence": "The roof collapsed on 12 March 2024.",
    "word": "collapsed",
}
OPTIONS = "case --all --corrections fixes.json"


def save(*corrections):
    Path("fixes.json").write_text(json.dumps(CORRECTIONS_FORMAT | {"corrections": corrections}))


def dates(rows, word):
    return [(row["date"], row["basis"]) for row in rows if word in row["event"]]


def test_a_pinned_date_moves_its_row_and_no_other(table, case):
    before = [row for row in table("case --all") if "collapsed" not in row["event"]]
    save(COLLAPSE | {"date": "2030-01-02 14:40", "event": "The roof fell in"})
    *others, last = table(OPTIONS)
    assert others == before
    assert dates([last], "The roof fell in") == [("2030-01-02 14:40", "pinned")]


def test_a_correction_holds_for_documents_that_are_added(table, case):
    save(COLLAPSE | {"date": "2024-03-10"})
    Path("case/news.txt").write_text("News. The roof collapsed on 12 March 2024.")
    (row,) = (row for row in table(OPTIONS) if "collapsed" in row["event"])
    assert (row["date"], row["conflicts"]) == ("2024-03-10", "")
    assert "news.txt" in row["source"] and "report.txt" in row["source"]


def test_a_correction_follows_its_sentence_through_edits_and_moves(table, case, nlp):
    start, digest = REPORT.index("collapsed"), digest_of(nlp.make_doc(REPORT))
    save(COLLAPSE | {"date": "2024-03-10 to 2024-03-12", "start": start, "digest": digest})
    expected = [("2024-03-10 to 2024-03-12 (2 days)", "pinned")]
    Path("case/report.txt").rename("case/renamed.txt")
    assert dates(table(OPTIONS), "collapsed") == expected
    Path("case/renamed.txt").unlink()
    Path("case/post/report.txt").write_text("Draft two.\n\n" + REPORT.replace("roof ", "roof\r\n"))
    assert dates(table(OPTIONS), "collapsed") == expected


def test_a_corrected_row_is_always_listed_and_a_hidden_one_never(table, case):
    save(COLLAPSE | {"event": "The roof fell in"})
    rows = table("case -n 1 --corrections fixes.json")
    assert [row["event"] for row in rows] == ["The roof fell in"]
    save(COLLAPSE | {"hidden": True})
    assert dates(table(OPTIONS), "collapsed") == []


def test_a_key_events_repeats_go_with_it(table, case):
    """The storm and its flooding are one key event."""
    before = table("case")
    flood = {"source": "post/mail.txt", "sentence": "A storm flooded", "word": "flooded"}
    save(flood | {"hidden": True})
    others = [row for row in before if "storm" not in row["event"]]
    assert table("case --corrections fixes.json") == others != before
    save(flood | {"date": "2024-03-20"})
    assert dates(table("case --corrections fixes.json"), "storm") == [("2024-03-20", "pinned")]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"source": "gone.txt"}, "not among the inputs"),
        ({"sentence": "The roof collapsed on Friday."}, "no longer has those words"),
        ({"word": "The"}, "finds no event there"),
        ({"sentence": REPORT, "word": "ed"}, "several places"),
    ],
)
def test_one_that_no_longer_fits_is_warned_of_and_kept(table, case, change, cause):
    save(COLLAPSE | change | {"date": "1999-09-09"})
    with pytest.warns(UserWarning, match=f"was not applied, as .*{cause}"):
        rows = table(f"{OPTIONS} -o page.html")
    assert dates(rows, "collapsed") == [("2024-03-12", "stated")]
    assert "1999-09-09" in Path("page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n"format": ', "line 2: bad JSON"),
        ("[]", "not a file of corrections"),
        (CORRECTIONS_FORMAT | {"version": 2}, "version 2"),
        (CORRECTIONS_FORMAT, "no list"),
        *(
            (CORRECTIONS_FORMAT | {"corrections": [COLLAPSE, COLLAPSE | x]}, f"correction 2: {y}")
            for x, y in [
                ({"date": "03/04/2024"}, "date: '03/04/2024' is not a date"),
                ({"date": "2024-02-30"}, "date: "),
                ({"date": "12"}, "date: "),
                ({"date": "2025 to 2024"}, "date: .* in that order"),
                ({"hide": True}, "hide: "),
            ]
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_fault(content, message):
    Path("fixes.json").write_text(content if isinstance(content, str) else json.dumps(content))
    with pytest.raises(FormatError, match=f"fixes.json.*{message}"):
        read_corrections(Path("fixes.json"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_notepad_saved_is_read(encoding):
    content = CORRECTIONS_FORMAT | {"corrections": [COLLAPSE | {"event": "Le toit s’écroula"}]}
    Path("fixes.json").write_text(json.dumps(content, ensure_ascii=False), encoding)
    assert read_corrections(Path("fixes.json"))[0].event == "Le toit s’écroula"
