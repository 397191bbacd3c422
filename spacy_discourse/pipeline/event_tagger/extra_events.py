"""What the tagger's second head learns from a record, and which of its words become events."""

from collections.abc import Sequence

import numpy
from spacy.tokens import Doc, Span

from ...annotations.gold import covering_span
from ...annotations.record import Record
from .outputs import word_rows

# A corpus that lists only the events that it dates is weaker evidence against the other words.
_UNLISTED_WEIGHT = 0.5
# What joins two words into the name of one thing: "maternity leave", "under pressure".
_ONE_PHRASE = ("compound", "amod", "case")


def extra_targets(doc: Doc, words: numpy.ndarray, gold: Record) -> numpy.ndarray:
    """Of shape (2, words): whether each word is an event, and what that label counts for."""
    is_event, weights = targets = numpy.zeros((2, len(words)), "float32")
    weights[:] = _UNLISTED_WEIGHT if gold.events is None else 1
    for event in gold.events or gold.event_dates or ():
        if span := covering_span(doc, event):
            rows = word_rows(words, span)
            is_event[rows] = 1
            # It adds single words, and a longer span does not say which of its words to add.
            weights[rows] = rows.stop - rows.start == 1
    return targets


def in_new_phrases(extra: Sequence[Span], events: Sequence[Span]) -> list[Span]:
    """Without the words whose phrase has an event, as that would get two rows of one text."""
    taken = {
        (token.head if token.dep_ in _ONE_PHRASE else token).i for span in events for token in span
    }
    heads = taken | {span.start for span in extra}
    return [
        span
        for span in extra
        if span.start not in taken and not (span[0].dep_ in _ONE_PHRASE and span[0].head.i in heads)
    ]
