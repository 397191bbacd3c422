"""`doc.spans["events"]` and `span._.event`."""

from dataclasses import asdict

from spacy.tokens import Doc, Span

from . import store
from .attributes import look_up, stored, update
from .layer import Extension, SpanLayer
from .record import EventRecord, Record
from .types import Event


def get_event(span: Span) -> Event | None:
    found = look_up(span, store.EVENTS)
    return None if found is None else Event(**found)


def set_event(span: Span, event: Event) -> None:
    update(span, store.EVENTS, asdict(event))


def _export(doc: Doc, record: Record) -> list[EventRecord] | None:
    if store.EVENTS not in doc.spans:
        return None
    return [
        EventRecord(
            id=f"e{i}",
            start=span.start_char,
            end=span.end_char,
            label=span.label_ or None,
            # A record has `doc_time` as a link.
            **{name: x for name, x in stored(span, store.EVENTS).items() if name != "doc_time"},
        )
        for i, span in enumerate(store.spans_of(doc, store.EVENTS), start=1)
    ]


LAYER = SpanLayer(
    name=store.EVENTS,
    extensions=[Extension(Span, "event", get_event, set_event)],
    export=_export,
    relative_to=["dct"],
    detached={"doc_time": None},
)
