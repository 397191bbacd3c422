import pytest

from spacy_discourse.scoring.coreference import score_clusters


def test_the_worked_example_of_the_reference_scorer():
    """Pradhan et al. 2014, section 4."""
    scores = score_clusters([(["abc", "defg"], ["ab", "cd", "fghi"])])
    expected = {"muc_r": 0.4, "muc_p": 0.4, "b_cubed_r": 35 / 84, "b_cubed_p": 0.5}
    expected |= {"ceaf_e_r": 0.65, "ceaf_e_p": 1.3 / 3, "conll_f": (0.4 + 5 / 11 + 0.52) / 3}
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


def test_singletons_count_only_when_asked():
    documents = [(["ab", "c"], ["ab", "d"])]
    assert score_clusters(documents, singletons=False)["conll_f"] == 1
    assert score_clusters(documents)["ceaf_e_f"] == 0.5


def test_documents_are_pooled_and_share_no_mentions():
    scores = score_clusters([(["abc"], ["abc"]), (["ab"], [])])
    assert (scores["muc_p"], scores["muc_r"]) == pytest.approx((1, 2 / 3))


def test_nothing_to_score():
    assert score_clusters([([], [])])["conll_f"] is None
