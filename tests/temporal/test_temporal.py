import random
from itertools import combinations, product

import pytest

from spacy_discourse.temporal.closure import Closure
from spacy_discourse.temporal.conflicts import find_conflicts
from spacy_discourse.temporal.decode import best_labels, decode
from spacy_discourse.temporal.schemes import ALLEN, INTERVAL, MATRES, TIMEML, translate

# Written out again, so that the brute force shares nothing with the code that it checks.
MEANING = {
    "BEFORE": lambda a, b: a[1] < b[0],
    "AFTER": lambda a, b: b[1] < a[0],
    "INCLUDES": lambda a, b: a[0] <= b[0] and b[1] <= a[1] and a != b,
    "IS_INCLUDED": lambda a, b: b[0] <= a[0] and a[1] <= b[1] and a != b,
    "SIMULTANEOUS": lambda a, b: a == b,
}
PAIRS = list(combinations(range(4), 2))


@pytest.fixture(scope="module")
def timelines():
    """The labels of all six pairs, in every arrangement of four intervals."""
    intervals = list(combinations(range(8), 2))
    label = {
        (a, b): next((name for name, holds in MEANING.items() if holds(a, b)), None)
        for a, b in product(intervals, repeat=2)
    }
    layouts = product(intervals, repeat=4)
    labelled = {tuple(label[layout[a], layout[b]] for a, b in PAIRS) for layout in layouts}
    return [dict(zip(PAIRS, labels, strict=True)) for labels in labelled]


def is_consistent(links, scheme):
    return not find_conflicts(links, scheme)


def satisfiable(links, timelines):
    return any(links.items() <= timeline.items() for timeline in timelines)


def total(gains, links):
    return sum(gains[pair][label] for pair, label in links.items())


def random_gains(seed, pairs):
    rng = random.Random(seed)
    return {pair: {label: rng.uniform(-0.5, 1) for label in MEANING} for pair in pairs}


@pytest.mark.parametrize("seed", range(60))
def test_the_ilp_finds_the_brute_force_optimum(seed, timelines):
    gains = random_gains(seed, random.Random(seed).sample(PAIRS, 4 + seed % 3))
    links = decode(gains, INTERVAL)
    optimum = max(
        sum(max(row.get(timeline[pair], 0), 0) for pair, row in gains.items())
        for timeline in timelines
    )
    assert satisfiable(links, timelines)
    assert total(gains, links) == pytest.approx(optimum)


def test_a_link_agrees_with_a_fixed_one_on_its_own_pair():
    gains = {
        (0, 1): {"AFTER": 0.9, "BEFORE": 0.1},
        (1, 2): {"BEFORE": 0.5},
        (2, 0): {"BEFORE": 0.4},
    }
    links = decode(gains, INTERVAL, fixed={(0, 1): "BEFORE"})
    assert links == {(0, 1): "BEFORE", (1, 2): "BEFORE"}


@pytest.mark.parametrize("label", ["BEFORE", "INCLUDES"])
def test_a_cycle_longer_than_a_block_is_found(label):
    gains = {(i, (i + 1) % 1200): {label: 0.2 if i == 700 else 0.5} for i in range(1200)}
    assert set(gains) - set(decode(gains, INTERVAL)) == {(700, 701)}


def test_conflicts_are_found_exactly_where_no_timeline_exists(timelines):
    rng = random.Random(0)
    verdicts = set()
    for _ in range(500):
        links = {pair: rng.choice(list(MEANING)) for pair in rng.sample(PAIRS, rng.randint(3, 6))}
        verdicts.add(satisfiable(links, timelines))
        assert is_consistent(links, INTERVAL) == satisfiable(links, timelines), links
    assert verdicts == {True, False}


@pytest.mark.parametrize("label", ["BEFORE", "INCLUDES"])
def test_a_cycle_with_no_triangle_loses_its_weakest_link(label):
    gains = {(i, (i + 1) % 6): {label: 0.2 if i == 3 else 0.5} for i in range(6)}
    assert set(gains) - set(decode(gains, INTERVAL)) == {(3, 4)}


def test_past_the_limit_the_links_are_still_consistent():
    gains = random_gains(1, combinations(range(9), 2))
    assert not is_consistent(best_labels(gains), INTERVAL)
    with pytest.warns(RuntimeWarning, match="limit"):
        links = decode(gains, INTERVAL, max_rounds=1)
    assert len(links) > 8
    assert is_consistent(links, INTERVAL)


def test_inverses_and_composition_follow_from_the_table():
    assert len({*ALLEN.shapes.values()}) == 13
    assert ALLEN.inverse["BEGINS"] == "BEGUN_BY"
    assert MATRES.inverse["EQUAL"] == "EQUAL"
    assert INTERVAL.composition["IS_INCLUDED", "BEFORE"] == {"BEFORE"}
    assert INTERVAL.composition["INCLUDES", "BEFORE"] == {"BEFORE", "INCLUDES"}
    assert INTERVAL.composition["BEFORE", "AFTER"] == set(INTERVAL.labels)


@pytest.mark.parametrize(
    "scheme, label, expected",
    [
        (MATRES, "BEFORE", ("BEFORE", "INCLUDES")),
        (MATRES, "AFTER", ("AFTER", "IS_INCLUDED")),
        (MATRES, "EQUAL", ("SIMULTANEOUS",)),
        (TIMEML, "IBEFORE", ("BEFORE",)),
        (TIMEML, "ENDS", ("IS_INCLUDED",)),
        (TIMEML, "BEGUN_BY", ("INCLUDES",)),
        (TIMEML, "IDENTITY", ("SIMULTANEOUS",)),
    ],
)
def test_other_schemes_translate_to_ours(scheme, label, expected):
    assert translate(label, scheme, INTERVAL) == expected


def test_closure_infers_and_refuses():
    closure = Closure("abc")
    assert closure.add(("a", "b"), "IS_INCLUDED", TIMEML)
    assert closure.add(("b", "c"), "IBEFORE", TIMEML)
    assert closure.entails(("c", "a"), "AFTER", TIMEML)
    assert not closure.add(("a", "c"), "SIMULTANEOUS", TIMEML)
    assert not closure.entails(("b", "c"), "BEFORE", TIMEML)
