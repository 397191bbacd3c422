import json
import pickle
import shutil

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_discourse
from spacy_discourse import Bridge, DiscourseError, MissingComponentError, merge_docs
from spacy_discourse.cli import loading
from spacy_discourse.commonsense import Index
from tests.helpers import HOUSE, span_of

FACTORY = "discourse_bridge_evidence"
ROOF = ("A roof is part of a house.",)


@pytest.fixture
def explain(nlp, facts):
    return nlp.create_pipe(FACTORY, config={"index": str(facts)})


def bridged(nlp, text, anaphor, antecedent):
    doc = nlp(text)
    doc._.bridges = [Bridge(span_of(doc, anaphor), span_of(doc, antecedent))]
    return doc


def test_a_bridge_gains_its_evidence_and_keeps_it(nlp, explain):
    before = nlp(HOUSE)._.bridges[0]
    doc = explain(nlp(HOUSE))
    (loaded,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    for bridge in merge_docs([doc, loaded])._.bridges:
        assert (bridge.evidence, bridge.kind) == (ROOF, before.kind)
        assert len(bridge.runners_up) == len(before.runners_up)
    assert before.evidence == ()


@pytest.mark.parametrize(
    ("text", "anaphor", "antecedent", "evidence"),
    [
        ("We passed some old houses. The roofs sagged.", "The roofs", "some old houses", ROOF),
        ("We saw a house. The chimney smoked.", "The chimney", "a house", ()),
        ("We took a bus. The roof leaked.", "The roof", "a bus", ()),
        ("We saw a house. Another house was near.", "Another house", "a house", ()),
        ("We saw it. The roof leaked.", "The roof", "it", ()),
    ],
)
def test_only_lines_about_both_ends_count(nlp, explain, text, anaphor, antecedent, evidence):
    assert explain(bridged(nlp, text, anaphor, antecedent))._.bridges[0].evidence == evidence


def test_the_page_shows_evidence_as_text_and_no_denials(nlp, tmp_path):
    Index.build(["A roof <b>covers</b> a house", "A roof is not a house"]).save(tmp_path)
    pipe = nlp.create_pipe(FACTORY, config={"index": str(tmp_path), "lines": 5, "threshold": 0})
    page = spacy_discourse.render(pipe(nlp(HOUSE)))
    assert "<q>A roof &lt;b&gt;covers&lt;/b&gt; a house</q>" in page
    assert "is not a house" not in page


def test_a_saved_pipeline_carries_its_index(nlp, facts, tmp_path):
    shutil.copytree(facts, tmp_path / "index")
    own = spacy.blank("en")
    own.add_pipe(FACTORY, config={"index": str(tmp_path / "index")})
    own.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "index")
    pipe = spacy.load(tmp_path / "pipeline").get_pipe(FACTORY)
    # As n_process sends it to a worker.
    for copy in (pipe, pickle.loads(pickle.dumps(pipe))):
        assert copy(nlp(HOUSE))._.bridges[0].evidence == ROOF
    Index.build(["Roofs cover houses."]).save(tmp_path / "other")
    overrides = {f"components.{FACTORY}.index": str(tmp_path / "other")}
    pipe = spacy.load(tmp_path / "pipeline", config=overrides).get_pipe(FACTORY)
    assert pipe(nlp(HOUSE))._.bridges[0].evidence == ("Roofs cover houses.",)


def test_what_it_lacks_is_named(nlp, explain):
    with pytest.raises(DiscourseError, match="needs an index"):
        nlp.create_pipe(FACTORY)
    with pytest.raises(MissingComponentError, match="bridging_resolver"):
        explain(nlp(HOUSE, disable=["bridging_resolver"]))


def test_annotate_writes_the_evidence(cli, nlp, facts, tmp_path):
    (tmp_path / "house.txt").write_text(HOUSE)
    try:
        record = json.loads(cli(f"annotate house.txt --evidence {facts} --format jsonl").out)
    finally:
        nlp.remove_pipe("given_evidence")
    assert record["bridges"][0]["evidence"] == list(ROOF)
    with pytest.raises(DiscourseError, match="finds none"):
        loading.add_evidence(spacy.blank("en"), str(facts))
