"""Corrects the tagger's events and times by what the layout shows."""

from collections.abc import Iterator
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span

from ...annotations import attributes, store
from ...annotations.pins import ends_of, get_pins
from ...annotations.sections import (
    HEADING,
    LINE,
    StoredSection,
    is_in_margin,
    section_of,
    span_at,
    stamped_by,
    stored_sections,
)
from ...annotations.timexes import set_timex
from ...annotations.types import Timex
from ...timex.values import TICK
from .terse import is_clipped, is_reported, is_telegraphic, predicate_of

_HAPPENED = {"tense": "PAST", "aspect": "NONE", "negated": False, "actual": True}


class SectionEvents(Pipe):
    def __init__(self, nlp: Language, name: str) -> None:
        self.name = name
        self._nlp = nlp

    def __call__(self, doc: Doc) -> Doc:
        tagger: Any = next((x for _, x in self._nlp.pipeline if hasattr(x, "keep_spans")), None)
        if tagger is None or store.EVENTS not in doc.spans:
            return doc
        events, times = (store.spans_of(doc, group) for group in (store.EVENTS, store.TIMEXES))
        # Spans that no tagger has seen are the user's own.
        if not all(attributes.stored(event, store.EVENTS) for event in events):
            return doc
        given = {store.offsets(end) for pin in get_pins(doc) for end in ends_of(pin)}
        if tagger.keep_spans:
            given |= set(map(store.offsets, events + times))
        events = [x for x in events if store.offsets(x) in given or not is_in_margin(x)]
        times = [x for x in times if store.offsets(x) in given or not stamped_by(x)]
        taken = {token.i for span in events + times for token in span}

        def add(spans: list[Span], span: Span, label: str) -> bool:
            if is_free := taken.isdisjoint(range(span.start, span.end)):
                spans.append(Span(doc, span.start, span.end, label))
                taken.update(range(span.start, span.end))
            return is_free

        sections = stored_sections(doc)
        for section in sections:
            if section.stamp and (period := section.period):
                stamp = span_at(doc, section.stamp)
                if add(times, stamp, "TIME" if "T" in (section.value or "") else "DATE"):
                    ends = section.until and f"{section.value}/{section.until}"
                    timex = Timex(section.value, period.start, period.end - TICK, range=ends)
                    set_timex(stamp, timex)
        sendings = [span_at(doc, x.sending) for x in sections if x.sending]
        for span in [*sendings, *_untagged(doc, sections, events)]:
            if add(events, span, "OCCURRENCE"):
                attributes.update(span, store.EVENTS, _HAPPENED)
        for event in events:
            if store.offsets(event) not in given:
                _make_actual(event)
        doc.spans[store.EVENTS] = sorted(events, key=lambda span: span.start)
        doc.spans[store.TIMEXES] = sorted(times, key=lambda span: span.start)
        return doc


def _untagged(doc: Doc, sections: list[StoredSection], events: list[Span]) -> Iterator[Span]:
    """Each line of a log tells of something, however little it looks like a sentence."""
    if not any(x.is_record for x in sections) or not doc.has_annotation("DEP"):
        return
    tagged = {token.i for event in events for token in event}
    told = {section.span for event in events if (section := section_of(event))}
    for sentence in doc.sents:
        section = section_of(sentence)
        if section and section.is_record and tagged.isdisjoint(range(sentence.start, sentence.end)):
            is_silent = section.kind == LINE and section.span not in told
            word = predicate_of(sentence, or_noun=is_silent)
            if word is not None and not is_in_margin(span := doc[word.i : word.i + 1]):
                told.add(section.span)
                yield span


def _make_actual(event: Span) -> None:
    """The tagger takes "Restart workers" for an order, and "Goods delivered" for a plan."""
    section, found = section_of(event), attributes.stored(event, store.EVENTS)
    # A clinical event's modality already says more.
    if found.get("negated") or found.get("modality") or (section and section.is_ahead):
        return
    is_entry = section is not None and section.kind in (HEADING, LINE)
    is_noted = section and is_entry and (section.is_record or is_clipped(event))
    if is_telegraphic(event):
        attributes.update(event, store.EVENTS, {"actual": True, "tense": "PAST"})
    elif is_noted and is_reported(event):
        attributes.update(event, store.EVENTS, {"actual": True})
