"""The objects that the extensions return."""

from dataclasses import dataclass
from datetime import datetime

from spacy.tokens import Span


@dataclass(frozen=True)
class Event:
    """Attributes of an event. Tense and aspect take TimeML's values; None is unknown."""

    tense: str | None = None
    aspect: str | None = None
    negated: bool = False
    actual: bool = True
    doc_time: str | None = None


@dataclass(frozen=True)
class Timex:
    """The TIMEX3 value of a time expression and its place on the calendar, where known."""

    value: str | None = None
    start: datetime | None = None
    end: datetime | None = None


@dataclass(frozen=True)
class TLink:
    """A temporal link, read as "source relation target"."""

    source: Span
    relation: str
    target: Span
    score: float = 1.0


@dataclass(frozen=True)
class Bridge:
    """An anaphor that is understood through an earlier, different entity."""

    anaphor: Span
    antecedent: Span
    kind: str | None = None
    score: float = 1.0
