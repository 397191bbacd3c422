"""Gives each time expression its TIMEX3 value, and its place on the calendar."""

from dataclasses import replace
from functools import partial

from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span

from ...annotations import attributes, store
from ...annotations.dct import get_dct
from ...annotations.pins import pinned_dates
from ...annotations.timexes import fill_timex, given_value
from ...lang.words import RANGE_WORDS
from ...timex.reading import Reading
from ...timex.resolve import PAST, Mention, resolve
from ...timex.scan import read, read_start
from ...timex.values import Unit
from ..neighbours import word_after, words_after
from ..syntax import sentence_numbers
from ..time_grammar import DomainTimes
from .direction import dates_a_verb, direction_of, is_deadline


class TimexNormalizer(Pipe):
    def __init__(
        self, name: str, *, day_first: bool, narrative: bool | None, domain: DomainTimes
    ) -> None:
        self.name = name
        self.day_first = day_first
        self.narrative = narrative
        self._domain = domain

    def __call__(self, doc: Doc) -> Doc:
        spans = store.spans_of(doc, store.TIMEXES)
        tenses = {
            token.i: attributes.stored(event, store.EVENTS).get("tense")
            for event in store.spans_of(doc, store.EVENTS)
            for token in event
        }
        pinned = pinned_dates(doc)
        mentions = []
        by_start = {next((x.i for x in span if not x.is_space), span.start): span for span in spans}
        for span, sentence in zip(spans, sentence_numbers([x[0] for x in spans]), strict=True):
            direction = direction_of(span, tenses)
            given = pinned.get(store.offsets(span)) or given_value(span)
            after = words_after(span, 2)
            following = by_start.get(after[1].i) if len(after) == 2 else None
            joint = word_after(span) if following else ""
            mention = Mention(
                _read_before(span, joint, following) or _read(span, direction),
                direction,
                is_direct=dates_a_verb(span),
                sentence=sentence,
                is_aside=word_after(span) in (")", "]"),
                given=given,
                opens_range=joint in RANGE_WORDS,
            )
            mentions.append(mention)
        general = partial(
            resolve, dct=get_dct(doc), day_first=self.day_first, narrative=self.narrative
        )
        for span, timex in zip(
            spans, self._domain.normalize(spans, mentions, general), strict=True
        ):
            fill_timex(span, timex, overrule=store.offsets(span) in pinned)
        return doc


def _read_before(span: Span, joint: str, following: Span | None) -> Reading | None:
    """For a span whose sense hangs on the time that comes one word after it."""
    if following is None:
        return None
    if joint in RANGE_WORDS:
        reading = read_start(span.text, span.doc[span.start : following.end].text)
        return reading if reading and not reading.duration else None
    if joint in ("ended", "ending"):
        # "The year ended June 30, 2023" is not the year of writing.
        reading, end = read(span.text), read(following.text)
        if reading and reading.shift and reading.shift.unit == Unit.YEAR and end and end.year:
            return Reading(year=end.year, is_short=end.is_short, is_fiscal=True)
    return None


def _read(span: Span, direction: int) -> Reading | None:
    reading = read(span.text)
    if reading is None or reading.reach is None:
        return reading
    if span.label_ != "DURATION" and is_deadline(span):
        return Reading(shift=reading.reach._replace(in_story=False))
    # "The last two years of her life" and "spent the next week" do not count from today.
    is_owned = word_after(span) == "of"
    if is_owned or (direction == PAST and reading.reach.amount > 0):
        return replace(reading, reach=None)
    return reading
