"""Time expressions as TempEval-3 scores them: spans match if they overlap."""

import re
from collections.abc import Iterator, Sequence

from ..annotations.record import Extent, TimexRecord
from .counts import Compared, Counts, Scores, share


def score_timexes(pairs: Sequence[Compared]) -> Scores:
    """Relaxed extent F1, and value F1, which also needs the same string as the value."""
    extents, values = Counts(), Counts()
    for gold, predicted in pairs:
        if gold.timexes is not None:
            matched = list(_matched(gold.timexes, predicted.timexes or []))
            sizes = {"predicted": len(predicted.timexes or ()), "gold": len(gold.timexes)}
            extents.add(**sizes, right=len(matched))
            if any(timex.value for timex in gold.timexes) or not gold.timexes:
                right = sum(a.value == b.value and b.value is not None for a, b in matched)
                values.add(**sizes, right=right)
    scores = values.scores("values") if values.gold else Counts().scores("values")
    return extents.scores("relaxed") | scores


def value_errors(
    gold: Sequence[TimexRecord], predicted: Sequence[TimexRecord]
) -> Iterator[tuple[TimexRecord | None, TimexRecord | None]]:
    """Each label and prediction that value F1 counts as wrong. None where there is no partner."""
    matched = list(_matched(gold, predicted))
    yield from ((a, b) for a, b in matched if a.value != b.value or b.value is None)
    yield from ((x, None) for x in gold if not any(x is a for a, _ in matched))
    yield from ((None, x) for x in predicted if not any(x is b for _, b in matched))


def score_dates(pairs: Sequence[Compared]) -> Scores:
    """The share of a partial list of dates that is found, and that is found with its value."""
    found, right = [], []
    for gold, predicted in pairs:
        for date in gold.dates or ():
            values = [x.value or "" for x in predicted.timexes or () if _overlap(x, date)]
            found.append(bool(values))
            right.append(any(_agrees(value, date.value) for value in values))
    return {"dates_found": share(found), "dates_right": share(right)}


def _overlap(a: Extent, b: Extent) -> bool:
    return a.start < b.end and b.start < a.end


def _matched(
    gold: Sequence[TimexRecord], predicted: Sequence[TimexRecord]
) -> Iterator[tuple[TimexRecord, TimexRecord]]:
    """One to one, and an exact span before any other."""
    left = list(predicted)
    for timex in gold:
        options = [other for other in left if _overlap(timex, other)]
        if options:
            best = max(options, key=lambda other: other.offsets == timex.offsets)
            left.remove(best)
            yield timex, best


def _agrees(value: str, gold: str) -> bool:
    """The gold's X stands for anything, and it knows no parts of the day."""
    value = re.sub(r"T[A-Z]{2}$", "", value)
    value += ":00" if re.search(r"T\d\d:\d\d$", value) else ""
    return len(value) == len(gold) and all(y in (x, "X") for x, y in zip(value, gold, strict=True))
