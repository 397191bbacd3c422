"""Finds time expressions by the grammar alone. The event tagger weighs the same candidates."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, Token

from ..annotations import attributes, store
from ..annotations.sections import time_of_writing
from ..lang.words import BEFORE_A_MONTH, BEFORE_A_NAME, SPEAKING
from ..timex.grammar.codes import find_codes
from ..timex.mentions import PAST
from ..timex.rules import Expression, Trust
from ..timex.values import Unit
from ..timex.words import UNITS
from .neighbours import words_after, words_before
from .time_grammar import DomainTimes, FoldedText
from .timex_normalizer.direction import Directions

_GIVEN_NAMES = {"April", "May", "June", "August", "Jan", "Summer", "Autumn", "Dawn"}
# As long as ", from ".
_JOINT_CHARS = 7


class TimexFinder(Pipe):
    def __init__(self, name: str, *, domain: DomainTimes) -> None:
        self.name = name
        self._domain = domain

    def __call__(self, doc: Doc) -> Doc:
        found = Candidates(doc, self._domain)
        spans = found.spans(lambda tokens, x: bool(x.trust) or _is_named_month(doc, tokens, x))
        doc.spans[store.TIMEXES] = without_overlaps(spans + found.special)
        attributes.clear(doc, store.TIMEXES)
        return doc


class Candidates:
    """What the grammar reads in a Doc, and the tokens that it rules out."""

    def __init__(self, doc: Doc, domain: DomainTimes, others: Sequence[Span] = ()) -> None:
        """`others` are spans from elsewhere, whose tokens may be ruled out too."""
        self._doc, self._folded = doc, FoldedText.of(doc)
        # The domain's own time expressions.
        self.special, self.ruled_out = domain.find(doc, self._folded)
        self.ruled_out.update(token.i for span in self.special for token in span)
        self._others = others

    def spans(self, accept: Callable[[range, Expression], bool]) -> list[Span]:
        """Those that `accept` takes, given their tokens, with their labels."""
        doc, folded = self._doc, self._folded
        stretches = [folded.tokens(x.start, x.end) for x in folded.expressions]
        found = [(tokens, self._doubted(i, tokens)) for i, tokens in enumerate(stretches)]
        found = [(tokens, x) for tokens, x in found if accept(tokens, x)]
        places = [x[:2] for _, x in found] + [folded.stretch(span) for span in self._others]
        for code in find_codes(folded.text, places):
            self.ruled_out.update(folded.tokens(*code))
        words = [i for tokens, _ in found for i in tokens] + [x.i for y in self._others for x in y]
        self.ruled_out.update(i for i in words if _is_other_word(doc[i]))
        return [
            self._labelled(tokens, x) for tokens, x in found if self.ruled_out.isdisjoint(tokens)
        ]

    def _doubted(self, i: int, tokens: range) -> Expression:
        """In the past tense, and with no day beside it, "at 12" is as likely to be an age."""
        found = self._folded.expressions
        own, clock = found[i], found[i].reading.clock
        is_bare = clock and not clock.minute and len(tokens) == 1 and own.trust == Trust.LIKELY
        if not is_bare or ":" in self._doc[tokens.start].text:
            return own
        gaps = [b.start - a.end for a, b in pairwise(found[max(i - 1, 0) : i + 2])]
        is_past = self._directions.of(self._doc[tokens.start : tokens.stop]) == PAST
        return (
            own._replace(trust=Trust.DOUBTFUL)
            if is_past and min(gaps, default=99) > _JOINT_CHARS
            else own
        )

    def _labelled(self, tokens: range, found: Expression) -> Span:
        span = Span(self._doc, tokens.start, tokens.stop, found.reading.label)
        reach = found.reading.reach
        if reach and self._directions.is_deadline(span, reach.unit):
            is_timed = reach.unit < Unit.DAY and isinstance(time_of_writing(span), datetime)
            span.label_ = "TIME" if is_timed else "DATE"
        return span

    @cached_property
    def _directions(self) -> Directions:
        return Directions(self._doc, self._folded, {})


def without_overlaps(spans: Sequence[Span]) -> list[Span]:
    """In order. Two expressions can share a token, as in "1990–1995"; they become one span."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if kept and span.start < kept[-1].end:
            last = kept.pop()
            span = Span(span.doc, last.start, max(last.end, span.end), last.label)
        kept.append(span)
    return kept


def _is_named_month(doc: Doc, tokens: range, found: Expression) -> bool:
    """A capital shows that "the March figures" are a month's."""
    word = doc[tokens[-1]]
    if found.reading.month is None or not word.is_title:
        return False
    before = words_before(doc[tokens.start : tokens.stop], 1)
    return bool(before) and before[0].lower_ in ("the", "its", "our", "their", "your", "my")


def _is_other_word(token: Token) -> bool:
    """Whether it only looks like a time: "June Carter", "April said", "a second look"."""
    if token.text not in _GIVEN_NAMES and token.lower_ != "second":
        return False
    span = token.doc[token.i : token.i + 1]
    [before], [after] = words_before(span, 1) or [token], words_after(span, 1) or [token]
    if token.lower_ == "second":
        return before.lower_ == "a" and token.dep_ == "amod" and token.head.lower_ not in UNITS
    if before.lower_ in BEFORE_A_MONTH or before.text[0].isdigit() or after.text[0].isdigit():
        return False
    has_surname = after.is_title and after.dep_ == "flat" and after.head == token
    is_surname = before.is_title and token.dep_ == "flat" and token.head == before
    speaks = token.dep_ == "nsubj" and token.head.lower_ in SPEAKING
    return has_surname or is_surname or speaks or before.lower_ in BEFORE_A_NAME
