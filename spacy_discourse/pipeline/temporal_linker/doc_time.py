"""An event's relation to the document creation time, which is an instant."""

from spacy.tokens import Span

from ...annotations import attributes, store
from ...temporal.schemes import DocTime


def fold_to_instant(probabilities: dict[str, float], event: Span, rule: DocTime) -> None:
    """Move the probability of each label that an instant does not allow to one that it does."""
    tense = attributes.stored(event, store.EVENTS).get("tense")
    tense = tense or ("PAST" if event.root.tag_ in ("VBD", "VBN") else None)
    moves = dict.fromkeys(rule.within, rule.by_tense.get(tense, rule.by_tense[None]))
    for label, into in {**moves, **rule.merged}.items():
        probabilities[into] += probabilities[label]
        probabilities[label] = 0.0
