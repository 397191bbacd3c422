"""What the tagger's second head learns from a record."""

import numpy
from spacy.tokens import Doc

from ...annotations.gold import covering_span
from ...annotations.record import Record
from .outputs import word_rows

# A corpus that lists only the events that it dates is weaker evidence against the other words.
_UNLISTED_WEIGHT = 0.5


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
