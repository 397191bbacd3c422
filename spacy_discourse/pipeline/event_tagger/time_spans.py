"""Settles a Doc's time expressions between the tagger's probabilities and the grammar."""

from collections.abc import Sequence

import numpy
from spacy.tokens import Doc, Span

from ...annotations.types import TIMEX_TYPES
from ...timex.rules import Trust
from ...timex.scan import fold, scan
from ..neighbours import words_before
from ..time_grammar import DomainTimes
from ..timex_finder import Candidates, without_overlaps

# The tagger's least belief in words that could be a time, and in those that no rule reads.
_DOUBTFUL, _UNREAD = 0.2, 0.8


def settle_times(
    doc: Doc, tagged: Sequence[Span], belief: numpy.ndarray, domain: DomainTimes
) -> list[Span]:
    """`belief` is the tagger's probability that each token is in a time expression.

    The grammar adds the forms that it is sure of, mends the edges of the tagger's spans, and
    throws out those in addresses and reference numbers.
    """
    found = Candidates(doc, domain, tagged)
    read = found.spans(
        lambda tokens, x: x.trust > Trust.DOUBTFUL or belief[tokens].max() > _DOUBTFUL
    )
    owner = {token.i: n for n, span in enumerate(read) for token in span}
    unread = []
    for span in tagged:
        owners = {owner[token.i] for token in span if token.i in owner}
        if not found.ruled_out.isdisjoint(range(span.start, span.end)):
            continue
        if len(owners) == 1:
            read[min(owners)] = _widened(read[min(owners)], span)
        elif not owners and _is_plausible(span, belief):
            unread.append(span)
    return without_overlaps(read + unread + found.special)


def is_time_expression(span: Span, *, is_dated: bool) -> bool:
    """Of a pinned span that is in neither group. "On Whitsun" is, if the pin gives it a date."""
    if span.label_:
        return span.label_ in TIMEX_TYPES
    if is_dated and any(x.lower_ in ("on", "in", "at") for x in words_before(span, 1)):
        return True
    text = fold(span.text)
    return any(2 * (found.end - found.start) > len(text) for found in scan(text))


def _widened(span: Span, tagged: Span) -> Span:
    words = [
        token.i for token in tagged if not (token.is_punct or token.is_space or token.pos_ == "ADP")
    ]
    start, end = min([span.start, *words]), max([span.end - 1, *words]) + 1
    return Span(span.doc, start, end, span.label)


def _is_plausible(span: Span, belief: numpy.ndarray) -> bool:
    has_content = any(x.is_alpha and not x.is_stop and x.pos_ != "VERB" for x in span)
    return has_content and belief[span.start : span.end].max() > _UNREAD
