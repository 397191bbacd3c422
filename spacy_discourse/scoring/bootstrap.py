"""How far a figure could move on another sample of documents (Efron's percentile bootstrap)."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy

from .counts import Counts

_SAMPLES = 2000


def interval(by_document: Sequence[Counts], part: str = "f") -> tuple[float, float] | None:
    """The 95% interval of "p", "r" or "f". It draws documents, whose errors go together."""
    if len(by_document) < 2:
        return None
    counts = numpy.array([astuple(x) for x in by_document])
    draws = numpy.random.default_rng(0).integers(len(counts), size=(_SAMPLES, len(counts)))
    values = [Counts(*counts[rows].sum(axis=0)).scores("")[f"_{part}"] or 0.0 for rows in draws]
    low, high = numpy.percentile(values, [2.5, 97.5])
    return float(low), float(high)
