"""Spans by exact character offsets. Gold that no token boundary fits counts as missed."""

from collections.abc import Sequence

from .counts import Compared, Counts, Scores, share

_EVENT_ATTRIBUTES = ("label", "tense", "aspect", "negated", "actual", "modality")


def score_events(pairs: Sequence[Compared]) -> Scores:
    """F1 of events and times, and the accuracy of each attribute on the spans that match."""
    scores = _score_layer(pairs, "events") | _score_layer(pairs, "timexes")
    for attribute in _EVENT_ATTRIBUTES:
        scores[f"events_{attribute}_acc"] = _accuracy(pairs, "events", attribute)
    scores |= _score_negation(pairs)
    return scores | {"timexes_label_acc": _accuracy(pairs, "timexes", "label")}


def score_mentions(pairs: Sequence[Compared]) -> Scores:
    return _score_layer(pairs, "mentions")


def _score_negation(pairs: Sequence[Compared]) -> Scores:
    """Among the events found. Few are negated, so accuracy says little."""
    counts = Counts()
    for gold, predicted in pairs:
        known = {x.offsets for x in gold.events or () if x.negated is not None}
        known &= {x.offsets for x in predicted.events or ()}
        right, found = ({x.offsets for x in r.events or () if x.negated} for r in (gold, predicted))
        counts.add_sets(predicted=found & known, gold=right & known)
    return counts.scores("negation")


def _score_layer(pairs: Sequence[Compared], layer: str) -> Scores:
    counts = Counts()
    for gold, predicted in pairs:
        if gold.has_whole(layer):
            counts.add_sets(
                predicted={span.offsets for span in getattr(predicted, layer) or ()},
                gold={span.offsets for span in getattr(gold, layer)},
            )
    return counts.scores(layer)


def _accuracy(pairs: Sequence[Compared], layer: str, attribute: str) -> float | None:
    outcomes = []
    for gold, predicted in pairs:
        found = {span.offsets: getattr(span, attribute) for span in getattr(predicted, layer) or ()}
        outcomes += [
            found[span.offsets] == getattr(span, attribute)
            for span in getattr(gold, layer) or ()
            if span.offsets in found and getattr(span, attribute) is not None
        ]
    return share(outcomes)
