"""Our scores, beside those that anaforatools gives for the files that we write."""

import random

import anafora
import pytest
from anafora import evaluate

from spacy_discourse import formats
from spacy_discourse.annotations.record import Record
from spacy_discourse.formats.anafora_writer import to_anafora
from spacy_discourse.scoring.thyme import score_containers, score_doc_time

SIX = ["CONTAINS", "BEFORE", "OVERLAP", "BEGINS_ON", "ENDS_ON", "SIMULTANEOUS"]


def assert_parity(golds):
    choose, pairs = random.Random(0).choice, []
    for gold in golds:
        predicted = gold.model_copy(deep=True)
        for link in predicted.tlinks[::3]:
            link.relation = choose(SIX)
        for link in predicted.tlinks[1::4]:
            link.source, link.target = link.target, link.source
        pairs.append((gold, predicted))
    files = [
        [anafora.AnaforaData(anafora.ElementTree.fromstring(to_anafora(x))) for x in pair]
        for pair in pairs
    ]

    def official(view, kind):
        total = kind()
        for data in files:
            total.update(evaluate.score_data(*data, include=[view], scores_type=kind)[view])
        return pytest.approx([total.precision(), total.recall(), total.f1()])

    for closure, kind in ((True, evaluate.TemporalClosureScores), (False, evaluate.Scores)):
        for only in ([], ["CONTAINS"]):
            ours = score_containers(pairs, *only, closure=closure)
            assert list(ours.values()) == official(("TLINK", "Type", *only), kind)
    ours = list(score_doc_time(pairs).values())[:3]
    assert ours == official(("EVENT", "DocTimeRel"), evaluate.Scores)


def test_scores_equal_the_official_ones(note):
    assert_parity([note] * 4)


def test_scores_of_interval_links_between_events_and_of_doc_time(note):
    predicted = note.model_dump()
    predicted["events"] = predicted["events"][:2]
    predicted["tlinks"] = [
        {"source": "T3", "relation": "IS_INCLUDED", "target": "T2"},
        {"source": "T4", "relation": "AFTER", "target": "T3"},
        {"source": "T4", "relation": "INCLUDES", "target": "dct"},
        {"source": "T3", "relation": "BEFORE", "target": "dct"},
    ]
    pairs = [(note, Record(**predicted))]
    assert score_containers(pairs)["links_f"] == 0.5
    assert score_containers(pairs, "CONTAINS")["links_f"] == 1
    assert score_containers(pairs, between_events=True)["links_f"] == 0
    scores = score_doc_time(pairs)
    assert (scores["doc_time_acc"], scores["doc_time_r"]) == pytest.approx((1 / 2, 1 / 3))


def test_scores_equal_the_official_ones_on_e3c(assets):
    training = ["EN100017", "EN100022", "EN100024", "EN100029"]
    assert_parity([formats.read_e3c(assets / "e3c" / "layer1" / f"{x}.xml") for x in training])
