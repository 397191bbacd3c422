"""Makes a score the share of such answers that are right (Platt 1999)."""

from collections.abc import Sequence
from math import exp, log
from typing import NamedTuple

import numpy

# Scores are kept off 0 and 1, whose odds are infinite.
_EDGE = 1e-4
# A flatter curve would lose the order of the scores.
_LEAST_SLOPE = 0.05


class Judged(NamedTuple):
    score: float
    is_right: bool


class Curve(NamedTuple):
    """A straight line between log odds."""

    slope: float
    intercept: float

    def __call__(self, score: float) -> float:
        return 1 / (1 + exp(-self.slope * _log_odds(score) - self.intercept))


def fit_curve(judged: Sequence[Judged]) -> Curve:
    """The likeliest curve. A weak pull towards no change keeps it finite on few answers."""
    from scipy.optimize import minimize

    odds = numpy.array([_log_odds(x.score) for x in judged])
    signs = numpy.array([1 if x.is_right else -1 for x in judged])

    def cost(line: numpy.ndarray) -> float:
        pull = ((line[0] - 1) ** 2 + line[1] ** 2) / 2
        return numpy.logaddexp(0, -signs * (line[0] * odds + line[1])).sum() + pull

    found = minimize(cost, [1.0, 0.0], bounds=[(_LEAST_SLOPE, None), (None, None)]).x
    return Curve(*(round(float(x), 3) for x in found))


def calibration_error(judged: Sequence[Judged], bins: int = 10) -> float:
    """The mean gap between score and precision, over bins that hold equally many answers."""
    ranked = numpy.array(sorted(judged, key=lambda x: x.score), float)
    gaps = [abs((x[:, 0] - x[:, 1]).sum()) for x in numpy.array_split(ranked, bins)]
    return float(sum(gaps) / len(judged))


def _log_odds(score: float) -> float:
    score = min(max(score, _EDGE), 1 - _EDGE)
    return log(score / (1 - score))
