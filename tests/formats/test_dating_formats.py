"""The readers of corpora that say when events happened."""

import json

import pytest

from spacy_discourse.annotations.record import EventRecord, LinkRecord, Record, TimexRecord
from spacy_discourse.errors import FormatError
from spacy_discourse.formats.corpora import corpus_paths, read_corpus
from spacy_discourse.formats.dated_texts import read_dated_texts, read_dated_windows, text_checksum
from spacy_discourse.formats.event_dates import add_timeml_dates
from spacy_discourse.formats.eventtime import add_eventtime
from spacy_discourse.formats.newsreader import read_timelines
from spacy_discourse.formats.qa_tempeval import read_qa_tempeval
from spacy_discourse.formats.storyline import read_storyline
from spacy_discourse.formats.tdg import read_tdg
from spacy_discourse.formats.timeset import read_timeset


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def words(record, extent):
    return extent if extent in ("dct", None) else record.text[extent.start : extent.end]


def days(when):
    return when and (when.start and when.start[:10], when.end and when.end[:10])


def values(record, field="date"):
    dates = {words(record, x): getattr(x, field) for x in record.event_dates}
    return {word: date and date.value for word, date in dates.items()}


def places(record):
    return {words(record, x): (x.relation, words(record, x.time)) for x in record.event_dates}


def cat(sentences, rest=""):
    tokens = [(i, word) for i, sentence in enumerate(sentences) for word in sentence.split()]
    elements = (f'<token t_id="{n}" sentence="{i}">{x}</token>' for n, (i, x) in enumerate(tokens))
    return f"<Document>{''.join(elements)}{rest}</Document>"


def markable(tag, name, tokens, attributes=""):
    anchors = "".join(f'<token_anchor t_id="{x}"/>' for x in tokens)
    return f'<{tag} m_id="{name}" {attributes}>{anchors}</{tag}>'


TDG = """\
filename:<doc id="7" url="x" title="&quot;Fair&quot; opens"><paragraph:1_2>:SNT_LIST
October 29 , 2012
It opened -LRB- late -RRB- on Saturday .
Crowds came .
EDGE_LIST
0_0_3\tTimex\t-1_-1_-1\tDepend-on
1_6_6\tTimex\t0_0_3\tDepend-on
2_1_1\tEvent\t1_1_1\tafter
1_1_1\tEvent\t1_6_6\tincluded
2_1_1\tEvent\t0_0_3\tbefore
"""


@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_tdg_places_each_event_by_its_time(write, space):
    (record,) = read_tdg(write("dev.txt", TDG.replace("It opened", f"It{space}opened")))
    text = '"Fair" opens\n\nOctober 29, 2012\n\nIt opened (late) on Saturday.\n\nCrowds came.'
    assert (record.id, record.text, record.dct) == ("tdg-7", text, "2012-10-29")
    assert places(record) == {"opened": ("within", "Saturday"), "came": ("before", "dct")}
    assert record.events is None


def test_storyline_turns_links_from_times_into_dates(write):
    sentences = ["http : / / a . com", "May 3 , 2013", "He fled Thursday night , hid and lied ."]
    markables = [
        markable("TIME_DATE", "dct", range(7, 11), 'DCT="TRUE" value="2010-05-3"'),
        # In UTC it was Friday.
        markable("TIME_OF_THE_DAY", "night", [13, 14], 'value="2010-05-03T02:00Z"'),
        markable("TIME_DATE", "unnamed", [], 'value="2013-04-XX"'),
        *(markable("ACTION_OCCURRENCE", x, [i]) for x, i in (("a", 12), ("b", 16), ("c", 18))),
    ]
    links = [("dct", "AFTER", "a"), ("night", "CONTAINS", "a"), ("dct", "AFTER", "c")]
    links.append(("unnamed", "BEGUN_ON", "b"))
    relations = "".join(
        f'<TLINK relType="{x}"><source m_id="{a}"/><target m_id="{b}"/></TLINK>'
        for a, x, b in links
    )
    rest = f"<Markables>{''.join(markables)}</Markables><Relations>{relations}</Relations>"
    record = read_storyline(write("1_1.xml.xml", cat([*sentences, "Go .", "Do .", "So ."], rest)))
    assert record.text == "May 3, 2013\n\nHe fled Thursday night, hid and lied. Go. Do."
    assert record.dct == "2013-05-03"
    assert values(record) == {"fled": "2013-05-02", "hid": "2013-04", "lied": None}
    assert values(record, "began")["hid"] == "2013-04"
    assert places(record)["lied"] == ("before", "dct")


