"""Predictions for one labelled text, with more or less of its gold given."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ...annotations import store
from ...annotations.gold import covering_span
from ...annotations.layers import scored_record
from ...annotations.record import DCT, Record, SpanRecord

_NORMALIZER, _LINKER, _RESOLVER = "timex_normalizer", "temporal_linker", "bridging_resolver"
_AFTER_TAGGING = ("event_context", "lexical_aspect", _NORMALIZER, _LINKER)
_HEADS = ("event_tagger", *_AFTER_TAGGING, "mention_detector", _RESOLVER)


class Trial:
    """Encodes the text once, and runs the heads on a copy for each condition."""

    def __init__(self, nlp: Language, gold: Record) -> None:
        self.gold = gold
        self._nlp = nlp
        doc = nlp.make_doc(gold.text)
        doc._.dct, doc._.anchors = gold.dct, gold.anchors
        self.doc = nlp(doc, disable=[*_HEADS, "cleaner"])

    def has(self, name: str) -> bool:
        return name in self._nlp.pipe_names

    @cached_property
    def raw(self) -> Record:
        return self._run(self.doc.copy(), *_HEADS)

    def without_ilp(self) -> Record:
        with self._settings(_LINKER, consistent=False):
            return self._run(self.doc.copy(), "event_tagger", *_AFTER_TAGGING)

    @cached_property
    def gold_events(self) -> Record:
        """Events and times are given without attributes, so every event counts as actual."""
        return self._run(self._with_gold_nodes(), *_AFTER_TAGGING)

    def gold_pairs(self, scheme: str) -> Record:
        """The linker is asked about one scheme's pairs only, and may not answer VAGUE."""
        doc = self._with_gold_nodes()
        spans = {node.id: covering_span(doc, node) for node in self.gold.nodes}
        pairs: list[tuple[Span, Span | None]] = []
        for link in self.gold.tlinks or ():
            ends = [spans[end] for end in (link.source, link.target) if end != DCT]
            if link.scheme == scheme and ends and ends[0] is not None:
                pairs.append((ends[0], ends[1] if len(ends) > 1 else None))
        with self._settings(
            _LINKER,
            candidates=lambda _: pairs,
            threshold=0.0,
            distant_time_threshold=0.0,
            direct_dates=False,
        ):
            return self._run(doc, *_AFTER_TAGGING)

    def gold_anaphors(self) -> Record:
        doc, mentions = self.doc.copy(), self.gold.mentions or []
        anaphors = {bridge.anaphor for bridge in self.gold.bridges or ()}
        doc.spans[store.MENTIONS] = _spans(doc, mentions)
        doc.spans[store.ANAPHORS] = _spans(doc, [m for m in mentions if m.id in anaphors])
        with self._settings(_RESOLVER, given_anaphors=True):
            return self._run(doc, _RESOLVER)

    def _with_gold_nodes(self) -> Doc:
        doc = self.doc.copy()
        doc.spans[store.EVENTS] = _spans(doc, self.gold.events or ())
        doc.spans[store.TIMEXES] = _spans(doc, self.gold.timexes or ())
        return doc

    def _run(self, doc: Doc, *names: str) -> Record:
        for name in names:
            if self.has(name):
                doc = self._nlp.get_pipe(name)(doc)
        return scored_record(doc)

    @contextmanager
    def _settings(self, name: str, **settings: Any) -> Iterator[None]:
        attributes = vars(self._nlp.get_pipe(name))
        before = {key: attributes[key] for key in settings}
        attributes.update(settings)
        try:
            yield
        finally:
            attributes.update(before)


def _spans(doc: Doc, items: Iterable[SpanRecord]) -> list[Span]:
    spans = [covering_span(doc, item, getattr(item, "label", None) or "") for item in items]
    return [span for span in spans if span is not None]
