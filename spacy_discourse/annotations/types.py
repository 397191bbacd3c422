"""The objects that the extensions return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from spacy.tokens import Span

# TimeML's four, and the two that THYME adds.
TIMEX_TYPES = ("DATE", "TIME", "DURATION", "SET", "PREPOSTEXP", "QUANTIFIER")


@dataclass(frozen=True)
class Event:
    """Attributes of an event. Tense and aspect take TimeML's values; None is unknown."""

    tense: str | None = None
    aspect: str | None = None
    negated: bool = False
    actual: bool = True
    doc_time: str | None = None
    # ACTUAL, HEDGED, HYPOTHETICAL or GENERIC.
    modality: str | None = None
    # "patient", "family" or "other".
    experiencer: str | None = None
    # "verbal" or "nominal".
    form: str | None = None
    # "state", "activity", "accomplishment" or "achievement".
    lexical_aspect: str | None = None


@dataclass(frozen=True)
class Timex:
    """The TIMEX3 value of a time expression and its first and last moment, where known."""

    value: str | None = None
    start: datetime | None = None
    end: datetime | None = None
    # The event that it counts from, and a signed ISO duration from there: "surgery" and "P3D".
    anchor: str | None = None
    offset: str | None = None


@dataclass(frozen=True)
class TLink:
    """A temporal link, read as "source relation target"."""

    source: Span
    relation: str
    target: Span
    score: float = 1.0
    # What the model gave each label, VAGUE included.
    probabilities: Mapping[str, float] = field(default_factory=dict, compare=False, repr=False)
    # The model alone would have chosen otherwise.
    changed: bool = field(default=False, compare=False)
    pinned: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class DatePin:
    """Fixes a time expression's value, or the date that an event falls within."""

    span: Span
    value: str | date


@dataclass(frozen=True)
class Bridge:
    """An anaphor that is understood through an earlier, different entity."""

    anaphor: Span
    antecedent: Span
    kind: str | None = None
    score: float = 1.0
    # The same anaphor with its next likeliest antecedents.
    runners_up: tuple["Bridge", ...] = field(default=(), compare=False, repr=False)
    # Lines of everyday knowledge that speak of both ends.
    evidence: tuple[str, ...] = field(default=(), compare=False, repr=False)
