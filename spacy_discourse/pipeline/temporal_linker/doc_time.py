"""An event's relation to its time of writing, which is an instant."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from spacy.tokens import Span

from ...annotations import attributes, store
from ...temporal.points import Pair
from ...temporal.schemes import DocTime

Value = TypeVar("Value")


def fold_to_instant(probabilities: dict[str, float], event: Span, rule: DocTime) -> None:
    """Move the probability of each label that an instant does not allow to one that it does."""
    tense = attributes.stored(event, store.EVENTS).get("tense")
    tense = tense or ("PAST" if event.root.tag_ in ("VBD", "VBN") else None)
    moves = dict.fromkeys(rule.within, rule.by_tense.get(tense, rule.by_tense[None]))
    for label, into in {**moves, **rule.merged}.items():
        probabilities[into] += probabilities[label]
        probabilities[label] = 0.0


def to_own_writing(table: Mapping[Pair, Value], written_at: Sequence[int]) -> dict[Pair, Value]:
    """The model knows of one time of writing. For each event it stands for that of its section."""
    return {(a, written_at[a] if b == len(written_at) else b): x for (a, b), x in table.items()}


def to_one_writing(table: Mapping[Pair, Value], written_at: Sequence[int]) -> dict[Pair, Value]:
    return {(a, min(b, len(written_at))): x for (a, b), x in table.items()}
