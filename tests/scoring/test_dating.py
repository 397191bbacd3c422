"""Scoring events' dates, EventTime's labels and questions about order."""

import re
from pathlib import Path

import pytest

from spacy_discourse.annotations.layers import scored_record
from spacy_discourse.annotations.record import (
    EventDateRecord,
    EventRecord,
    Extent,
    LinkRecord,
    QuestionRecord,
    Record,
)
from spacy_discourse.formats import write_jsonl
from spacy_discourse.formats.event_dates import when_between, when_of
from spacy_discourse.scoring.dating import judge_event_dates, score_event_dates
from spacy_discourse.scoring.eventtime import score_eventtime, with_row_dates
from spacy_discourse.scoring.questions import answer_questions, score_questions
from tests.helpers import annotate

TODAY = "2024-03-05"
DAY, BEFORE, AFTER = when_of(TODAY), when_between(None, TODAY), when_between(TODAY, None)
YEAR, LATER = when_of("2020"), when_of("2024-06-01")


def record(*dates):
    """An event a word. A date is a value, None, or an event's fields."""
    fields = [x if isinstance(x, dict) else {"date": when_of(x)} for x in dates]
    events = [EventDateRecord(start=3 * i, end=3 * i + 2, **x) for i, x in enumerate(fields)]
    return Record(text="ab " * 9, dct=TODAY, event_dates=events)


def scored(value, score):
    return {"date": when_of(value).model_copy(update={"score": score})}


@pytest.mark.parametrize(
    "theirs, ours, outcome",
    [
        ("2020", ["2020-06-01"], "right"),
        ("2020-06-01", ["2020-06-01TNI"], "right"),
        ("2020-06-01", ["2020"], "vague"),
        ("2020-06", ["2020-W27"], "vague"),
        ("2020", [None], "vague"),
        ("2020", [{"date": BEFORE}], "vague"),
        ("2020", [{"date": AFTER}], "wrong"),
        ("2020-06-01", ["2020-06-02"], "wrong"),
        ("2020", [], "missed"),
    ],
)
def test_each_dated_event_has_one_outcome(theirs, ours, outcome):
    scores = score_event_dates([(record(theirs), record(*ours))])
    assert {key for key, x in scores.items() if x} == {
        f"dating_{outcome}_r",
        f"other_day_{outcome}_r",
    }


def test_events_are_counted_apart_by_what_the_gold_says_of_them():
    placed = {"time": "dct", "relation": "before"}
    gold = record(TODAY, "2020", None, None, {"date": BEFORE}, placed)
    dates = [scored(TODAY, 0.95), scored(TODAY, 0.5), scored("2020-01", 0.9), scored("2020", 0.2)]
    pairs = [(gold, record(*dates, scored(TODAY, 1), scored(TODAY, 1)))]
    scores = score_event_dates(pairs)
    assert (scores["dating_right_r"], scores["other_day_wrong_r"]) == (0.5, 1)
    assert (scores["undated_r"], scores["confident_r"]) == (0.5, 1)
    assert judge_event_dates(pairs) == [(0.95, True), (0.5, False)]
    assert judge_event_dates(pairs, with_undated=True)[2:] == [(0.9, False), (0.2, False)]


@pytest.mark.parametrize(
    "theirs, ours, doc_time, is_right",
    [
        ({"date": DAY}, {"date": when_of(f"{TODAY}T09:30")}, None, True),
        ({"date": DAY}, {"began": DAY, "ended": DAY}, None, True),
        ({"date": when_between("2020-01-01", "2020-12-31")}, {"date": YEAR}, None, True),
        ({"date": YEAR}, {"date": when_of("2020-06-01")}, None, False),
        ({"date": BEFORE}, {}, "BEFORE", True),
        ({"date": BEFORE}, {}, None, False),
        ({"began": BEFORE, "ended": BEFORE}, {}, "BEFORE", False),
        ({"began": BEFORE, "ended": AFTER}, {}, "INCLUDES", True),
        ({"began": YEAR, "ended": AFTER}, {"began": YEAR}, "INCLUDES", True),
        ({"began": when_between(None, "2020"), "ended": YEAR}, {"ended": YEAR}, "BEFORE", True),
        ({"began": LATER, "ended": when_between("2024-06-01", None)}, {"began": LATER}, None, True),
    ],
)
def test_eventtime_needs_the_exact_label(theirs, ours, doc_time, is_right):
    predicted = record(ours)
    predicted.events = [EventRecord(id="e", start=0, end=2)]
    predicted.tlinks = [LinkRecord(source="e", relation=doc_time, target="dct")] if doc_time else []
    assert score_eventtime([(record(theirs), predicted)])["eventtime_r"] == is_right


