"""The corpora let the time of writing last a day or a whole stay. Ours is an instant.

Each fold moves an event's probabilities to the three labels that an instant allows.
"""

from spacy.tokens import Span

from ...annotations import attributes, store
from ...temporal.schemes import INTERVAL, THYME


def _fold_interval(row: dict[str, float], event: Span) -> None:
    label = {"PAST": "BEFORE", "FUTURE": "AFTER"}.get(_tense(event), "INCLUDES")
    _move(row, ("IS_INCLUDED", "SIMULTANEOUS"), label)


def _fold_thyme(row: dict[str, float], event: Span) -> None:
    # What happened during the stay that a case report tells of is over when it is written.
    label = {"PRESENT": "OVERLAP", "FUTURE": "AFTER"}.get(_tense(event), "BEFORE")
    _move(row, ("IS_CONTAINED",), label)
    _move(row, ("CONTAINS", "SIMULTANEOUS", "BEGINS_ON", "ENDS_ON", "STARTS", "STOPS"), "OVERLAP")


def _tense(event: Span) -> str:
    tense = attributes.stored(event, store.EVENTS).get("tense")
    return tense or ("PAST" if event.root.tag_ in ("VBD", "VBN") else "")


def _move(row: dict[str, float], labels: tuple[str, ...], into: str) -> None:
    for label in labels:
        row[into], row[label] = row[into] + row[label], 0.0


FOLDS = {INTERVAL: _fold_interval, THYME: _fold_thyme}
