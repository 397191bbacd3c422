"""The labels that a language model made, and the order that their positions imply."""

import json

import pytest

from spacy_discourse import FormatError
from spacy_discourse.formats import Record
from spacy_discourse.training.model_labels import read_model_labels, text_checksum
from spacy_discourse.training.positions import interval_relation, parse_position, start_order

STAY = "Ana stayed, slept and ate, but never called."


@pytest.mark.parametrize(
    "a, b, relation, starts",
    [
        ("1", "2.5", "BEFORE", "BEFORE"),
        ("3-5", "5-7", "BEFORE", "BEFORE"),
        ("5", "5", "SIMULTANEOUS", "VAGUE"),
        ("3-7", "3-7", "SIMULTANEOUS", "VAGUE"),
        ("5", "5-7", "IS_INCLUDED", "VAGUE"),
        ("7", "5-7", "IS_INCLUDED", "AFTER"),
        ("2-6", "2..6", "INCLUDES", "BEFORE"),
        ("2..6", "6", "BEFORE", "BEFORE"),
        ("2..6", "2", "AFTER", "AFTER"),
        ("2..6", "4", "VAGUE", "VAGUE"),
        ("2..6", "2..6", "VAGUE", "VAGUE"),
        ("1..3-5..9", "1..3-5..9", "VAGUE", "VAGUE"),
        ("1..3-5..9", "4", "INCLUDES", "BEFORE"),
        ("3-5..9", "6", "VAGUE", "BEFORE"),
        ("3-7", "5-9", "VAGUE", "BEFORE"),
    ],
)
def test_positions_give_only_the_order_that_must_hold(a, b, relation, starts):
    a, b = parse_position(a), parse_position(b)
    assert (interval_relation(a, b), start_order(a, b)) == (relation, starts)


def write_labels(folder, **changes):
    marks = {"stayed": "1-4..8", "slept": "2", "ate": "6", "called": "!"}
    events = [[STAY.index(word), STAY.index(word) + len(word), x] for word, x in marks.items()]
    line = {"version": 1, "id": "stay", "checksum": text_checksum(STAY), "now": "9"}
    path = folder / "labels.jsonl"
    path.write_text(json.dumps(line | {"events": events} | changes))
    return path


def test_model_labels_become_links_on_the_public_text(tmp_path):
    path = write_labels(tmp_path)
    (record,) = read_model_labels(path, {"stay": Record(text=STAY)})
    words = {x.id: STAY[x.start : x.end] for x in record.events} | {"dct": "now"}
    assert {(words[x.source], x.relation, words[x.target], x.scheme) for x in record.tlinks} == {
        ("stayed", "INCLUDES", "slept", "interval"),
        ("stayed", "BEFORE", "ate", "matres"),
        ("slept", "BEFORE", "ate", "interval"),
        *((word, "BEFORE", "now", "interval") for word in ("stayed", "slept", "ate")),
    }
    assert [(x.actual, x.negated) for x in record.events[2:]] == [(True, False), (False, True)]
    assert not list(read_model_labels(path, {}))


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"checksum": "0"}, "made for another text of stay"),
        ({"now": "soon"}, "'soon' is not a position"),
        ({"now": "7-3"}, "runs backwards"),
        ({"events": [[0, 999, "1"]]}, "not a span of the text"),
        ({"mentions": [[0, 3]], "bridges": [[1, 0]]}, "no mention has that id"),
        ({"version": 2}, "version"),
    ],
)
def test_bad_model_labels_name_their_line(tmp_path, change, cause):
    with pytest.raises(FormatError, match=f"labels.jsonl, line 1: .*{cause}"):
        list(read_model_labels(write_labels(tmp_path, **change), {"stay": Record(text=STAY)}))
