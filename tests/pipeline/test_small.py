"""The small pipeline, and how it reads batches and long documents."""

import pytest

from spacy_discourse.formats import read_jsonl
from tests.helpers import HOUSE, SAMPLE, summary

TEXTS = [record.text for record in read_jsonl(SAMPLE / "stories.jsonl")]


@pytest.fixture(scope="module")
def small(load):
    return load("en_discourse_sm")


def test_the_small_pipeline_has_the_same_api(nlp, small):
    assert sorted(small.pipe_names) == sorted(nlp.pipe_names)
    doc = small(HOUSE)
    assert [row.clause for row in doc._.timeline][:2] == ["she sold her flat", "Ana bought a house"]
    assert [(x.anaphor.text, x.antecedent.text) for x in doc._.bridges] == [("The roof", "a house")]


def test_no_result_depends_on_its_batch(small):
    texts = [*TEXTS[:20], "", " ".join(TEXTS[:12]), "Go."]
    alone = [summary(small(text)) for text in texts]
    assert [summary(doc) for doc in small.pipe(texts, batch_size=3)] == alone


def test_a_long_doc_is_read_in_stretches_as_it_would_be_whole(small, monkeypatch):
    text = " ".join(TEXTS[:6])
    whole = summary(small(text))
    monkeypatch.setattr("spacy_discourse.pipeline.parser._STRETCH", 70)
    monkeypatch.setattr("spacy_discourse.models.head._WORDS_AT_ONCE", 70)
    monkeypatch.setattr("spacy_discourse.temporal.conflicts._BLOCK", 20)
    monkeypatch.setattr("spacy_discourse.temporal.packing._FEW_ROWS", 0)
    assert summary(small(text)) == whole
