"""Settles a Doc's time expressions between the tagger's probabilities and the grammar."""

import re
from collections.abc import Iterator, Sequence

import numpy
from spacy.tokens import Doc, Span, Token

from ...annotations.types import TIMEX_TYPES
from ...lang.words import BEFORE_A_MONTH, BEFORE_A_NAME, SPEAKING
from ...timex.scan import Expression, find_codes, fold, scan
from ...timex.words import UNITS
from ..neighbours import words_after, words_before
from ..time_grammar import DomainTimes, FoldedText
from ..timex_normalizer.direction import is_deadline

# The tagger's least belief in words that could be a time, and in those that no rule reads.
_DOUBTFUL, _UNREAD = 0.2, 0.8

_GIVEN_NAMES = {"April", "May", "June", "August", "Jan"}
_TWO_FACED = re.compile(rf"\b(?:second|{'|'.join(_GIVEN_NAMES).lower()})\b")


def settle_times(
    doc: Doc, tagged: Sequence[Span], belief: numpy.ndarray, domain: DomainTimes
) -> list[Span]:
    """`belief` is the tagger's probability that each token is in a time expression.

    The grammar adds the forms that it is sure of, mends the edges of the tagger's spans, and
    throws out those in addresses and reference numbers.
    """
    folded = FoldedText(doc)
    codes = {i for code in find_codes(folded.text) for i in folded.tokens(*code)}
    for match in _TWO_FACED.finditer(folded.text):
        codes |= {i for i in folded.tokens(*match.span()) if _is_other_word(doc[i])}
    special, lookalikes = domain.find(doc, folded)
    codes |= lookalikes | {token.i for span in special for token in span}
    read = [
        _labelled(doc, tokens, found)
        for found in scan(folded.text)
        if codes.isdisjoint(tokens := folded.tokens(found.start, found.end))
        and (found.is_sure or belief[tokens].max() > _DOUBTFUL)
    ]
    owner = {token.i: n for n, span in enumerate(read) for token in span}
    unread = []
    for span in tagged:
        owners = {owner[token.i] for token in span if token.i in owner}
        if not codes.isdisjoint(range(span.start, span.end)):
            continue
        if len(owners) == 1:
            read[min(owners)] = _widened(read[min(owners)], span)
        elif not owners and _is_plausible(span, belief):
            unread.append(span)
    return list(_without_overlaps(sorted(read + unread + special, key=lambda span: span.start)))


def is_time_expression(span: Span, *, is_dated: bool) -> bool:
    """Of a pinned span that is in neither group. "On Whitsun" is, if the pin gives it a date."""
    if span.label_:
        return span.label_ in TIMEX_TYPES
    if is_dated and any(x.lower_ in ("on", "in", "at") for x in words_before(span, 1)):
        return True
    text = fold(span.text)
    return any(2 * (found.end - found.start) > len(text) for found in scan(text))


def _is_other_word(token: Token) -> bool:
    """Whether it only looks like a time: "June Carter", "April said", "a second look"."""
    span = token.doc[token.i : token.i + 1]
    [before], [after] = words_before(span, 1) or [token], words_after(span, 1) or [token]
    if token.lower_ == "second":
        return before.lower_ == "a" and token.dep_ == "amod" and token.head.lower_ not in UNITS
    if token.text not in _GIVEN_NAMES:
        return False
    if before.lower_ in BEFORE_A_MONTH or before.text[0].isdigit() or after.text[0].isdigit():
        return False
    has_surname = after.is_title and after.dep_ == "flat" and after.head == token
    is_surname = before.is_title and token.dep_ == "flat" and token.head == before
    speaks = token.dep_ == "nsubj" and token.head.lower_ in SPEAKING
    return has_surname or is_surname or speaks or before.lower_ in BEFORE_A_NAME


def _labelled(doc: Doc, tokens: range, found: Expression) -> Span:
    span = Span(doc, tokens.start, tokens.stop, found.reading.label)
    if found.reading.reach and is_deadline(span):
        span.label_ = "DATE"
    return span


def _widened(span: Span, tagged: Span) -> Span:
    words = [
        token.i for token in tagged if not (token.is_punct or token.is_space or token.pos_ == "ADP")
    ]
    start, end = min([span.start, *words]), max([span.end - 1, *words]) + 1
    return Span(span.doc, start, end, span.label)


def _is_plausible(span: Span, belief: numpy.ndarray) -> bool:
    has_content = any(x.is_alpha and not x.is_stop and x.pos_ != "VERB" for x in span)
    return has_content and belief[span.start : span.end].max() > _UNREAD


def _without_overlaps(spans: list[Span]) -> Iterator[Span]:
    """Two expressions can share a token, as in "1990–1995"; they become one span."""
    last = None
    for span in spans:
        if last is not None and span.start < last.end:
            span = Span(span.doc, last.start, max(last.end, span.end), last.label)
        elif last is not None:
            yield last
        last = span
    if last is not None:
        yield last
