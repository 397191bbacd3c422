"""How central each event is to its text."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span

from . import store
from .event_rows import row_of, with_events
from .layer import RowLayer
from .record import Record, SalienceRecord

FIELD = "salience"


def get_salience(event: Span) -> float | None:
    """From 0 to 1, or None if nothing has judged the event."""
    row = row_of(event, FIELD)
    return None if row is None else row["score"]


def set_salience(doc: Doc, scores: Iterable[tuple[Span, float]]) -> None:
    """The events are in reading order."""
    store.write(doc, FIELD, [{"event": store.offsets(x), "score": score} for x, score in scores])


def _export(doc: Doc, record: Record) -> list[SalienceRecord] | None:
    if store.read(doc, FIELD) is None:
        return None
    return [
        SalienceRecord(start=event.start_char, end=event.end_char, score=round(row["score"], 3))
        for event, row in with_events(doc, FIELD)
    ]


LAYER = RowLayer(name=FIELD, export=_export, spans=["event"])
