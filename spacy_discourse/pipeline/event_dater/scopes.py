"""The candidates as they look from inside a section, whose date stands in for those outside it."""

from spacy.tokens import Doc, Span

from ...annotations.sections import (
    HEADING,
    LINE,
    MESSAGE,
    Offsets,
    StoredSection,
    is_in_margin,
    overlaps,
    own_time_of,
    sections_around,
    span_at,
    stamped_by,
)
from ...timex.resolve import Resolved
from ...timex.values import period_of
from .times import Kind, Time

# Stands for a time in a signature, a subject line or a letterhead.
_NO_TIME = Time(Kind.DATE, None)


class Scopes:
    def __init__(self, doc: Doc, times: list[Time]) -> None:
        self._doc, self._times = doc, times
        self._stamped = [time.span and stamped_by(time.span) for time in times]
        self._made: dict[tuple[Kind, Offsets], Time] = {}

    def seen_from(self, span: Span, candidates: list[int], namesakes: list[bool]) -> list[Time]:
        """A namesake is near another mention of the span's word, and so counts wherever it is."""
        entry, writing = entry_of(span), self._writing(own_time_of(span))
        seen = []
        for i, is_namesake in zip(candidates, namesakes, strict=True):
            time, stamped = self._times[i], self._stamped[i]
            words = time.span
            if stamped and stamped.kind == MESSAGE:
                time = self._writing(None if stamped.is_at_dct else stamped)
            elif words is None:
                time = self.stamp(entry) if entry and entry.author else writing
            elif entry and not is_namesake and not overlaps(words, entry.span):
                time = time if _carries_on(entry, words) and not stamped else self.stamp(entry)
            elif not stamped and is_in_margin(words) and not is_in_margin(span):
                time = self.stamp(entry) if entry else _NO_TIME
            seen.append(time)
        return seen

    def stamp(self, section: StoredSection) -> Time:
        return self._time(Kind.DATE, section, section.value)

    def _writing(self, section: StoredSection | None) -> Time:
        if section is None:
            return self._times[0]
        return self._time(Kind.DCT, section, section.value and section.value[:10])

    def _time(self, kind: Kind, section: StoredSection, value: str | None) -> Time:
        if (kind, section.span) not in self._made:
            stamp = span_at(self._doc, section.stamp) if section.stamp else None
            self._made[kind, section.span] = Time(kind, stamp, Resolved(value, period_of(value)))
        return self._made[kind, section.span]


def _carries_on(entry: StoredSection, time: Span) -> bool:
    """One day's lines of a chat tell one story."""
    other = entry_of(time) if entry.author else None
    return other is not None and (other.value or "")[:10] == (entry.value or "")[:10]


def entry_of(span: Span) -> StoredSection | None:
    """The innermost dated heading or stamped line that holds it."""
    around = sections_around(span.doc, span.start_char)
    return next((x for x in around if x.kind in (HEADING, LINE) and x.value), None)


def message_of(span: Span) -> Offsets | None:
    """The extent of its message, or of its story in a file of news."""
    around = sections_around(span.doc, span.start_char)
    return next((x.span for x in around if x.kind not in (HEADING, LINE)), None)
