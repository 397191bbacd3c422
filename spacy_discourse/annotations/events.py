"""`doc.spans["events"]` and `span._.event`."""

from spacy.tokens import Doc, Span

from . import store
from .attributes import key_of, look_up, stored, update
from .event_dates import DATES, get_dating, give_dates
from .layer import Extension, SpanLayer
from .record import EventRecord, Record
from .types import Event


def get_event(span: Span) -> Event | None:
    key = key_of(span, store.EVENTS)
    if key is None:
        return None
    dating = get_dating(span, key)
    dates = {name: getattr(dating, name) for name in DATES}
    return Event(**(look_up(span, store.EVENTS) or {}), **dates)


def set_event(span: Span, event: Event) -> None:
    give_dates(span, event.date, event.began, event.ended)
    update(span, store.EVENTS, {name: x for name, x in vars(event).items() if name not in DATES})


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
