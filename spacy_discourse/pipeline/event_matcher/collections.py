"""The matcher's loss. A step reads one text, so the texts that it is compared with are kept."""

import random
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy
import torch
from torch import Tensor
from torch.nn import functional

from ...annotations.record import Record
from ...timeline.matching.mentions import Mention
from ...timeline.matching.pairs import pair_features

# How many other texts of its collection, and of any, a text is compared with in a step.
_NEIGHBOURS, _STRANGERS = 8, 1
# In a long text, how many later mentions each is compared with; and as many of another text's.
_PARTNERS = 64


@dataclass
class _Text:
    collection: Hashable
    mentions: Sequence[Mention]
    chains: numpy.ndarray
    # What the encoder last gave for its mentions. None until a step has read it.
    inputs: Tensor | None = None
    # By another text's number: the pairs with it, their features, and whether they match.
    pairs: dict[int, tuple[Tensor, Tensor, Tensor]] = field(default_factory=dict)


class Collections:
    """The labelled texts that training has met."""

    def __init__(self) -> None:
        self._texts: list[_Text] = []
        self._numbers: dict[Hashable, int] = {}
        self._members: dict[Hashable, list[int]] = defaultdict(list)
        self._halves: dict[Hashable, int] = {}

    def add(self, gold: Record, mentions: Sequence[Mention], chains: Sequence[str]) -> int:
        """The text's number. One with no collection shares its events with no other."""
        key = gold.collection, gold.id, hash(gold.text)
        if key not in self._numbers:
            number = self._numbers[key] = len(self._texts)
            collection = number if gold.collection is None else gold.collection
            self._texts.append(_Text(collection, mentions, numpy.array(chains)))
            self._members[collection].append(number)
            self._halves.setdefault(collection, len(self._halves) % 2)
        return self._numbers[key]

    def loss(self, module: Any, number: int, inputs: Tensor) -> Tensor:
        """Cross-entropy over the text's own pairs, and its pairs with a few other texts."""
        text = self._texts[number]
        text.inputs = inputs.detach()
        neighbours = [x for x in self._members[text.collection] if x != number]
        chosen = random.sample(neighbours, min(_NEIGHBOURS, len(neighbours)))
        # Texts of no collection may well tell of one event.
        if isinstance(text.collection, str):
            chosen += random.choices(range(len(self._texts)), k=_STRANGERS)
        others = {x: y for x in chosen if x != number and (y := self._texts[x].inputs) is not None}
        batch = torch.cat([inputs, *others.values()])
        if len(batch) < 2:
            return 0 * inputs.sum() + 0 * module.output.bias.sum()
        parts, offset = [], 0
        for other in (number, *others):
            pairs, features, is_same = self._pairs(number, other)
            parts.append((pairs + torch.tensor([0, offset]), features, is_same))
            offset += len(self._texts[other].mentions)
        pairs, features, is_same = (torch.cat(x).to(batch.device) for x in zip(*parts, strict=True))
        unseen = self._halves[text.collection]
        total = sum(
            functional.binary_cross_entropy_with_logits(logits, is_same, reduction="sum")
            for logits in module.training_logits(batch, pairs, features, unseen)
        )
        # A small collection has few steps, so each counts for more.
        return total / (len(inputs) * len(parts) * (len(neighbours) + 1) ** 0.5)

    def _pairs(self, number: int, other: int) -> tuple[Tensor, Tensor, Tensor]:
        a, b = self._texts[number], self._texts[other]
        if other in a.pairs:
            return a.pairs[other]
        pairs = [
            (i, j)
            for i in range(len(a.mentions))
            for j in range(i + 1 if a is b else 0, len(b.mentions))[:_PARTNERS]
        ]
        features = pair_features([(a.mentions[i], b.mentions[j]) for i, j in pairs])
        indices = numpy.array(pairs, int).reshape(-1, 2)
        is_related = a.collection == b.collection
        is_same = (a.chains[indices[:, 0]] == b.chains[indices[:, 1]]) & is_related
        found = torch.from_numpy(indices), torch.from_numpy(features), torch.tensor(is_same).float()
        if is_related:
            a.pairs[other] = found
        return found
