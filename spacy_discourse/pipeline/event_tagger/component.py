"""Finds events with their attributes, and time expressions with their type."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab
from torch import Tensor

from ...annotations import attributes, store
from ...annotations.gold import covering_span
from ...annotations.pins import ends_of, get_pins
from ...annotations.record import Record
from ...annotations.types import DatePin
from ...models.events import event_loss
from ...models.head import Arrays, Head, Tensors, hash_features
from ...models.losses import UNKNOWN
from ...scoring.spans import score_events
from ..head_pipe import HeadPipe, collect_labels
from ..requirements import TAGS, TREES
from ..syntax import auxiliaries, connective, is_negated, word_indices
from .time_spans import is_time_expression, settle_times

_OUTSIDE, _BEGIN, _INSIDE = range(3)
# For each layer, the outputs that classify its spans and the field that teaches each.
_ATTRIBUTES = {
    "event": {
        "event_class": "label",
        "tense": "tense",
        "aspect": "aspect",
        "negated": "negated",
        "actual": "actual",
        "modality": "modality",
    },
    "timex": {"timex_type": "label"},
}


class EventTagger(HeadPipe):
    _features = (TAGS, TREES)

    def __init__(
        self,
        vocab: Vocab,
        model: Head,
        name: str,
        *,
        threshold: float,
        actual_threshold: float,
        keep_spans: bool,
        time_grammar: bool,
        clinical_times: bool,
    ) -> None:
        super().__init__(vocab, model, name)
        self.threshold = threshold
        self.actual_threshold = actual_threshold
        self.keep_spans = keep_spans
        self.time_grammar = time_grammar
        self.clinical_times = clinical_times

    @property
    def labels(self) -> tuple[str, ...]:
        labels = self.cfg.get("labels", {})
        return (*labels.get("event_class", ()), *labels.get("timex_type", ()))

    def _learn_labels(self, records: Sequence[Record]) -> dict[str, Any]:
        events = [event for record in records for event in record.events or ()]
        timexes = [timex for record in records for timex in record.timexes or ()]
        self.cfg["labels"] = {
            "event_class": collect_labels((event.label for event in events), "OCCURRENCE"),
            "tense": collect_labels((event.tense for event in events), "NONE"),
            "aspect": collect_labels((event.aspect for event in events), "NONE"),
            # An attribute that no event teaches keeps its default.
            "negated": [False, True] if any(event.negated for event in events) else [False],
            "actual": [True, False] if any(e.actual is False for e in events) else [True],
            "timex_type": collect_labels((timex.label for timex in timexes), "DATE"),
        }
        if any(event.modality for event in events):
            self.cfg["labels"]["modality"] = collect_labels((e.modality for e in events), "ACTUAL")
        outputs = {name: len(labels) for name, labels in self.cfg["labels"].items()}
        return {"outputs": outputs | dict.fromkeys(_ATTRIBUTES, 3)}

    def _featurize(self, doc: Doc) -> tuple[Arrays, list[int]]:
        words = word_indices(doc).tolist()
        features = hash_features([_word_features(doc[i]) for i in words])
        return {"words": numpy.array(words), "features": features}, words

    def _training_data(self, doc: Doc, gold: Record) -> tuple[Arrays, Arrays] | None:
        layers: dict[str, Any] = {"event": gold.events, "timex": gold.timexes}
        layers = {layer: items for layer, items in layers.items() if items is not None}
        if not layers:
            return None
        inputs, words = self._featurize(doc)
        targets = {}
        for layer, items in layers.items():
            targets[layer] = numpy.full(len(words), _OUTSIDE)
            fields = {
                name: x for name, x in _ATTRIBUTES[layer].items() if name in self.cfg["labels"]
            }
            targets |= {name: numpy.full(len(words), UNKNOWN) for name in fields}
            for item in items:
                span = covering_span(doc, item)
                rows = _rows(inputs["words"], span) if span else slice(0, 0)
                if rows.start == rows.stop:
                    continue
                targets[layer][rows] = _INSIDE
                targets[layer][rows.start] = _BEGIN
                for name, field in fields.items():
                    labels, value = self.cfg["labels"][name], getattr(item, field)
                    targets[name][rows] = self._index(labels, value)
        return inputs, targets

    def _loss(self, logits: Tensors, targets: Tensors) -> Tensor:
        return event_loss(logits, targets)

    def _annotate(self, doc: Doc, words: list[int] | None, logits: Tensors) -> None:
        reading = _Reading(doc, words or [], logits, self.cfg["labels"])
        given_events, given_timexes = self._given(doc)
        found = reading.spans("timex", 0.5, avoid=given_events + given_timexes)
        if self.time_grammar and words:
            found = settle_times(doc, found, reading.belief("timex"), clinical=self.clinical_times)
        timexes = _added(given_timexes, found, avoid=given_events)
        found = reading.spans("event", self.threshold, avoid=given_events + timexes)
        events = _added(given_events, found)
        doc.spans[store.EVENTS] = [reading.labelled(span, "event_class") for span in events]
        doc.spans[store.TIMEXES] = [reading.labelled(span, "timex_type") for span in timexes]
        if not self.keep_spans:
            attributes.clear(doc, store.EVENTS)
            attributes.clear(doc, store.TIMEXES)
        for span in events:
            predicted = reading.attributes(span, self.actual_threshold)
            given = attributes.stored(span, store.EVENTS)
            lacking = {name: x for name, x in predicted.items() if given.get(name) is None}
            attributes.update(span, store.EVENTS, lacking)

    def _given(self, doc: Doc) -> tuple[list[Span], list[Span]]:
        """The events and times that must stay: the pinned ones, and with `keep_spans` all."""
        known_events, known_times = (
            {store.offsets(span): span for span in store.spans_of(doc, group)}
            for group in (store.EVENTS, store.TIMEXES)
        )
        events, timexes = (dict(known_events), dict(known_times)) if self.keep_spans else ({}, {})
        for pin, span in ((x, end) for x in get_pins(doc) for end in ends_of(x)):
            at = store.offsets(span)
            is_time = at in known_times or (
                at not in known_events
                and is_time_expression(span, is_dated=isinstance(pin, DatePin))
            )
            kept, known = (timexes, known_times) if is_time else (events, known_events)
            kept.setdefault(at, known.get(at, span))
        return list(events.values()), list(timexes.values())

    def _score(self, pairs: Sequence[tuple[Record, Record]]) -> dict[str, Any]:
        return score_events(pairs)


class _Reading:
    """One Doc's word-level probabilities, read as spans and their attributes."""

    def __init__(self, doc: Doc, words: list[int], logits: Tensors, labels: dict) -> None:
        self._doc, self._words, self._labels = doc, numpy.array(words), labels
        self._probabilities = {name: x.softmax(dim=-1).numpy() for name, x in logits.items()}

    def spans(self, layer: str, threshold: float, avoid: list[Span]) -> list[Span]:
        taken = {token.i for span in avoid for token in span}
        return [self._doc[start:end] for start, end in self._runs(layer, threshold, taken)]

    def belief(self, layer: str) -> numpy.ndarray:
        """For each token, the probability that it is in one of the layer's spans."""
        belief = numpy.zeros(len(self._doc))
        belief[self._words] = 1 - self._probabilities[layer][:, _OUTSIDE]
        return belief

    def _runs(self, layer: str, threshold: float, taken: set[int]) -> Iterator[list[int]]:
        run: list[int] = []
        rows = self._probabilities[layer].tolist() if self._probabilities else ()
        for i, probabilities in zip(self._words.tolist(), rows, strict=True):
            is_in = 1 - probabilities[_OUTSIDE] > threshold and i not in taken
            begins = probabilities[_BEGIN] > probabilities[_INSIDE]
            if run and (begins or not is_in or self._doc[i].is_sent_start):
                yield run
                run = []
            if is_in:
                run = [run[0] if run else i, i + 1]
        if run:
            yield run

    def _mean(self, name: str, span: Span) -> numpy.ndarray:
        rows = _rows(self._words, span)
        if rows.start + 1 == rows.stop:
            return self._probabilities[name][rows.start]
        if rows.start == rows.stop:  # A given span of whitespace.
            return numpy.ones(len(self._labels[name]))
        return self._probabilities[name][rows].mean(axis=0)

    def _best(self, name: str, span: Span) -> Any:
        return self._labels[name][self._mean(name, span).argmax()]

    def labelled(self, span: Span, name: str) -> Span:
        label = span.label_ or self._best(name, span)
        return Span(span.doc, span.start, span.end, label, kb_id=span.kb_id_, span_id=span.id_)

    def attributes(self, span: Span, actual_threshold: float) -> dict[str, Any]:
        found = {name: self._best(name, span) for name in ("tense", "aspect", "negated")}
        is_actual = self._mean("actual", span)[0] >= actual_threshold
        if "modality" in self._labels:
            found["modality"] = self._best("modality", span)
            is_actual &= found["modality"] == "ACTUAL"
        return found | {"actual": bool(is_actual and not found["negated"])}


def _added(given: list[Span], found: list[Span], avoid: Sequence[Span] = ()) -> list[Span]:
    taken = {token.i for span in (*given, *avoid) for token in span}
    free = [span for span in found if taken.isdisjoint(range(span.start, span.end))]
    return sorted(given + free, key=lambda span: span.start)


def _rows(words: numpy.ndarray, span: Span) -> slice:
    return slice(words.searchsorted(span.start), words.searchsorted(span.end))


def _word_features(token: Token) -> list[str]:
    return [
        f"tag={token.tag_}",
        f"dep={token.dep_}",
        f"shape={token.shape_[:5]}",
        f"aux={auxiliaries(token)}",
        f"connective={connective(token)}",
        f"negated={is_negated(token)}",
    ]
