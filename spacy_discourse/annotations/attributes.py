"""`span._.event` and `span._.timex`.

Attributes are kept on their own span group, so replacing the group discards them.
"""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from spacy.tokens import Span

from ..errors import DiscourseError
from . import store
from .types import Event, Timex

FIELD = "attributes"


def get_event(span: Span) -> Event | None:
    stored = _lookup(span, store.EVENTS)
    return None if stored is None else Event(**stored)


def set_event(span: Span, event: Event) -> None:
    _store(span, store.EVENTS, asdict(event))


def get_timex(span: Span) -> Timex | None:
    stored = _lookup(span, store.TIMEXES)
    if stored is None:
        return None
    start, end = (stored.get(name) for name in ("start", "end"))
    return Timex(
        stored.get("value"),
        start and datetime.fromisoformat(start),
        end and datetime.fromisoformat(end),
    )


def set_timex(span: Span, timex: Timex) -> None:
    start, end = (moment and moment.isoformat() for moment in (timex.start, timex.end))
    _store(span, store.TIMEXES, {"value": timex.value, "start": start, "end": end})


def has_attributes(span: Span, group: str) -> bool:
    return store.offset_key(*store.offsets(span)) in store.read(span.doc, group, FIELD, {})


def _lookup(span: Span, group: str) -> dict[str, Any] | None:
    """The span's stored attributes; empty for a bare member of the group; else None."""
    doc = span.doc
    table = store.read(doc, group, FIELD, {})
    stored = table.get(store.offset_key(*store.offsets(span)))
    if stored is not None:
        return stored
    for member in doc.spans.get(group, ()):
        if span.start_char <= member.start_char and member.end_char <= span.end_char:
            # A member that was merged into a longer token is now that token.
            current = store.unpack_span(doc, store.pack_span(member))
            if store.offsets(current) == store.offsets(span):
                return table.get(store.offset_key(*store.offsets(member)), {})
    return None


def _store(span: Span, group: str, attributes: dict[str, Any]) -> None:
    if group not in span.doc.spans:
        raise DiscourseError(f"Put the span in doc.spans[{group!r}] before you set its attributes.")
    table = store.read(span.doc, group, FIELD, {})
    table[store.offset_key(*store.offsets(span))] = attributes
    store.write(span.doc, group, FIELD, table)
