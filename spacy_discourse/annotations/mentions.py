"""`doc.spans["mentions"]`, and the `doc.spans["anaphors"]` that a user may give."""

from spacy.tokens import Doc

from . import store
from .bridges import get_bridges
from .layer import SpanLayer
from .record import MentionRecord, Record


def _export(doc: Doc, record: Record) -> list[MentionRecord] | None:
    """With the ends of bridges, which a record can only name as mentions."""
    if store.MENTIONS not in doc.spans:
        return None
    spans = store.spans_of(doc, store.MENTIONS)
    spans += [end for bridge in get_bridges(doc) for end in (bridge.anaphor, bridge.antecedent)]
    return [
        MentionRecord(id=f"m{i}", start=start, end=end)
        for i, (start, end) in enumerate(dict.fromkeys(map(store.offsets, spans)), start=1)
    ]


LAYER = SpanLayer(name=store.MENTIONS, export=_export)
ANAPHORS = SpanLayer(name=store.ANAPHORS)
