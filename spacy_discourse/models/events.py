"""Classifies each word: whether it is in an event or a time expression, and of what kind."""

from collections.abc import Mapping
from functools import partial

from torch import Tensor, nn

from .head import Head, Tensors, Tok2Vec, WordEncoder, make_head
from .losses import label_loss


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
    """Classifies each word, for `discourse_event_tagger`.

    Args:
        tok2vec: Gives each Doc's token vectors, (tokens, input width). Usually a listener.
        width: The width of the hidden layers.
    """
    return make_head("event_tagger", tok2vec, partial(EventTaggerV1, width=width))


def event_loss(logits: Tensors, targets: Tensors, weights: Mapping[str, float]) -> Tensor:
    """The weighted sum of the cross-entropies of the outputs that have targets, (words,)."""
    terms = [weights[name] * label_loss(logits[name], targets[name]) for name in targets]
    return sum(terms[1:], terms[0])
