"""A timeline's rows, and the questions that their dates alone can answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any, overload

from spacy.tokens import Span

from ..annotations.citations import get_citation
from ..annotations.types import Entity, EventDate
from ..errors import DiscourseError
from ..timex.values import TICK, Period, Unit, describe, period_of, period_of_date, value_at

ACTUAL = "actual"
OTHER_STATUSES = ("planned", "negated", "hypothetical", "hedged", "third-party", "alleged")

When = date | str

_NAMES = {"SP": "spring", "SU": "summer", "FA": "autumn", "WI": "winter", "WE": "weekend"}
_NAMES |= {"MO": "morning", "MI": "midday", "AF": "afternoon", "EV": "evening", "NI": "night"}
_NAMES["DT"] = "daytime"


@dataclass(frozen=True)
class Row:
    """One thing that happened: an entry of a timeline.

    Attributes:
        clause: The event with its subject and object, in the text's own words.
        when: Its date in words, for people. With no date, its bounds; with neither, empty.
        earliest: It starts no earlier than this. None is no limit.
        latest: It ends no later than this. None is no limit.
        status: "actual", "planned", "negated", "hypothetical", "hedged", "third-party" or
            "alleged".
        tie_break: True if nothing says that it starts after the row above it.
        event: The first mention of the event.
        mentions: Every mention of the event.
        subject: The clause's subject, if it has one.
        object: The clause's object, if it has one.
        source: Its document, in a merged timeline.
        date: The best estimate of when it happened, or began if it lasts. None where the text
            gives no ground for one. Its `start` and `end` are cut to `earliest` and `latest`.
        began: When it began, if it lasts.
        ended: When it ended, if it lasts.
        summary: The row as a statement that stands alone, with names for pronouns.
        roles: The Spans of its "agent", "patient", "recipient", "place" and "content".
        claimed_by: Who asserts it. None for the author.
        salience: How central it is to the text, from 0 to 1. None if nothing has judged that.
    """

    clause: str
    when: str
    earliest: datetime | None = field(repr=False)
    latest: datetime | None = field(repr=False)
    status: str
    tie_break: bool
    event: Span = field(repr=False)
    mentions: tuple[Span, ...] = field(repr=False)
    subject: Span | None = field(repr=False)
    object: Span | None = field(repr=False)
    source: Any = None
    date: EventDate | None = field(default=None, repr=False)
    began: EventDate | None = field(default=None, repr=False)
    ended: EventDate | None = field(default=None, repr=False)
    summary: str = field(default="", repr=False)
    roles: dict[str, Span] = field(default_factory=dict, repr=False, hash=False)
    claimed_by: Entity | None = field(default=None, repr=False)
    salience: float | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not self.summary:
            object.__setattr__(self, "summary", self.clause)

    @property
    def sentence(self) -> Span:
        """The sentence that its event stands in."""
        doc = self.event.doc
        return self.event.sent if doc.has_annotation("SENT_START") else doc[:]

    @property
    def basis(self) -> str:
        """What `when` rests on: its date's basis, `"bounds"` if it has only those, or nothing."""
        found = self.date or self.ended
        return found.basis if found else "bounds" if self.when else ""

    @property
    def citation(self) -> str | None:
        """Where its event stands, such as "report.pdf, page 3". None if no file was read."""
        return get_citation(self.event)

    def __str__(self) -> str:
        notes = [self.when, self.status if self.status != ACTUAL else ""]
        return self.clause + (f" ({', '.join(filter(None, notes))})" if any(notes) else "")


