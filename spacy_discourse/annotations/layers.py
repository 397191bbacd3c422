"""The table of annotation layers, and everything that is done to all of them."""

from collections.abc import Iterable
from itertools import accumulate

from spacy.tokens import Doc

from ..errors import DiscourseError
from . import (
    anchors,
    bridges,
    citations,
    claims,
    dct,
    entities,
    event_dates,
    event_vectors,
    events,
    mentions,
    pins,
    roles,
    salience,
    sections,
    store,
    timexes,
    tlinks,
    vectors,
)
from .layer import Part
from .record import Record

# A layer comes after those that its export refers to.
LAYERS = (
    dct.LAYER,
    anchors.LAYER,
    *sections.LAYERS,
    events.LAYER,
    timexes.LAYER,
    event_dates.LAYER,
    claims.LAYER,
    salience.LAYER,
    *event_vectors.LAYERS,
    tlinks.SCHEME,
    tlinks.LAYER,
    pins.LAYER,
    mentions.LAYER,
    mentions.ANAPHORS,
    *entities.LAYERS,
    bridges.LAYER,
    roles.LAYER,
    vectors.LAYER,
    citations.LAYER,
)


def register_extensions() -> None:
    for layer in LAYERS:
        for owner, name, getter, setter in layer.extensions:
            owner.set_extension(name, getter=getter, setter=setter, force=True)


def scored_record(doc: Doc) -> Record:
    """A Doc's annotations, with their scores. A layer that nothing has set is left out."""
    record = Record(text=doc.text)
    for layer in LAYERS:
        if layer.export is not None:
            setattr(record, layer.name, layer.export(doc, record))
    return record


def realign_spans(doc: Doc) -> Doc:
    """Repair the span groups after `Doc.retokenize`, which leaves their token indices stale.

    Args:
        doc: The Doc, which is changed in place.

    Returns:
        The same Doc, with its events, times and mentions on the tokens that now cover them.
    """
    for layer in LAYERS:
        layer.realign(doc)
    return doc


def merge_docs(docs: Iterable[Doc]) -> Doc:
    """Concatenate Docs as `Doc.from_docs` does, and keep the annotations that it drops.

    `dct` and `anchors` are kept if all the Docs share them. If their `dct` differs, nothing is
    left for an event's `doc_time` to refer to, so that is cleared too.

    Args:
        docs: The Docs, in order. Empty ones are passed over.

    Returns:
        A new Doc.

    Raises:
        DiscourseError: No Doc has a token, or their graph vectors differ in width.
    """
    whole = [realign_spans(doc) for doc in docs if len(doc)]
    if not whole:
        raise DiscourseError("merge_docs needs at least one Doc that is not empty.")
    for doc in whole:
        store.check_kept(doc, store.EVENTS, store.EVENTS)
        store.check_kept(doc, bridges.LAYER.name, store.MENTIONS)
    # A DocBin drops the tensor, and spaCy cannot join a Doc that has one with one that has none.
    is_mixed = len({doc.tensor.shape[1:] for doc in whole}) > 1
    merged = Doc.from_docs(whole, exclude=["tensor"] if is_mixed else [])  # type: ignore[call-arg]
    store.reset(merged)
    firsts = accumulate(map(len, whole), initial=0)
    parts = [Part(doc, merged[first].idx) for doc, first in zip(whole, firsts, strict=False)]
    for layer in LAYERS:
        if (value := layer.merge(parts)) is not None:
            store.write(merged, layer.name, value)
    # Each part numbered its clusters from 1.
    entities.LAYER.realign(merged)
    return merged