def test_timelines_date_the_mentions_that_they_name(write, tmp_path):
    sentences = ["Firm sold", "June 9 , 2008", "It took the wraps off , and will step down ."]
    write("texts/12-Firm.xml", cat(sentences))
    rows = ["Firm", "1\t2008-XX-XX\t12-0-sold\t12-2-took_off", "0\tXXXX-XX-XX\t12-2-step_down"]
    write("timelines/firm.txt", "\n".join([*rows, "2\t2009\t21-2-left"]))
    with pytest.warns(UserWarning, match="line 4: skipped 'left'"):
        (record,) = read_timelines(tmp_path / "texts", tmp_path / "timelines")
    assert record.dct == "2008-06-09"
    assert values(record) == {"sold": "2008", "took": "2008", "step down": None}


def test_timeset_keeps_the_notes_that_it_can_read(write):
    write("a.txt", "Title\nFriday, April 7, 2023\nHe left in May, ran, hid.")
    lines = [
        "T1\tevent 31 35\tleft",
        "T2\tevent 44 47\tran",
        "T3\tevent 49 52\thid",
        "T4\ttimex 39 42\tMay",
        "E1\tevent:T1 TIMEX:T4",
        "E2\tevent:T2",
        "E3\tevent:T3",
        "#1\tAnnotatorNotes T4\t2022-05-xx",
        "#2\tAnnotatorNotes E2\tTIMEX: none. unspecified point in time",
        "#3\tAnnotatorNotes E3\tTIMEX: none. duration the week prior",
    ]
    record = read_timeset(write("a.ann", "\n".join(lines)))
    assert (record.dct, values(record)) == ("2023-04-07", {"left": "2022-05", "ran": None})


STORY = "Title\nApril 7, 2023\nHe left in May."


def timeset_labels(start):
    return (
        f"T1\tevent {start} {start + 4}\tleft\nE1\tevent:T1\n#1\tAnnotatorNotes\xa0E1\t2022-05-xx"
    )


@pytest.mark.parametrize(
    "text, start",
    [
        (STORY.replace("\n", "\r\n"), 23),
        (STORY.replace("\n", "\r\n"), 25),
        (STORY.replace("\n", "\r"), 23),
        (f"\ufeff{STORY}", 24),
    ],
)
def test_timeset_offsets_fit_however_the_text_was_saved(write, tmp_path, text, start):
    (tmp_path / "a.txt").write_bytes(text.encode())
    record = read_timeset(write("a.ann", timeset_labels(start)))
    assert (record.text, values(record)) == (STORY.replace("\n", "\n\n"), {"left": "2022-05"})


def test_timeset_refuses_a_text_that_has_changed(write):
    write("a.txt", f"New {STORY}")
    with pytest.raises(FormatError, match=r"line 2: a.txt has no 'left'"):
        read_timeset(write("a.ann", timeset_labels(23)))


def test_timelines_need_no_title_and_no_lower_case_suffix(write, tmp_path):
    write("texts/12.XML", cat(["Firm sold", "June 9 , 2008"]))
    with pytest.raises(FormatError, match=r"holds no \.txt file"):
        read_timelines(tmp_path / "texts", tmp_path / "texts")
    write("timelines/FIRM.TXT", "1\t2008\t12-0-sold")
    (record,) = read_timelines(tmp_path / "texts", tmp_path / "timelines")
    assert values(record) == {"sold": "2008"}


@pytest.mark.parametrize(
    "kind, ids", [("tdg", ["tdg-7"]), ("timeset", ["timeset-a"]), (None, ["1_1"])]
)
def test_a_folder_of_a_dating_corpus_can_be_converted(write, tmp_path, kind, ids):
    write("tdg/dev.txt", TDG)
    write("timeset/a.txt", STORY)
    write("timeset/a.ann", timeset_labels(23))
    write("None/1_1.xml.xml", cat(["He fled ."]))
    write("None/README.txt", "Not a corpus.")
    files = corpus_paths(tmp_path / str(kind), kind)
    assert [record.id for file in files for record in read_corpus(file, kind)] == ids


@pytest.fixture
def news():
    events = [EventRecord(id=f"e{i}", start=2 * i, end=2 * i + 1) for i in range(4)]
    timex = TimexRecord(id="t1", start=8, end=12, value="1997")
    return Record(
        id="n", text="a b c d 1997", dct="1998-01-08T10:00", events=events, timexes=[timex]
    )


def test_eventtime_keeps_its_days_as_given(news, write):
    labels = [
        "1998-01-08",
        "after1997-12-01before1998-01-07",
        "beginPoint=before1998-01-08endPoint=after1998-01-08",
        "n/a",
    ]
    rows = [f"n\t0\t0\tevent\te{i}\t1\ttime\t{label}" for i, label in enumerate(labels)]
    add_eventtime([news], write("times.tab", "\n".join(rows)))
    day, between, lasting = news.event_dates
    assert (day.date.start, day.date.end) == ("1998-01-08T00:00:00", "1998-01-08T23:59:59")
    assert days(between.date) == ("1997-12-01", "1998-01-07")
    assert days(lasting.date) == days(lasting.began) == (None, "1998-01-08")
    assert days(lasting.ended) == ("1998-01-08", None)


