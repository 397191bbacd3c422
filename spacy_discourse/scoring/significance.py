"""Whether two systems differ by more than chance on the same test items. Both are two-sided."""

from collections.abc import Sequence

from scipy import stats

from ..errors import DiscourseError


def mcnemar(right_a: Sequence[bool], right_b: Sequence[bool]) -> float:
    """The exact p-value of McNemar's test, from whether each system got each item right."""
    _check_paired(right_a, right_b)
    only_a = [bool(a) for a, b in zip(right_a, right_b, strict=True) if bool(a) != bool(b)]
    return float(stats.binomtest(sum(only_a), len(only_a)).pvalue) if only_a else 1.0


def wilcoxon(a: Sequence[float], b: Sequence[float]) -> float:
    """The p-value of Wilcoxon's signed-rank test, from each system's score on each document."""
    _check_paired(a, b)
    # Rounded, so that equal differences tie whatever their last bits.
    differences = [gap for x, y in zip(a, b, strict=True) if (gap := round(x - y, 12))]
    return float(stats.wilcoxon(differences).pvalue) if differences else 1.0


def _check_paired(a: Sequence[object], b: Sequence[object]) -> None:
    if len(a) != len(b):
        raise DiscourseError(
            f"A paired test needs both systems' results on the same items, not on {len(a)} "
            f"and on {len(b)}."
        )
