import pytest

from spacy_discourse.formats import Record, read_timeml
from spacy_discourse.scoring.awareness import score_awareness
from spacy_discourse.scoring.bridging import score_bridges
from spacy_discourse.scoring.relations import score_tlinks
from spacy_discourse.scoring.spans import score_events


def spans(names):
    return [{"id": x, "start": "abcde".index(x), "end": "abcde".index(x) + 1} for x in names]


def ordered(scheme, *links, events="abcd"):
    rows = [dict(zip(("source", "relation", "target"), x.split(), strict=True)) for x in links]
    return Record(text="abcde", events=spans(events), tlinks=[r | {"scheme": scheme} for r in rows])


def test_spans_are_exact_and_a_missing_layer_is_not_scored():
    gold, predicted = ordered("matres", events="abc"), ordered("interval", events="ad")
    scores = score_events([(gold, predicted), (Record(text="abcde"), predicted)])
    assert (scores["events_p"], scores["events_r"]) == (1 / 2, 1 / 3)
    assert scores["timexes_f"] is None


def test_pairs_that_were_never_proposed_are_misses_and_vague_is_no_relation():
    gold = ordered("matres", "a BEFORE b", "b BEFORE c", "a AFTER c", "c VAGUE d", "a VAGUE d")
    predicted = ordered("interval", "b IS_INCLUDED a", "b AFTER c", "c BEFORE d", "b BEFORE d")
    scores = score_tlinks([(gold, predicted)])
    assert (scores["tlinks_p"], scores["tlinks_r"]) == (1 / 3, 1 / 3)
    assert scores["tlinks_acc"] == 2 / 5


def test_awareness_credits_what_closure_implies():
    gold = ordered("timeml", "a BEFORE b", "b BEFORE c")
    scores = score_awareness([(gold, ordered("interval", "c AFTER a", "a BEFORE b"))])
    assert (scores["awareness_p"], scores["awareness_r"]) == (1.0, 0.5)


def test_any_mention_of_the_right_entity_is_a_right_antecedent():
    mentions = [m | {"entity": e} for m, e in zip(spans("abcde"), "11234", strict=True)]

    def bridged(*pairs):
        bridges = [{"anaphor": x, "antecedent": y} for x, y in pairs]
        return Record(text="abcde", mentions=mentions, bridges=bridges)

    scores = score_bridges([(bridged("da", "ec"), bridged("db", "ea", "ca"))])
    assert (scores["anaphors_p"], scores["anaphors_r"]) == (2 / 3, 1.0)
    assert (scores["bridges_p"], scores["bridges_r"]) == (1 / 3, 1 / 2)


@pytest.mark.parametrize("system, official", [("platinum-sp-ilp", 67.24), ("platinum-codl", 40.26)])
def test_awareness_matches_the_official_scorer(assets, system, official):
    """On the outputs of Ning, Feng and Roth (2017)."""
    outputs = sorted((assets.parent / "reference" / system).glob("*.tml"))
    if not outputs:
        pytest.skip("the reference outputs are not here")
    platinum = assets / "tempeval3" / "Evaluation" / "te3-platinum"
    pairs = [(read_timeml(platinum / path.name), read_timeml(path)) for path in outputs]
    assert 100 * score_awareness(pairs)["awareness_f"] == pytest.approx(official, abs=0.5)
