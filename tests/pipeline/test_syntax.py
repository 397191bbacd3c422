"""Syntax from the transformer's frozen layers, and noun chunks over either kind of parser."""

import pytest
import spacy

from spacy_discourse import MissingComponentError
from spacy_discourse.pipeline.transformer_syntax.labels import lemma_of
from tests.helpers import SYNTAX

TEXT = "The children were given two old geese. Ms Adair, who sold them, has since moved to Leeds."


def syntax(doc):
    return [(x.tag_, x.pos_, str(x.morph), x.lemma_, x.dep_, x.head.i) for x in doc]


def test_it_reads_passives_relative_clauses_and_irregular_words(nlp):
    doc = nlp(TEXT)
    assert [len(sentence) for sentence in doc.sents] == [8, 13]
    arcs = {(x.lemma_, x.dep_, x.head.lemma_) for x in doc}
    assert {("child", "nsubj:pass", "give"), ("who", "nsubj", "sell")} <= arcs
    assert {("Leeds", "obl", "move"), ("be", "aux:pass", "give")} <= arcs


def test_the_frozen_layers_run_once(nlp, monkeypatch):
    layers = nlp.get_pipe("tok2vec").model.layers[0]
    monkeypatch.setattr(layers, "_loaded", None)
    assert nlp(TEXT).has_annotation("DEP")
    assert layers._loaded is None


def test_sourced_into_a_pipeline_with_no_transformer_it_gives_the_same(nlp):
    alone = spacy.blank("en", vocab=nlp.vocab)
    for name in SYNTAX:
        alone.add_pipe(name, source=nlp)
    assert syntax(alone(TEXT)) == syntax(nlp(TEXT))


@pytest.mark.parametrize(
    ("name", "attribute"),
    [("tagger", "TAG"), ("morphologizer", "POS"), ("parser", "DEP"), ("lemmatizer", "LEMMA")],
)
def test_each_pipe_sets_its_own_part(nlp, name, attribute):
    others = set(nlp.pipe_names) - {"transformer", "tok2vec", name}
    doc = nlp(TEXT, disable=others)
    assert [x for x in ("TAG", "POS", "DEP", "LEMMA") if doc.has_annotation(x)] == [attribute]


def test_a_pipe_without_its_head_names_it(nlp):
    with pytest.raises(MissingComponentError, match="tagger needs .* 'tok2vec'"):
        nlp(TEXT, disable=["tok2vec"])


def test_the_pipes_list_their_labels(nlp):
    assert {"ROOT", "obj", "acl:relcl"} <= set(nlp.pipe_labels["parser"])
    assert "VBD" in nlp.pipe_labels["tagger"]
    assert "Number=Sing|POS=NOUN" in nlp.pipe_labels["morphologizer"]


def test_a_second_run_changes_nothing(nlp):
    doc = nlp(TEXT * 40)
    first = syntax(doc)
    assert syntax(nlp(doc)) == first


def test_an_opening_date_stays_in_its_sentence(nlp):
    doc = nlp("Claim\n5 September 2022\n\nOn 10 January 2022 Anna Whitby signed a contract.")
    assert doc[-1].sent.text == "On 10 January 2022 Anna Whitby signed a contract."


def test_irregular_verbs_get_their_lemmas(nlp):
    doc = nlp("She bought a boat, fought a storm and sank.")
    assert [x.lemma_ for x in doc if x.pos_ == "VERB"] == ["buy", "fight", "sink"]


def test_an_edit_that_does_not_fit_is_passed_over():
    assert lemma_of("Sold", ["lower\ties\ty", "lower\told\tell"]) == "sell"
    assert lemma_of("Sold", ["lower\ties\ty"]) == "Sold"


@pytest.mark.parametrize("name", ["en_discourse", "en_discourse_sm"])
def test_noun_chunks_hold_objects_and_whole_names(load, name):
    doc = load(name)("Tom Reed sold his sister's old house to a neighbour.")
    chunks = ["Tom Reed", "his sister's old house", "a neighbour"]
    assert [chunk.text for chunk in doc.noun_chunks] == chunks
    assert [chunk.text for chunk in doc[2:].noun_chunks] == chunks[1:]
