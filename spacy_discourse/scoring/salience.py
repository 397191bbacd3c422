"""How many of the events that were listed as key are among those that we choose."""

from collections.abc import Sequence

from ..annotations.record import Record, SalienceRecord
from .counts import Compared, Counts, Scores
from .dating import most_overlapping


def listed_events(record: Record) -> list[SalienceRecord]:
    return [item for item in record.salience or () if item.score > 0.5]


def score_key_events(pairs: Sequence[Compared]) -> Scores:
    """`salience_r` is the share of the listed events that a prediction's `salience` has."""
    counts = Counts()
    for gold, predicted in pairs:
        theirs, ours = listed_events(gold), predicted.salience or []
        found = sum(most_overlapping(event, ours) is not None for event in theirs)
        counts.add(predicted=len(ours), gold=len(theirs), right=found)
    return {"salience_r": counts.scores("salience")["salience_r"]}


def score_ranking(pairs: Sequence[Compared]) -> Scores:
    """That share among as many of the highest scores as were listed, and among twice as many."""
    whole = [(gold, predicted) for gold, predicted in pairs if gold.has_whole("salience")]
    scores = {}
    for name, times in (("salience_r", 1), ("salience_twice_r", 2)):
        best = [(gold, _best(x, times * len(listed_events(gold)))) for gold, x in whole]
        scores[name] = score_key_events(best)["salience_r"]
    return scores


def _best(record: Record, n: int) -> Record:
    ranked = sorted(record.salience or (), key=lambda item: -item.score)
    return record.model_copy(update={"salience": ranked[:n]})