def test_eventtime_reads_quoted_cells(news, write):
    cells = ["n", 0, 0, "event", "e0", 1, "time", "1998-01-08"]
    add_eventtime([news], write("times.tab", "\t".join(f'"{x}"' for x in cells)))
    assert values(news) == {"a": "1998-01-08"}


def test_timeml_links_give_dates_in_either_direction(news):
    links = ["e0 BEFORE dct", "t1 INCLUDES e0", "e1 IS_INCLUDED dct", "t1 ENDS e2", "e3 AFTER e0"]
    news.tlinks = [
        LinkRecord(source=a, relation=x, target=b, scheme="timeml")
        for a, x, b in map(str.split, links)
    ]
    add_timeml_dates(news)
    assert values(news) == {"a": "1997", "b": "1998-01-08", "c": None}
    assert values(news, "ended")["c"] == "1997"


def test_questions_name_instances_and_the_time_of_writing(write, tmp_path):
    write(
        "texts/a.tml",
        '<TimeML><TIMEX3 tid="t0" functionInDocument="CREATION_TIME" value="1998-02-19"/>'
        '<TEXT>He <EVENT eid="e1">left</EVENT></TEXT>'
        '<MAKEINSTANCE eventID="e1" eiid="ei9"/></TimeML>',
    )
    rows = write(
        "q.txt", "1|a.tml|IS\xa0ei9 BEFORE t0|Has he?|Yes|\n2|a.tml|IS ei9 AFTER t0|Will he?|is"
    )
    with pytest.warns(UserWarning, match="line 2: skipped"):
        (record,) = read_qa_tempeval(rows, tmp_path / "texts")
    (question,) = record.questions
    assert (words(record, question.source), question.target) == ("left", "dct")


@pytest.mark.parametrize(
    "label, date, ended",
    [
        ("*2024-Q1", ("2024-01-01", "2024-03-31"), None),
        ("1990..1995-02", ("1990-01-01", "1990-12-31"), ("1995-02-01", "1995-02-28")),
        ("..1995", None, ("1995-01-01", "1995-12-31")),
        ("2024-05-03~2024-06", ("2024-05-03", "2024-06-30"), None),
        ("<1990", (None, "1990-12-31"), None),
        (">192", ("1920-01-01", None), None),
        ("*!-", None, None),
    ],
)
def test_a_label_means_the_same_in_a_text_and_beside_one(write, label, date, ended):
    (record,) = read_dated_texts(write("a.txt", f"version 1\n=== bio-1 -\nA\n\n{{war|{label}}}.\n"))
    (event,) = record.event_dates
    assert (record.text, record.dct, words(record, event)) == ("A\n\nwar.", None, "war")
    assert (days(event.date), days(event.ended), event.key) == (date, ended, "*" in label)
    assert record.events[0].actual is (False if "!" in label else None)
    source = Record(text="No. A\n\nwar. More.", dct="2024-01-01")
    line = {"version": 1, "id": "s", "checksum": text_checksum(source.text), "window": [4, 11]}
    path = write("a.jsonl", json.dumps(line | {"dates": [[7, 10, label]]}))
    ((_, window),) = read_dated_windows(path, {"s": source})
    assert (window.text, window.dct, window.event_dates) == (record.text, source.dct, [event])
    with pytest.raises(FormatError, match="made for another text"):
        read_dated_windows(path, {"s": Record(text="Changed")})


@pytest.mark.parametrize(
    "read, text, cause",
    [
        (read_dated_texts, "=== a-1 -", "line 1: expected 'version 1'"),
        (read_dated_texts, "version 1\n=== a-1", "line 2: a header holds"),
        (read_dated_texts, "version 1\n=== a-1 -\n{war|2023-02-30}", "line 3: .* is not a date"),
        (read_dated_texts, "version 1\n=== a-1 -\n{war|1995~1990}", "line 3: 1995 is later"),
        (read_dated_texts, "version 1\n=== a-1 -\n{war}", "line 3: a brace"),
        (read_tdg, "Some text", "line 1: expected a filename"),
        (read_tdg, TDG.replace("1_1_1\tEvent", "1_1_9\tEvent"), "line 9: .* no tokens 1 to 9"),
        (read_tdg, TDG.replace("29 , 2012", "29"), "line 2: expected a full date"),
        (read_tdg, TDG.replace("October 29 , 2012", "01/02/2012"), "line 2: expected a full date"),
        (read_tdg, "", "is empty"),
        (lambda path: add_eventtime([], path), "\n", "is empty"),
        (lambda path: read_qa_tempeval(path, "."), "", "is empty"),
        (read_storyline, "<Document/>", "no <token>"),
        (read_storyline, cat(["A"], f"<Markables>{markable('X', 1, [5])}</Markables>"), "id '5'"),
        (lambda path: read_qa_tempeval(path, "."), "1|a.tml|yes", "line 1: expected number"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(write, read, text, cause):
    with pytest.raises(FormatError, match=f"bad.txt.*{cause}"):
        read(write("bad.txt", text))
