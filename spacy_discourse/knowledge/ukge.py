"""Concept vectors that predict each fact's confidence: UKGE (Chen et al. 2019).

As in Pandit (2021), no facts are deduced by soft logic.
"""

import torch
from torch import Tensor, nn

from .graph import Graph
from .matrices import Matrices
from .table import VectorTable

_BATCH = 16_384
_MIN_STEPS = 200
_LEARN_RATE = 0.03
_L2 = 0.01


class Confidence(nn.Module):
    """Equation 6.2's score is r . (h * t), which is the same for "h before t" and "t before h".

    The directed score adds r' . (h * t'), where t' is t with its halves exchanged.
    """

    def __init__(
        self, concepts: int, relations: int, width: int, directed: bool, random: torch.Generator
    ) -> None:
        super().__init__()
        self.directed = directed
        self.concepts = nn.Parameter(0.1 * torch.randn(concepts, width, generator=random))
        # With r positive at the start, related concepts end up near each other.
        self.relations = nn.Parameter(torch.ones(width, relations))
        self.directions = nn.Parameter(torch.randn(width, relations, generator=random))
        self.biases = nn.Parameter(torch.zeros(relations))

    def forward(self, facts: Tensor) -> tuple[Tensor, Tensor]:
        """For (facts, 3) indices of head, relation and tail: confidences, and the L2 penalty."""
        head, tail = (self.concepts.index_select(0, facts[:, end]) for end in (0, 2))
        scores = (head * tail) @ self.relations + self.biases
        if self.directed:
            scores = scores + (head * tail.roll(tail.shape[1] // 2, 1)) @ self.directions
        penalty = (head.square().sum() + tail.square().sum()) / len(facts)
        return scores.gather(1, facts[:, 1:2])[:, 0].sigmoid(), penalty


def fit_confidence(
    graph: Graph, *, directed: bool, width: int = 48, rounds: int = 12, seed: int = 0
) -> tuple[Confidence, list[str]]:
    """The model, whose concepts are in the graph's order, and its relations."""
    random = torch.Generator().manual_seed(seed)
    ids = {concept: i for i, concept in enumerate(graph.words)}
    relations = sorted({relation for (_, relation, _), p in graph.facts.items() if p})
    relation_ids = {relation: i for i, relation in enumerate(relations)}
    known = sorted(fact for fact in graph.facts if fact[1] in relation_ids)
    facts = torch.tensor([(ids[h], relation_ids[r], ids[t]) for h, r, t in known])
    confidences = torch.tensor([float(graph.facts[fact]) for fact in known])
    model = Confidence(len(ids), len(relations), width, directed, random)
    optimizer = torch.optim.Adam(model.parameters(), _LEARN_RATE, fused=True)
    steps = max(_MIN_STEPS, rounds * len(facts) // _BATCH)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for _ in range(steps):
        chosen = torch.randint(len(facts), (min(_BATCH, 4 * len(facts)),), generator=random)
        batch, targets = facts[chosen], confidences[chosen]
        if not graph.has_false_facts:
            batch = torch.cat([batch, _corrupted(batch, len(ids), random)])
            targets = torch.cat([targets, torch.zeros_like(targets)])
        predicted, penalty = model(batch)
        optimizer.zero_grad()
        ((predicted - targets).square().mean() + _L2 * penalty).backward()
        optimizer.step()
        schedule.step()
    return model, relations


def _corrupted(facts: Tensor, concepts: int, random: torch.Generator) -> Tensor:
    """Facts that are taken to be false: each has a random concept at one end."""
    ends = 2 * torch.randint(2, (len(facts), 1), generator=random)
    return facts.scatter(1, ends, torch.randint(concepts, (len(facts), 1), generator=random))


def embed_by_ukge(
    graph: Graph,
    *,
    directed: bool = True,
    width: int = 48,
    rounds: int = 12,
    senses: bool = False,
    seed: int = 0,
) -> VectorTable:
    model, _ = fit_confidence(graph, directed=directed, width=width, rounds=rounds, seed=seed)
    return Matrices(graph).table_of_concepts(model.concepts.detach().numpy(), senses=senses)
