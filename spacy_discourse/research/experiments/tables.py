"""The cells that compare two systems over several seeds."""

from collections.abc import Iterable, Sequence
from statistics import mean, stdev

from ...scoring.significance import mcnemar, wilcoxon

# For each seed, for each test document, whether each of its items was right.
Outcomes = Sequence[Sequence[Sequence[bool]]]


def percent(values: Iterable[float]) -> str:
    """The seeds' mean, and their standard deviation if there are several."""
    scaled = [100 * value for value in values]
    return f"{mean(scaled):.1f}" + (f" ± {stdev(scaled):.1f}" if len(scaled) > 1 else "")


def p_values(a: Outcomes, b: Outcomes) -> tuple[float, float]:
    """McNemar's over the items, each right if most seeds have it right; and Wilcoxon's over the
    documents' mean accuracies. Seeds share their test items, so pooling them would overstate.
    """
    shares = [
        [[mean(item) for item in zip(*doc, strict=True)] for doc in zip(*x, strict=True)]
        for x in (a, b)
    ]
    return (
        mcnemar(*([share > 0.5 for doc in docs for share in doc] for docs in shares)),
        wilcoxon(*([mean(doc) for doc in docs if doc] for docs in shares)),
    )


def p_cell(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"
