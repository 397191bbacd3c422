"""Repairing span groups after `Doc.retokenize`, which leaves their token indices as they were."""

from spacy.tokens import Doc

from . import attributes, store


def is_stale(doc: Doc, group: str) -> bool:
    members = store.members(doc, group)
    return any(store.offsets(store.unpack_span(doc, x)) != x[:2] for x in members)


def realign_spans(doc: Doc) -> Doc:
    """Move the events, times and mentions to the tokens that now cover their characters."""
    for group in (store.EVENTS, store.TIMEXES, store.MENTIONS, store.ANAPHORS):
        if group in doc.spans:
            members = store.members(doc, group)
            spans = [store.unpack_span(doc, member) for member in members]
            table = store.read(doc, group, {})
            for member, span in zip(members, spans, strict=True):
                if moved := table.pop(store.offset_key(*member[:2]), None):
                    attributes.update(span, group, moved)
            attrs = doc.spans[group].attrs
            doc.spans[group] = spans
            doc.spans[group].attrs = attrs
    return doc
