"""Layers that have a row for each event, in reading order, with its offsets under "event"."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from spacy.tokens import Doc, Span

from . import store


def row_of(event: Span, field: str) -> dict[str, Any] | None:
    """The first row that starts within the event, which retokenizing may have widened."""
    rows = store.read(event.doc, field) or ()
    i = bisect_left(rows, event.start_char, key=lambda row: row["event"][0])
    return rows[i] if i < len(rows) and rows[i]["event"][0] < event.end_char else None


def with_events(doc: Doc, field: str) -> Iterator[tuple[Span, dict[str, Any]]]:
    """The events that have a row, each with it."""
    for event in store.spans_of(doc, store.EVENTS):
        if (row := row_of(event, field)) is not None:
            yield event, row
