"""Between Docs and records: the labels that a reference Doc teaches, or a processed one gives."""

from spacy.tokens import Doc, Span

from . import attributes, store
from .links import get_bridges, get_tlinks
from .record import (
    DCT,
    BridgeRecord,
    EventRecord,
    Extent,
    LinkRecord,
    MentionRecord,
    Record,
    TimexRecord,
)


def attach_gold(doc: Doc, record: Record) -> None:
    """Keep a record on a reference Doc, since it says more than the extensions can."""
    store.write(doc, "gold", record.model_dump_json(exclude={"tokens"}))


def give_spans(doc: Doc, record: Record) -> None:
    """Set the span groups that the record has, with their labels and no other attribute."""
    for group in (store.EVENTS, store.TIMEXES, store.MENTIONS):
        if (items := getattr(record, group)) is not None:
            spans = [covering_span(doc, item, item.label or "") for item in items]
            doc.spans[group] = [span for span in spans if span is not None]


def covering_span(doc: Doc, extent: Extent, label: str = "") -> Span | None:
    return doc.char_span(extent.start, extent.end, label=label, alignment_mode="expand") or None


def gold_of(doc: Doc) -> Record:
    attached = store.read(doc, "gold")
    return to_record(doc) if attached is None else Record.model_validate_json(attached)


def to_record(doc: Doc) -> Record:
    """A Doc's annotations. A layer that nothing has set is left out."""
    dct, anchors = store.read(doc, "dct"), store.read(doc, "anchors")
    record = Record(text=doc.text, dct=dct, anchors=anchors or None)
    _add_temporal(record, doc)
    _add_bridging(record, doc)
    return record


def _extent(span: Span, name: str) -> dict:
    return {"id": name, "start": span.start_char, "end": span.end_char}


def _timex(span: Span, name: str) -> TimexRecord:
    found = attributes.stored(span, store.TIMEXES)
    # To the second.
    earliest, latest = (found.get(end) and found[end][:19] for end in ("start", "end"))
    return TimexRecord(
        **_extent(span, name),
        label=span.label_ or "DATE",
        value=found.get("value"),
        earliest=earliest,
        latest=latest,
        anchor=found.get("anchor"),
        offset=found.get("offset"),
    )


def _add_temporal(record: Record, doc: Doc) -> None:
    scheme = store.read(doc, "scheme", "interval")
    links = []
    if store.EVENTS in doc.spans:
        record.events = []
        for i, span in enumerate(store.spans_of(doc, store.EVENTS), start=1):
            fields = dict(attributes.stored(span, store.EVENTS))
            if doc_time := fields.pop("doc_time", None):
                links.append((f"e{i}", doc_time, DCT))
            label = span.label_ or None
            record.events.append(EventRecord(**_extent(span, f"e{i}"), label=label, **fields))
    if store.TIMEXES in doc.spans:
        record.timexes = [
            _timex(span, f"t{i}")
            for i, span in enumerate(store.spans_of(doc, store.TIMEXES), start=1)
        ]
    ids = {node.offsets: node.id for node in record.nodes}
    for link in get_tlinks(doc):
        source, target = ids.get(store.offsets(link.source)), ids.get(store.offsets(link.target))
        if source and target:
            links.append((source, link.relation, target))
    if links or store.read(doc, "tlinks") is not None:
        record.tlinks = [
            LinkRecord(source=source, relation=relation, target=target, scheme=scheme)
            for source, relation, target in links
        ]


def _add_bridging(record: Record, doc: Doc) -> None:
    if store.MENTIONS not in doc.spans:
        return
    bridges = get_bridges(doc)
    spans = store.spans_of(doc, store.MENTIONS)
    spans += [end for bridge in bridges for end in (bridge.anaphor, bridge.antecedent)]
    distinct = {store.offsets(span): span for span in spans}
    ids = {offsets: f"m{i}" for i, offsets in enumerate(distinct, start=1)}
    record.mentions = [MentionRecord(**_extent(span, ids[at])) for at, span in distinct.items()]
    if store.read(doc, "bridges") is not None:
        record.bridges = [
            BridgeRecord(
                anaphor=ids[store.offsets(bridge.anaphor)],
                antecedent=ids[store.offsets(bridge.antecedent)],
                kinds=[bridge.kind] if bridge.kind else [],
            )
            for bridge in bridges
        ]
