"""Whether two systems differ by more than chance on the same test items. Both are two-sided."""

from collections.abc import Sequence

from scipy import stats

from ..errors import DiscourseError


def mcnemar(right_a: Sequence[bool], right_b: Sequence[bool]) -> float:
    """McNemar's exact test of whether two systems differ in accuracy.

    Args:
        right_a: Whether the first system got each item right.
        right_b: The same for the second, on the same items.

    Returns:
        The two-sided p-value, which is 1 if they never disagree.

    Raises:
        DiscourseError: The two differ in length.
    """
    _check_paired(right_a, right_b)
    only_a = [bool(a) for a, b in zip(right_a, right_b, strict=True) if bool(a) != bool(b)]
    return float(stats.binomtest(sum(only_a), len(only_a)).pvalue) if only_a else 1.0


def wilcoxon(a: Sequence[float], b: Sequence[float]) -> float:
    """Wilcoxon's signed-rank test of whether two systems' scores differ.

    Args:
        a: The first system's score on each document.
        b: The second's, on the same documents.

    Returns:
        The two-sided p-value, which is 1 if all the scores are equal.

    Raises:
        DiscourseError: The two differ in length.
    """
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
