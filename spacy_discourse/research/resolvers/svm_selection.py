"""Cross-validation by document, to choose the ranking SVM's settings and to score that choice."""

from collections.abc import Iterator, Sequence

from ...errors import DiscourseError
from .ranking_svm import Settings, Text, fit_svm


def choose_settings(texts: Sequence[Text], grid: Sequence[Settings], folds: int) -> Settings:
    """The first of those that resolve the most held-out anaphors."""
    if len(grid) == 1:
        return grid[0]

    def resolved(settings: Settings) -> int:
        return sum(
            sum(_held_out(texts, *split, settings).values(), []).count(True)
            for split in _splits(len(texts), folds)
        )

    return max(grid, key=resolved)


def nested_outcomes(
    texts: Sequence[Text], grid: Sequence[Settings], *, outer_folds: int, folds: int
) -> list[list[bool]]:
    """Each text's outcomes, from a model and settings that never saw it."""
    outcomes: dict[int, list[bool]] = {}
    for train, test in _splits(len(texts), outer_folds):
        settings = choose_settings([texts[i] for i in train], grid, folds)
        outcomes |= _held_out(texts, train, test, settings)
    return [outcomes[i] for i in range(len(texts))]


def _held_out(
    texts: Sequence[Text], train: list[int], test: list[int], settings: Settings
) -> dict[int, list[bool]]:
    svm = fit_svm([texts[i] for i in train], settings)
    return {i: svm.outcomes(texts[i], settings.window) for i in test}


def _splits(count: int, folds: int) -> Iterator[tuple[list[int], list[int]]]:
    """Dealt out like cards, since a corpus is often sorted by genre."""
    if not 2 <= folds <= count:
        raise DiscourseError(
            f"Cannot make {folds} folds of {count} documents with bridges. Cross-validation needs "
            "two folds or more, and a document for each. With one cost and one window, and "
            "outer_folds = 0, there is none."
        )
    for fold in range(folds):
        yield [i for i in range(count) if i % folds != fold], list(range(fold, count, folds))
