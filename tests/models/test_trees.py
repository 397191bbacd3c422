import numpy
import pytest

from spacy_discourse.lang.sentences import LONGEST_SENTENCE
from spacy_discourse.models.trees import best_tree, piece_starts


def ancestors(heads, word):
    path = [word]
    while heads[path[-1]] not in path:
        path.append(heads[path[-1]])
    return path


@pytest.mark.parametrize("size", [1, 2, 3, 8, 40])
def test_any_scores_give_a_tree_with_one_root(size):
    random = numpy.random.default_rng(size)
    for _ in range(30):
        heads = best_tree(random.normal(size=(size, size)))
        (root,) = numpy.flatnonzero(heads == numpy.arange(size))
        assert {ancestors(heads, word)[-1] for word in range(size)} == {root}


def test_a_cycle_is_opened_where_that_costs_least():
    scores = numpy.log([[0.9, 0.05, 0.05], [0.1, 0.01, 0.89], [0.4, 0.59, 0.01]])
    assert best_tree(scores).tolist() == [0, 2, 0]


def test_what_was_set_overrules_the_scores():
    logits, fixed = numpy.array([-5.0, 5, -5, 5, -5]), numpy.array([0, -1, 1, 0, 0])
    assert piece_starts(logits, fixed) == [0, 2, 3]


def test_an_endless_sentence_is_cut_at_its_likeliest_ends():
    logits = numpy.full(2 * LONGEST_SENTENCE, -9.0)
    logits[::30] = -1
    assert piece_starts(logits, numpy.zeros(len(logits))) == list(range(0, 451, 30))
