"""Orders events, times and the time of writing, so that one timeline satisfies every link."""

from collections import defaultdict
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
from ..temporal.schemes import MATRES, get_scheme, translate
from .candidates import Candidates
from .head_pipe import HeadPipe
from .node_pairs import EVENT, Node, linker_inputs
from .order_lessons import order_lesson
from .requirements import EVENTS, GRAPH_VECTORS, LEMMAS, TAGS, TREES
from .syntax import sentence_numbers

_WITHIN = "IS_INCLUDED"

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
        distant_time_threshold: float,
        consistent: bool,
        symmetry_weight: float,
        transitivity_weight: float,
    ) -> None:
        super().__init__(vocab, model, name)
        self.candidates = candidates
        self.threshold = threshold
        self.distant_time_threshold = distant_time_threshold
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
        for (a, b), (label, score) in self._choose(nodes, pairs, logits).items():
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
        self, nodes: list[Node], pairs: list[tuple[int, int]], logits: Tensors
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
        sentences = sentence_numbers([node.span[0] for node in nodes])
        gains = {}
        for (a, b), row in scores.items():
            threshold = self.threshold
            if b < len(nodes) and nodes[a].kind == nodes[b].kind == EVENT:
                row = self._credit_start_order(row)
            elif b < len(nodes) and sentences[a] != sentences[b]:
                threshold = self.distant_time_threshold
            # A link gains what it exceeds the threshold by; no link gains nothing.
            gains[a, b] = {label: score - threshold for label, score in row.items()}
        _keep_one_date(gains, nodes)
        chosen = decode(gains, self._scheme) if self.consistent else best_labels(gains)
        return {pair: (label, scores[pair][label]) for pair, label in chosen.items()}

    def _credit_start_order(self, row: dict[str, float]) -> dict[str, float]:
        """A label that only gets right which event starts first is worth half.

        Otherwise a pair torn between BEFORE and INCLUDES would look as unclear as any other.
        """
        credited = dict(row)
        for start_order in MATRES.labels:
            alike = translate(start_order, MATRES, self._scheme)
            total = sum(row[label] for label in alike)
            credited |= {label: (row[label] + total) / 2 for label in alike}
        return credited

    def _score(self, pairs: Sequence[tuple[Record, Record]]) -> dict[str, Any]:
        return score_tlinks(pairs)


def _keep_one_date(gains: dict[tuple[int, int], dict[str, float]], nodes: list[Node]) -> None:
    """Let an event fall within its likeliest date only.

    The ILP does not know the calendar, so it would accept an event within both 1958 and 1990.
    """
    rivals = defaultdict(list)
    for (a, b), row in gains.items():
        kinds = nodes[a].kind, nodes[b].kind if b < len(nodes) else None
        if kinds == (EVENT, "DATE") and _WITHIN in row:
            rivals[a].append(row)
    for rows in rivals.values():
        for row in sorted(rows, key=lambda row: -row[_WITHIN])[1:]:
            del row[_WITHIN]


def _is_actual(node: Node) -> bool:
    return attributes.stored(node.span, store.EVENTS).get("actual", True)
