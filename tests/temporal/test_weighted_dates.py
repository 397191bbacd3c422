"""Dates and links in one ILP."""

import random
from itertools import combinations, product

import pytest

from spacy_discourse.temporal.points import DateConstraint
from spacy_discourse.temporal.schemes import INTERVAL
from spacy_discourse.temporal.weighted_dates import decode_with_dates
from spacy_discourse.timex.values import period_of

YEARS = ("2001", "2002")
# Each year has room for two whole intervals, one after the other.
POINTS_A_YEAR = 4


def holds(date, interval):
    first = POINTS_A_YEAR * (date.period.start.year - 2001)
    last = first + POINTS_A_YEAR
    start, end = interval
    return {None: first <= start and end <= last, 0: first <= start < last, 1: first < end <= last}[
        date.side
    ]


@pytest.mark.parametrize("seed", range(25))
def test_the_optimum_is_that_of_brute_force(seed):
    rng = random.Random(seed)
    gains = {(0, 1): {"BEFORE": rng.random(), "AFTER": rng.random()}}
    dates = {
        DateConstraint(node, period_of(rng.choice(YEARS)), False, side): rng.random()
        for node, side in rng.sample(list(product((0, 1), (None, 0, 1))), 4)
    }
    intervals = list(combinations(range(-1, 2 * POINTS_A_YEAR + 2), 2))
    best = max(
        sum(gain for date, gain in dates.items() if holds(date, (a, b)[date.node]))
        + gains[0, 1]["BEFORE"] * (a[1] < b[0])
        + gains[0, 1]["AFTER"] * (b[1] < a[0])
        for a, b in product(intervals, repeat=2)
    )
    links, kept = decode_with_dates(gains, INTERVAL, dates, dates=[], fixed={})
    found = sum(gains[pair][label] for pair, label in links.items()) + sum(map(dates.get, kept))
    assert found == pytest.approx(best)


def test_a_fixed_link_overrules_the_weaker_date():
    early, late = (DateConstraint(i, period_of(year), False) for i, year in enumerate(YEARS))
    weights = {early: 5.0, late: 2.0}
    assert decode_with_dates({}, INTERVAL, weights, dates=[], fixed={(0, 1): "AFTER"})[1] == [early]
