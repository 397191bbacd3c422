"""Precision, recall and F1 from counts summed over documents."""

from collections.abc import Set
from dataclasses import dataclass

from ..annotations.record import Record

# A gold record, and a prediction for the same text.
Compared = tuple[Record, Record]
Scores = dict[str, float | None]


@dataclass
class Counts:
    predicted: int = 0
    gold: int = 0
    # These two differ where links are right by inference.
    right_predicted: int = 0
    found_gold: int = 0

    def add(self, *, predicted: int, gold: int, right: int, found: int | None = None) -> None:
        self.predicted += predicted
        self.gold += gold
        self.right_predicted += right
        self.found_gold += right if found is None else found

    def add_sets(self, *, predicted: Set, gold: Set) -> None:
        self.add(predicted=len(predicted), gold=len(gold), right=len(predicted & gold))

    def scores(self, name: str) -> Scores:
        """`name_p`, `name_r` and `name_f`; None where nothing was labelled or predicted."""
        if not self.gold and not self.predicted:
            return {f"{name}_{part}": None for part in "prf"}
        precision = self.right_predicted / max(self.predicted, 1)
        recall = self.found_gold / max(self.gold, 1)
        f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
        parts = {"p": precision, "r": recall, "f": f1}
        return {f"{name}_{part}": Counted.of(value, self) for part, value in parts.items()}


class Counted(float):
    """A score that keeps the counts behind it, so that documents can be pooled afresh."""

    counts: Counts

    @classmethod
    def of(cls, value: float, counts: Counts) -> "Counted":
        score = cls(value)
        score.counts = counts
        return score


def share(outcomes: list[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None
