"""Ties clinical times to the events that they count from, and dates them where it can."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date

from spacy.tokens import Doc, Span

from ...annotations.anchors import get_anchors
from ...annotations.types import Timex
from ...pipeline.neighbours import words_before
from ...pipeline.time_grammar import DomainTimes, FoldedText, Resolve, to_timex
from ...timex.offsets import offset_of_nth, offset_period, summed
from ...timex.reading import Reading
from ...timex.resolve import PAST, Mention, Resolved
from ...timex.scan import read
from ...timex.values import TICK, Unit, period_of, value_at
from ..context.experiencer import PATIENT, experiencers
from .anchor_names import anchor_name, canonical
from .rules import Clinical, find_measures, scan_clinical

_DATED = re.compile(
    r"\b(?:(?:re)?(admitted|discharged|born)(?: (?:to|from|home)(?: \w+){0,3})?(?: on| :)?"
    r"|date of (\w+)(?: :| was| is)?|(dob|d\.o\.b\.?)(?: :)?"
    r"|(admission|surgery|operation|discharge|birth)(?: date(?: :)?| on| :))$"
)


class ClinicalTimes(DomainTimes):
    """Reads what clinicians write, such as "POD#3", "for 3/7" and "b.i.d."."""

    def find(self, doc: Doc, folded: FoldedText) -> tuple[list[Span], set[int]]:
        found = [(folded.tokens(x.start, x.end), x.label) for x in scan_clinical(folded.text)]
        measures = {i for measure in find_measures(folded.text) for i in folded.tokens(*measure)}
        return [Span(doc, tokens.start, tokens.stop, label) for tokens, label in found], measures

    def normalize(
        self, spans: Sequence[Span], mentions: Sequence[Mention], resolve: Resolve
    ) -> list[Timex]:
        if not spans:
            return []
        readings = _readings(spans)
        mentions = list(map(_as_clinical, mentions, readings))
        results = resolve(mentions)
        relative = _anchored(spans, readings, mentions, results, get_anchors(spans[0].doc))
        return [relative.get(i) or to_timex(result) for i, result in enumerate(results)]


def build_clinical_times_v1() -> DomainTimes:
    """The grammar that the settings `clinical_times` and `clinical` turn on."""
    return ClinicalTimes()


def _readings(spans: Sequence[Span]) -> list[Clinical | None]:
    """For each span, what the clinical grammar reads there, in its context."""
    folded = FoldedText.of(spans[0].doc)
    found = {i: x for x in scan_clinical(folded.text) for i in folded.tokens(x.start, x.end)}
    return [next((found[x.i] for x in span if x.i in found), None) for span in spans]


def _as_clinical(mention: Mention, found: Clinical | None) -> Mention:
    if found is None:
        # Only a tense that looks ahead lets "three days later" count from the date of writing.
        shift = mention.reading.shift if mention.reading else None
        return mention._replace(direction=PAST) if shift and shift.in_story else mention
    if found.plain:
        return _as_clinical(mention._replace(reading=read(found.plain)), None)
    return mention._replace(reading=Reading(duration=found.duration))


def _anchored(
    spans: Sequence[Span],
    readings: Sequence[Clinical | None],
    mentions: Sequence[Mention],
    results: Sequence[Resolved],
    given: Mapping[str, date],
) -> dict[int, Timex]:
    """The times that count from an event, by their place in `spans`."""
    dates = _stated(spans, results) | {canonical(name): day for name, day in given.items()}
    timexes: dict[int, Timex] = {}
    has_sentences = spans[0].doc.has_annotation("SENT_START")
    owners = experiencers(spans[0].doc, list(spans)) if has_sentences else [PATIENT] * len(spans)
    counting, is_from_zero, last = "admission", False, None
    for i, (found, mention) in enumerate(zip(readings, mentions, strict=True)):
        shift = mention.reading.shift if mention.reading else None
        if mention.given:
            last = None
        elif found and (found.event or found.number is not None):
            anchor = anchor_name(found.event, dates) if found.event else counting
            offset = found.offset
            if anchor and found.number is not None:
                if found.event:
                    counting, is_from_zero = anchor, found.is_from_zero or anchor == "surgery"
                number = found.number + (is_from_zero and found.unit == Unit.DAY)
                offset = offset_of_nth(number, found.unit, is_age=anchor == "birth")
            if anchor == "birth" and owners[i] != PATIENT:  # "Her father died at age 50".
                timexes[i] = Timex()
                continue
            timexes[i] = _dated(anchor, offset, dates, value=found.duration)
            last = last if found.label == "PREPOSTEXP" else timexes[i]
        elif shift and shift.in_story and last:
            offset = last.offset and summed(last.offset, shift.amount, shift.unit)
            timexes[i] = _dated(last.anchor, offset, dates)
            last = timexes[i] if shift.amount > 0 else last
        elif results[i].period and not mention.is_aside:
            last = None
    return timexes


def _stated(spans: Sequence[Span], results: Sequence[Resolved]) -> dict[str, date]:
    days: dict[str, set[date]] = {}
    for span, result in zip(spans, results, strict=True):
        before = " ".join(token.lower_ for token in reversed(words_before(span, 7)))
        period = period_of(result.value)
        if period and period.unit <= Unit.DAY and (match := _DATED.search(before)):
            days.setdefault(canonical(match[match.lastindex or 0]), set()).add(period.start.date())
    return {name: min(found) for name, found in days.items() if len(found) == 1}


def _dated(
    anchor: str | None,
    offset: str | None,
    dates: Mapping[str, date],
    *,
    value: str | None = None,
) -> Timex:
    if anchor and anchor in dates and offset:
        with suppress(OverflowError, ValueError):  # Outside the years 1 to 9999.
            is_age = anchor == "birth"
            start, end, unit = offset_period(dates[anchor], offset, is_age=is_age)
            # Two hours before a bare date are more likely on that day than on the one before.
            moment = start if is_age and unit > Unit.DAY else start + (end - start) / 2
            value = value_at(moment, max(unit, Unit.DAY))
            return Timex(value, start, end - TICK, anchor, offset)
    return Timex(value, anchor=anchor, offset=offset if anchor else None)