class Rows(Sequence[Row]):
    """In chronological order."""

    _rows: list[Row]
    # The date that stands in for each row when timelines are merged.
    _sorted_by: list[datetime]

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        return self._rows[index]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)} rows>"

    def between(self, start: When | None, end: When | None, *, possibly: bool = False) -> list[Row]:
        """The rows that lie within two dates, both included.

        Args:
            start: A date, a datetime, or a value such as "2024-03". None is no limit.
            end: The same, for the last date.
            possibly: Give every row that may touch the period, and not only those surely inside it.

        Raises:
            DiscourseError: An argument is not a date, or the start is after the end.
        """
        first = datetime.min if start is None else _period(start).start
        last = datetime.max if end is None else _period(end).end
        if first >= last:
            raise DiscourseError(f"The start, {start}, is after the end, {end}.")
        extents = [(row.earliest or datetime.min, row.latest or datetime.max) for row in self]
        return [
            row
            for row, (earliest, latest) in zip(self, extents, strict=True)
            if (
                earliest < last and first <= latest
                if possibly
                else first <= earliest and latest <= last
            )
        ]

    def before(self, when: When) -> list[Row]:
        """The rows that surely end before a date.

        Args:
            when: A date, a datetime, or a value such as "2024-03".
        """
        start = _period(when).start
        return [row for row in self if row.latest and row.latest < start]

    def after(self, when: When) -> list[Row]:
        """The rows that surely start after a date.

        Args:
            when: A date, a datetime, or a value such as "2024-03".
        """
        end = _period(when).end
        return [row for row in self if row.earliest and row.earliest >= end]

    def during(self, when: When) -> list[Row]:
        """The rows that surely lie within a date.

        Args:
            when: A date, a datetime, or a value such as "2024-03".
        """
        return self.between(when, when)

    def to_records(self) -> list[dict[str, Any]]:
        """The rows as plain values, ready for JSON or a DataFrame.

        Returns:
            A dict for each row, with the row's fields and its event's `start_char` and `end_char`.
            Spans are given as text, dates as ISO strings, and `mentions` as a count.
        """
        return [
            {
                "source": row.source,
                "when": row.when,
                "earliest": row.earliest and row.earliest.isoformat(timespec="seconds"),
                "latest": row.latest and row.latest.isoformat(timespec="seconds"),
                "clause": row.clause,
                "status": row.status,
                "tie_break": row.tie_break,
                "subject": row.subject and row.subject.text,
                "event": row.event.text,
                "object": row.object and row.object.text,
                "start_char": row.event.start_char,
                "end_char": row.event.end_char,
                "mentions": len(row.mentions),
                "date": row.date and row.date.value,
                "began": row.began and row.began.value,
                "ended": row.ended and row.ended.value,
                "basis": row.basis or None,
                "score": (found := row.date or row.ended) and round(found.score, 3),
                "citation": row.citation,
                "summary": row.summary,
                "sentence": " ".join(row.sentence.text.split()),
                "roles": {role: span.text for role, span in row.roles.items()},
                "claimed_by": row.claimed_by and row.claimed_by.name,
                "salience": row.salience and round(row.salience, 3),
            }
            for row in self
        ]


def _period(when: When) -> Period:
    period = period_of_date(when) if isinstance(when, date) else period_of(str(when))
    if period is None:
        raise DiscourseError(
            f"{when!r} is not a date. Give a date, a datetime, or a value such as '2024', "
            "'2024-03', '2024-W12' or '2024-03-22T09:30'."
        )
    return period


def in_words(start: datetime | None, end: datetime | None) -> str:
    """`end` is the first moment after the stretch."""
    if start and end:
        value = describe(Period(start, end))
        if value and len(value) > 2:
            return readable(value)
        unit = min(_largest_unit(start), _largest_unit(end))
        first, last = value_at(start, unit), value_at(end - TICK, unit)
        is_one_day = unit < Unit.DAY and first[:10] == last[:10]
        return readable(f"{first} to {last[11:] if is_one_day else last}")
    if start:
        return readable(f"from {value_at(start, _largest_unit(start))}")
    return readable(f"by {value_at(end - TICK, _largest_unit(end))}") if end else ""


def readable(value: str) -> str:
    """A TIMEX3 value for people."""
    if value.isdigit() and len(value) < 4:
        return f"{value:0<4}s"
    named = re.sub(r"[T-]([A-Z]{2})$", lambda match: f" {_NAMES.get(match[1], match[1])}", value)
    return named.replace("T", " ")


def _largest_unit(moment: datetime) -> Unit:
    """Of those that start at a moment."""
    if moment.time() != time():
        return Unit.SECOND if moment.second else Unit.MINUTE
    return Unit.DAY if moment.day > 1 else Unit.MONTH if moment.month > 1 else Unit.YEAR
