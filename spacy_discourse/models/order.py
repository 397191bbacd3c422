"""Scores the temporal relation of pairs (Pandit 2021, section 6.5)."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..temporal.schemes import Scheme
from .head import GRAPH_SCALE, Features, Head, Tensors, Tok2Vec, make_head
from .losses import UNKNOWN, log_mass, pooled

_PAIRS_AT_ONCE = 5_000


class TemporalLinkerV1(nn.Module):
    def __init__(self, *, input_width: int, graph_width: int, labels: int, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout()
        self.project = nn.Linear(input_width + graph_width, width)
        self.node_features = Features(width)
        self.time_of_writing = nn.Parameter(0.5 * torch.randn(1, width))
        self.pair = nn.Linear(4 * width, width)
        self.pair_features = Features(width)
        self.output = nn.Linear(width, labels + 1)

    def forward(
        self,
        vectors: Tensor,
        *,
        tokens: Tensor,
        graph: Tensor,
        features: Tensor,
        pairs: Tensor,
        pair_features: Tensor,
    ) -> Tensors:
        """Scores `pairs` of nodes, (pairs, 2). The node after the last is the time of writing.

        `tokens` holds each node's first, head and last token. Returns the logits of the labels,
        (pairs, labels), and that of VAGUE, (pairs,).
        """
        nodes = torch.cat([vectors[tokens].mean(dim=1), GRAPH_SCALE * graph], dim=-1)
        nodes = self.project(self.dropout(nodes)) + self.node_features(features)
        nodes = torch.cat([nodes, self.time_of_writing])
        chunks = zip(pairs.split(_PAIRS_AT_ONCE), pair_features.split(_PAIRS_AT_ONCE), strict=True)
        logits = torch.cat([self._score(nodes, *chunk) for chunk in chunks])
        return {"labels": logits[:, :-1], "vague": logits[:, -1]}

    def _score(self, nodes: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        a, b = self.dropout(functional.embedding(pairs, nodes)).unbind(dim=1)
        hidden = self.pair(torch.cat([a, b, a - b, a * b], dim=-1)) + self.pair_features(features)
        return self.output(self.dropout(functional.gelu(hidden)))


def build_temporal_linker_v1(tok2vec: Tok2Vec, width: int = 256) -> Head:
    """Scores pairs of events and times, for `discourse_temporal_linker`.

    Args:
        tok2vec: Gives each Doc's token vectors, (tokens, input width). Usually a listener.
        width: The width of the hidden layers.
    """
    return make_head("temporal_linker", tok2vec, partial(TemporalLinkerV1, width=width))


def _directions(logits: Tensors, scheme: Scheme) -> tuple[Tensor, Tensor]:
    """Rows hold every pair, then every pair reversed. Returns both as views of the first.

    The shapes are (2, pairs, labels), for log probabilities given that the order is clear,
    and (2, pairs), for the logits of VAGUE.
    """
    forward, backward = logits["labels"].log_softmax(dim=-1).chunk(2)
    inverse = [scheme.labels.index(scheme.inverse[label]) for label in scheme.labels]
    return torch.stack([forward, backward[:, inverse]]), logits["vague"].reshape(2, -1)


def label_probabilities(logits: Tensors, scheme: Scheme) -> tuple[Tensor, Tensor]:
    """Each pair's labels given that its order is clear, and the probability that it is clear."""
    labels, vague = _directions(logits, scheme)
    return labels.mean(dim=0).softmax(dim=-1), (-vague.mean(dim=0)).sigmoid()


def order_loss(
    logits: Tensors, gold: Tensors, scheme: Scheme, *, symmetry: float, transitivity: float
) -> Tensor:
    """`gold` has a row for each link: its `pair`, `allowed` labels, `vague` flag and `weight`."""
    labels, vague = _directions(logits, scheme)
    pair, allowed, weight = gold["pair"], gold["allowed"], gold["weight"]
    wrong_label = -log_mass(labels[:, pair], allowed) * allowed.any(dim=-1)
    is_vague = (gold["vague"] == 1).float().expand(2, -1)
    wrong_vague = functional.binary_cross_entropy_with_logits(
        vague[:, pair], is_vague, reduction="none"
    ) * (gold["vague"] != UNKNOWN)
    entropy = ((wrong_label + wrong_vague).mean(dim=0) * weight).sum()
    return (
        pooled(entropy, weight.sum())
        + symmetry * symmetry_loss(labels)
        + transitivity * transitivity_loss(logits["labels"], gold["triangles"], scheme)
    )


def symmetry_loss(labels: Tensor) -> Tensor:
    """Equation 6.9, with each gap weighted by its probability, so that remote labels rest."""
    gap = (labels[0].exp() - labels[1].exp()) * (labels[0] - labels[1])
    return pooled(gap.sum(), len(gap))


def transitivity_loss(logits: Tensor, triangles: Tensor, scheme: Scheme) -> Tensor:
    """Equation 6.12 as a hinge. `triangles` holds the rows of (a, b), (b, c) and (a, c)."""
    names = scheme.labels
    allowed = torch.tensor(
        [[[z in scheme.composition[x, y] for z in names] for y in names] for x in names],
        device=logits.device,
    )
    ab, bc, ac = logits.log_softmax(dim=-1)[triangles].unbind(dim=1)
    premises = ab[:, :, None] + bc[:, None, :]
    conclusion = log_mass(ac[:, None, None, :].expand(-1, *allowed.shape), allowed)
    # Weighted like the symmetry loss: an implication matters as far as its premises are believed.
    violation = premises.detach().exp() * (premises - conclusion).relu()
    return pooled(violation.sum(), len(triangles))
