"""`span._.event` and `span._.timex`.

They are kept apart from the span groups, so that filtering or replacing a group loses nothing.
"""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from spacy.tokens import Doc, Span

from . import store
from .types import Event, Timex


def get_event(span: Span) -> Event | None:
    found = _lookup(span, store.EVENTS)
    return None if found is None else Event(**found)


def set_event(span: Span, event: Event) -> None:
    update(span, store.EVENTS, asdict(event))


def get_timex(span: Span) -> Timex | None:
    found = _lookup(span, store.TIMEXES)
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


def stored(span: Span, group: str) -> dict[str, Any]:
    """Only the attributes that were set, without defaults."""
    return _table(span.doc, group).get(store.offset_key(*store.offsets(span)), {})


def update(span: Span, group: str, attributes: dict[str, Any]) -> None:
    table = _table(span.doc, group)
    table[store.offset_key(*store.offsets(span))] = stored(span, group) | attributes
    store.write(span.doc, group, table)


def clear(doc: Doc, group: str) -> None:
    store.write(doc, group, {})


def _table(doc: Doc, group: str) -> dict[str, dict[str, Any]]:
    return store.read(doc, group, {})


def _lookup(span: Span, group: str) -> dict[str, Any] | None:
    """The span's attributes; empty for a member of the group that has none; else None."""
    if found := stored(span, group):
        return found
    for member in store.members(span.doc, group):
        start, end = member[:2]
        # A member that was merged into a longer token is now that token.
        is_inside = span.start_char <= start and end <= span.end_char
        if is_inside and store.offsets(store.unpack_span(span.doc, member)) == store.offsets(span):
            return _table(span.doc, group).get(store.offset_key(start, end), {})
    return None
