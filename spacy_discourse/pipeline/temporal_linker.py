"""Orders events, times and the time of writing, so that one timeline satisfies every link."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab
from torch import Tensor

from ..annotations import attributes, store
from ..annotations.links import set_tlinks
from ..annotations.record import Record
from ..annotations.types import TLink
from ..errors import DiscourseError
from ..models.head import Arrays, Head, Tensors
from ..models.order import label_probabilities, order_loss
from ..scoring.relations import score_tlinks
from ..temporal.decode import best_labels, decode
from ..temporal.schemes import get_scheme
from .candidates import Candidates
from .head_pipe import HeadPipe
from .node_pairs import EVENT, Node, linker_inputs
from .order_lessons import order_lesson
from .requirements import EVENTS, GRAPH_VECTORS, LEMMAS, TAGS, TREES

_Question = tuple[list[Node], list[tuple[int, int]]]


class TemporalLinker(HeadPipe):
    _features = (TAGS, LEMMAS, TREES, GRAPH_VECTORS)
    _spans = (EVENTS,)

    def __init__(
        self,
        vocab: Vocab,
        model: Head,
        name: str,
        *,
        candidates: Candidates,
        scheme: str,
        threshold: float,
        consistent: bool,
        symmetry_weight: float,
        transitivity_weight: float,
    ) -> None:
        super().__init__(vocab, model, name)
        self.candidates = candidates
        self.threshold = threshold
        self.consistent = consistent
        self._scheme = get_scheme(scheme)
        self._loss_weights = {"symmetry": symmetry_weight, "transitivity": transitivity_weight}

    @property
    def labels(self) -> tuple[str, ...]:
        return self._scheme.labels

    def _learn_labels(self, records: Sequence[Record]) -> dict[str, Any]:
        # Sparse links never show a vague pair, which leaves that output untrained.
        schemes = {link.scheme for record in records for link in record.tlinks or ()}
        self.cfg["knows_vague"] = any(get_scheme(name).has_vague for name in schemes)
        return {"labels": len(self.labels)}

    def _ask(self, doc: Doc) -> tuple[Arrays | None, _Question]:
        events = {store.offsets(span) for span in store.spans_of(doc, store.EVENTS)}
        nodes = [
            Node(span, EVENT if store.offsets(span) in events else span.label_ or "DATE")
            for span in store.spans_of(doc, store.EVENTS, store.TIMEXES)
        ]
        pairs = self._pairs(doc, nodes)
        return (linker_inputs(nodes, pairs) if pairs else None), (nodes, pairs)

    def _pairs(self, doc: Doc, nodes: list[Node]) -> list[tuple[int, int]]:
        """The generator's pairs as node indices, one for each two nodes that may be linked."""
        index = {store.offsets(node.span): i for i, node in enumerate(nodes)}
        actual = {i: _is_actual(node) for i, node in enumerate(nodes) if node.kind == EVENT}
        pairs: dict[frozenset[int], tuple[int, int]] = {}
        for pair in self.candidates(doc):
            for span in pair:
                if span is not None and store.offsets(span) not in index:
                    raise DiscourseError(
                        f"The candidate generator gave {span.text!r}, which is in neither "
                        "doc.spans['events'] nor doc.spans['timexes']."
                    )
            a, b = (len(nodes) if span is None else index[store.offsets(span)] for span in pair)
            if a != b and {actual.get(a), actual.get(b)} != {True, False}:
                pairs.setdefault(frozenset((a, b)), (a, b))
        return list(pairs.values())

    def _teach(self, doc: Doc, gold: Record) -> tuple[Arrays, Arrays] | None:
        return order_lesson(doc, gold, self._scheme)

    def _loss(self, logits: Tensors, answers: Tensors) -> Tensor:
        return order_loss(logits, answers, self._scheme, **self._loss_weights)

    def _annotate(self, doc: Doc, question: _Question | None, logits: Tensors) -> None:
        nodes, pairs = question or ([], [])
        links, doc_times = [], {}
        for (a, b), (label, score) in self._choose(pairs, logits).items():
            if b == len(nodes):
                doc_times[a] = label
            else:
                links.append(TLink(nodes[a].span, label, nodes[b].span, score))
        set_tlinks(doc, links)
        store.write(doc, "scheme", self._scheme.name)
        for i, node in enumerate(nodes):
            if node.kind == EVENT:
                attributes.update(node.span, store.EVENTS, {"doc_time": doc_times.get(i)})

    def _choose(
        self, pairs: list[tuple[int, int]], logits: Tensors
    ) -> dict[tuple[int, int], tuple[str, float]]:
        """The label and probability of each pair that gets a link."""
        if not pairs:
            return {}
        chances, is_clear = label_probabilities(logits, self._scheme)
        if self.cfg["knows_vague"]:
            chances = chances * is_clear[:, None]
        scores = {
            pair: dict(zip(self.labels, row, strict=True))
            for pair, row in zip(pairs, chances.tolist(), strict=True)
        }
        # A link gains what its probability exceeds the threshold by; no link gains nothing.
        gains = {
            pair: {label: score - self.threshold for label, score in row.items()}
            for pair, row in scores.items()
        }
        chosen = decode(gains, self._scheme) if self.consistent else best_labels(gains)
        return {pair: (label, scores[pair][label]) for pair, label in chosen.items()}

    def _score(self, pairs: Sequence[tuple[Record, Record]]) -> dict[str, Any]:
        return score_tlinks(pairs)


def _is_actual(node: Node) -> bool:
    return attributes.stored(node.span, store.EVENTS).get("actual", True)
