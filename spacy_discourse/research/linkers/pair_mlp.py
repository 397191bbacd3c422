"""Small MLPs that learn a graph's edges, and are then frozen (Pandit 2021, section 6.5.3)."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy
import safetensors.torch
import srsly
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...errors import FormatError
from ...knowledge.lines import entry_key
from ...knowledge.priors import OrderPriors
from ...knowledge.triples import read_conceptnet

_SUBEVENTS = ("HasSubevent", "HasFirstSubevent", "HasLastSubevent")
_WIDTH = 32
_BATCH = 512
_EPOCHS, _MIN_STEPS, _MAX_STEPS = 4, 50, 10_000


class _Edge(NamedTuple):
    head: str
    tail: str
    probability: float
    weight: float = 1.0


class PairMLP(nn.Module):
    """The probability of an edge from one word to another."""

    width = 2

    def __init__(self, words: Sequence[str]) -> None:
        super().__init__()
        self._index = {word: i for i, word in enumerate(words)}
        self.vectors = nn.Parameter(0.1 * torch.randn(len(words), _WIDTH))
        self.layers = nn.Sequential(nn.Linear(2 * _WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 1))

    def forward(self, pairs: Tensor) -> Tensor:
        return self.layers(functional.embedding(pairs, self.vectors).flatten(1))[:, 0]

    @torch.no_grad()
    def features(self, lemmas: Sequence[str], pairs: numpy.ndarray) -> numpy.ndarray:
        """Each direction's probability, from -1 to 1; zeros where the graph lacks either word."""
        rows = torch.tensor([self._index.get(entry_key(lemma), -1) for lemma in lemmas])[pairs]
        is_known, rows = (rows >= 0).all(dim=1, keepdim=True), rows.clamp(min=0)
        probabilities = torch.stack([self(rows), self(rows.flip(1))], dim=1).sigmoid()
        return ((2 * probabilities - 1) * is_known).numpy()

    def to_bytes(self) -> bytes:
        tensors = safetensors.torch.save(self.state_dict())
        return srsly.msgpack_dumps({"words": list(self._index), "tensors": tensors})

    @classmethod
    def from_bytes(cls, data: bytes) -> "PairMLP":
        stored: Any = srsly.msgpack_loads(data)
        mlp = cls(stored["words"])
        mlp.load_state_dict(safetensors.torch.load(stored["tensors"]))
        return mlp


def learn_subevents(path: str) -> PairMLP:
    """ConceptNet's subevents against as many of its other triples. A phrase is its first word."""
    edges: dict[bool, list[_Edge]] = {True: [], False: []}
    for triple in read_conceptnet(path):
        head, tail = (entry_key(end).split("_")[0] for end in (triple.head, triple.tail))
        if head and tail:
            is_subevent = triple.relation in _SUBEVENTS
            edges[is_subevent].append(_Edge(head, tail, is_subevent))
    if not (edges[True] and edges[False]):
        cause = f"it needs triples of {' or '.join(_SUBEVENTS)}, and triples of other relations"
        raise FormatError(path, None, cause)
    others = random.Random(0).sample(edges[False], min(map(len, edges.values())))
    return _learn(edges[True] + others)


def learn_event_order(path: str) -> PairMLP:
    """The share of "before" among a pair's "before" and "after". Frequent pairs weigh more."""
    priors, edges = OrderPriors.from_file(path), []
    for a, b in priors.pairs():
        before, after, log_count = priors.features(a, b)
        if ordered := before + after:
            edges += [_Edge(a, b, before / ordered, log_count)]
            edges += [_Edge(b, a, after / ordered, log_count)]
    if not edges:
        raise FormatError(path, None, "it has no count of 'before' or 'after'")
    return _learn(edges)


@torch.random.fork_rng(devices=[])
@torch.enable_grad()
def _learn(edges: Sequence[_Edge]) -> PairMLP:
    """With a seed of its own, so that one graph always gives the same MLP."""
    torch.default_generator.manual_seed(0)
    mlp = PairMLP(sorted({word for edge in edges for word in (edge.head, edge.tail)}))
    pairs = torch.tensor([(mlp._index[edge.head], mlp._index[edge.tail]) for edge in edges])
    probabilities, weights = torch.tensor([edge[2:] for edge in edges], dtype=torch.float32).T
    optimizer = torch.optim.Adam(mlp.parameters(), 0.005, fused=True)
    steps = min(max(_EPOCHS * len(edges) // _BATCH, _MIN_STEPS), _MAX_STEPS)
    for batch in torch.randint(len(edges), (steps, _BATCH)):
        logits = mlp(pairs[batch])
        loss = functional.binary_cross_entropy_with_logits(
            logits, probabilities[batch], weights[batch]
        )
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    return mlp