def test_eventtime_is_answered_with_what_the_rows_say(nlp):
    doc = annotate(nlp, "She resigned this year. They might appeal.", TODAY)
    unlinked = scored_record(doc).model_copy(update={"tlinks": []})
    rows = {row.event.start_char: row for row in doc._.timeline.including()}
    resigned, appeal = sorted(with_row_dates(unlinked, doc).event_dates, key=lambda x: x.start)
    assert unlinked.event_dates[0].date.end[:10] == "2024-12-31"
    assert (resigned.date.start[:10], resigned.date.end[:10]) == ("2024-01-01", TODAY)
    assert rows[appeal.start].date is None
    assert appeal.date.start == rows[appeal.start].earliest.isoformat()


TEXT = "She graduated in 1990. She retired in 2015."


def extent(word):
    return Extent(start=TEXT.index(word), end=TEXT.index(word) + len(word))


def question(source, relation, target, answer):
    target = target if target == "dct" else extent(target)
    return QuestionRecord(source=extent(source), relation=relation, target=target, answer=answer)


QUESTIONS = [
    question("graduated", "BEFORE", "retired", "yes"),
    question("graduated", "AFTER", "2015", "no"),
    question("retired", "BEFORE", "dct", "yes"),
    question("retired", "BEFORE", "graduated", "yes"),
    question("She", "BEFORE", "retired", "yes"),
]


def test_questions_are_answered_from_the_timeline(nlp):
    gold, doc = Record(text=TEXT, questions=QUESTIONS), nlp.make_doc(TEXT)
    doc._.dct = TODAY
    answers = answer_questions(nlp(doc), gold)
    assert [x.answer for x in answers.questions] == ["yes", "no", "yes", "no", "unknown"]
    assert list(score_questions([(gold, answers)]).values()) == [0.6, 0.2, 0.2]


def test_evaluate_opens_with_dates_and_scores_the_files_that_are_named(cli):
    dates = [EventDateRecord(**dict(extent("graduated")), date=when_of("1990"))]
    placed = [EventDateRecord(**dict(extent("graduated")), time="dct", relation="before")]
    files = {
        "train/a": {},
        "dev/a": {"events": [EventRecord(id="e", **dict(extent("retired")))]},
        "dating/dev/eventtime": {"event_dates": dates},
        "dating/dev/qa-tempeval": {"questions": QUESTIONS},
        "dating/dev/tdg": {"event_dates": placed},
    }
    for name, layers in files.items():
        Path("c", name).parent.mkdir(parents=True, exist_ok=True)
        write_jsonl(f"c/{name}.jsonl", [Record(id=name, text=TEXT, dct=TODAY, **layers)])
    report = cli("evaluate en_discourse c --split dev").out
    titles = re.findall(r"^## (\w+)", report, re.MULTILINE)
    assert titles[:3] == ["EventTime", "QA", "a"] and "Consistency (all 1 documents" in report
    assert "| Dated events: right (1 of 1) | 100.0 |  |  | 0.0 |" in report
    assert "EventTime accuracy, gold events (1 of 1)" in report
    assert "Questions: right (3 of 5)" in report
    report = cli("evaluate en_discourse c --split dev --only 'qa-*'").out
    assert re.findall(r"^## (\w+)", report, re.MULTILINE) == ["QA"]
    assert "No corpus is named 'x'" in cli("evaluate en_discourse c --split dev --only x", 1).err
