"""Between Docs and records: the labels that a reference Doc teaches, or a processed one gives."""

from spacy.tokens import Doc, Span

from . import store
from .layer import SpanLayer
from .layers import LAYERS, scored_record
from .record import (
    Extent,
    Record,
)


def attach_gold(doc: Doc, record: Record) -> None:
    """Keep a record on a reference Doc, since it says more than the extensions can."""
    store.write(doc, "gold", record.model_dump_json(exclude={"tokens"}))


def give_spans(doc: Doc, record: Record) -> None:
    """Set the span groups that the record has, with their labels and no other attribute."""
    for group in (layer.name for layer in LAYERS if isinstance(layer, SpanLayer)):
        if (items := getattr(record, group, None)) is not None:
            spans = [covering_span(doc, item, item.label or "") for item in items]
            doc.spans[group] = [span for span in spans if span is not None]


def covering_span(doc: Doc, extent: Extent, label: str = "") -> Span | None:
    return doc.char_span(extent.start, extent.end, label=label, alignment_mode="expand") or None


def gold_of(doc: Doc) -> Record:
    attached = store.read(doc, "gold")
    return to_record(doc) if attached is None else Record.model_validate_json(attached)


def to_record(doc: Doc) -> Record:
    """A Doc's annotations as labels: without the scores and evidence of a prediction."""
    record = scored_record(doc)
    for link in record.tlinks or ():
        link.score = None
    for bridge in record.bridges or ():
        bridge.score = bridge.evidence = None
    return record
