"""Classifies each word: whether it is in an event or a time expression, and of what kind."""

from functools import partial

from torch import Tensor, nn

from .head import Head, Tensors, Tok2Vec, WordEncoder, make_head
from .losses import label_loss

_WEIGHTS = {"event": 2.0, "timex": 2.0, "actual": 0.7, "negated": 0.5, "modality": 0.5}
_OTHER_WEIGHT = 0.3


class EventTaggerV1(nn.Module):
    def __init__(self, *, input_width: int, width: int, outputs: dict[str, int]) -> None:
        super().__init__()
        self.encode = WordEncoder(input_width, width)
        self.outputs = nn.ModuleDict({name: nn.Linear(width, n) for name, n in outputs.items()})

    def forward(self, vectors: Tensor, *, words: Tensor, features: Tensor) -> Tensors:
        """For each output, logits of shape (words, labels)."""
        hidden = self.encode(vectors, words, features)
        return {name: layer(hidden) for name, layer in self.outputs.items()}


def build_event_tagger_v1(tok2vec: Tok2Vec, width: int = 256) -> Head:
    return make_head("event_tagger", tok2vec, partial(EventTaggerV1, width=width))


def event_loss(logits: Tensors, labels: Tensors) -> Tensor:
    terms = [_WEIGHTS.get(k, _OTHER_WEIGHT) * label_loss(logits[k], labels[k]) for k in labels]
    return sum(terms[1:], terms[0])
