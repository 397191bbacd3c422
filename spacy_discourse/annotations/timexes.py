"""`doc.spans["timexes"]` and `span._.timex`."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from spacy.tokens import Doc, Span

from . import store
from .attributes import look_up, stored, update
from .layer import Extension, SpanLayer
from .record import Record, TimexRecord
from .types import Timex


def get_timex(span: Span) -> Timex | None:
    found = look_up(span, store.TIMEXES)
    if found is None:
        return None
    start, end = (found.get(name) for name in ("start", "end"))
    return Timex(
        found.get("value"),
        datetime.fromisoformat(start) if start else None,
        datetime.fromisoformat(end) if end else None,
        found.get("anchor"),
        found.get("offset"),
    )


def set_timex(span: Span, timex: Timex) -> None:
    update(span, store.TIMEXES, _pack_timex(timex) | {"derived": False})


def given_value(span: Span) -> str | None:
    """The value that a user set, as against one that the normalizer derived."""
    found = stored(span, store.TIMEXES)
    return None if found.get("derived") else found.get("value")


def fill_timex(span: Span, timex: Timex, *, overrule: bool) -> None:
    """Store what the normalizer derived, keeping what a user set unless told to `overrule` it."""
    found = stored(span, store.TIMEXES)
    is_given = not found.get("derived") and not overrule
    given = {name: found[name] for name in _pack_timex(timex) if is_given and found.get(name)}
    update(span, store.TIMEXES, _pack_timex(timex) | given | {"derived": not given})


def _pack_timex(timex: Timex) -> dict[str, Any]:
    start, end = (moment and moment.isoformat() for moment in (timex.start, timex.end))
    return asdict(timex) | {"start": start, "end": end}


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
        value=found.get("value"),
        earliest=earliest,
        latest=latest,
        anchor=found.get("anchor"),
        offset=found.get("offset"),
    )


LAYER = SpanLayer(
    name=store.TIMEXES,
    extensions=[Extension(Span, "timex", get_timex, set_timex)],
    export=_export,
    relative_to=["dct", "anchors"],
    # The normalizer could not derive the values again, so they count as given.
    detached={"derived": False},
)
