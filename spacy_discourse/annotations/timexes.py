"""`doc.spans["timexes"]` and `span._.timex`."""

from datetime import datetime
from typing import Any

from spacy.tokens import Doc, Span

from . import store
from .attributes import look_up, stored, update
from .layer import Extension, SpanLayer
from .record import Record, TimexRecord
from .types import Timex

# Stored as they are.
_TEXTS = ("value", "anchor", "offset", "zone", "range", "mod", "quant", "freq")


def get_timex(span: Span) -> Timex | None:
    found = look_up(span, store.TIMEXES)
    if found is None:
        return None
    start, end = (found.get(name) for name in ("start", "end"))
    return Timex(
        start=datetime.fromisoformat(start) if start else None,
        end=datetime.fromisoformat(end) if end else None,
        **{name: found.get(name) for name in _TEXTS},
    )


def set_timex(span: Span, timex: Timex) -> None:
    update(span, store.TIMEXES, _pack_timex(timex) | {"derived": False})


def given_value(span: Span) -> str | None:
    """The value that a user set, as against one that the normalizer derived."""
    found = stored(span, store.TIMEXES)
    return None if found.get("derived") else found.get("value")


def fill_timex(span: Span, timex: Timex, *, overrule: bool, is_settled: bool = False) -> None:
    """Store what the normalizer derived, keeping what a user set unless told to `overrule` it.

    A value `is_settled` if it rests on more than the span's own words, so that no later
    component should count it from another date.
    """
    found, packed = stored(span, store.TIMEXES), _pack_timex(timex)
    is_given = not found.get("derived") and not overrule
    given = {name: found[name] for name in packed if is_given and found.get(name)}
    update(span, store.TIMEXES, packed | given | {"derived": not given, "settled": is_settled})


def _pack_timex(timex: Timex) -> dict[str, Any]:
    start, end = (moment and moment.isoformat() for moment in (timex.start, timex.end))
    return vars(timex) | {"start": start, "end": end}


def _export(doc: Doc, record: Record) -> list[TimexRecord] | None:
    if store.TIMEXES not in doc.spans:
        return None
    spans = store.spans_of(doc, store.TIMEXES)
    return [_export_timex(span, f"t{i}") for i, span in enumerate(spans, start=1)]


def _export_timex(span: Span, name: str) -> TimexRecord:
    found = stored(span, store.TIMEXES)
    # To the second.
    earliest, latest = (found.get(end) and found[end][:19] for end in ("start", "end"))
    return TimexRecord(
        id=name,
        start=span.start_char,
        end=span.end_char,
        label=span.label_ or "DATE",
        earliest=earliest,
        latest=latest,
        **{name: found.get(name) for name in _TEXTS},
    )


LAYER = SpanLayer(
    name=store.TIMEXES,
    extensions=[Extension(Span, "timex", get_timex, set_timex)],
    export=_export,
    relative_to=["dct", "anchors"],
    # The normalizer could not derive the values again, so they count as given.
    detached={"derived": False},
)
