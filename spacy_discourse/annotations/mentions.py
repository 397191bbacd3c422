"""`doc.spans["mentions"]`, and the `doc.spans["anaphors"]` that a user may give."""

from typing import Any

from spacy.tokens import Doc

from . import store
from .bridges import get_bridges
from .entities import by_id, has_entities
from .layer import SpanLayer
from .record import MentionRecord, Record


def _export(doc: Doc, record: Record) -> list[MentionRecord] | None:
    """With the ends of bridges and the entities' own, which a record can only name as mentions."""
    if store.MENTIONS not in doc.spans and not has_entities(doc):
        return None
    spans = store.spans_of(doc, store.MENTIONS)
    spans += [end for bridge in get_bridges(doc) for end in (bridge.anaphor, bridge.antecedent)]
    labels: dict[tuple[int, int], dict[str, Any]] = {store.offsets(span): {} for span in spans}
    for key, entity in by_id(doc).items():
        for span in entity.mentions:
            labels[store.offsets(span)] = {"entity": key, "label": entity.kind}
    return [
        MentionRecord(id=f"m{i}", start=start, end=end, **label)
        for i, ((start, end), label) in enumerate(labels.items(), start=1)
    ]


LAYER = SpanLayer(name=store.MENTIONS, export=_export)
ANAPHORS = SpanLayer(name=store.ANAPHORS)
