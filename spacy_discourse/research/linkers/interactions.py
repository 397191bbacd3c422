"""Ways to score a pair from its two vectors (Pandit 2021, sections 4.3.2 and 6.5.1)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...errors import DiscourseError
from ...models.head import Tensors

_PAIRS_AT_ONCE = 5_000
_CONVOLUTIONS = {"cnn": 1, "deep_cnn": 3}
_INTERACTIONS = ("concatenation", "mlp", *_CONVOLUTIONS)


def check_interaction(name: str) -> None:
    if name not in _INTERACTIONS:
        raise DiscourseError(f"The interaction is one of {', '.join(_INTERACTIONS)}, not {name!r}.")


def make_interaction(name: str, width: int, filters: int) -> tuple[nn.Module, int]:
    """A layer that reads (pairs, 2, width), and the width of what it returns."""
    if name == "concatenation":
        return nn.Flatten(), 2 * width
    if name == "mlp":
        return nn.Sequential(nn.Flatten(), nn.Linear(2 * width, width), nn.ReLU()), width
    # The nodes are two channels. Were they laid end to end, hardly a filter would see both.
    layers, channels = nn.Sequential(), 2
    for _ in range(_CONVOLUTIONS[name]):
        convolution = nn.Conv1d(channels, filters, kernel_size=3, padding=1)
        # PyTorch's default shrinks the signal at each layer, until only the biases learn.
        nn.init.kaiming_normal_(convolution.weight, nonlinearity="linear")
        layers.extend([convolution, nn.MaxPool1d(2, ceil_mode=True), nn.ReLU()])
        channels, width = filters, (width + 1) // 2
    return layers.append(nn.Flatten()), filters * width


class Arithmetic(nn.Module):
    """Equation 6.6 and a hidden layer. Columns past `interacting` are only concatenated."""

    def __init__(self, width: int, interacting: int, extra_width: int, hidden_width: int) -> None:
        super().__init__()
        self.interacting = interacting
        self.hidden = nn.Linear(2 * width + 2 * interacting + extra_width, hidden_width)

    def forward(self, both: Tensor, extra: Tensor) -> Tensor:
        a, b = both[:, :, : self.interacting].unbind(dim=1)
        joined = torch.cat([a * b, a - b, both.flatten(1), extra], dim=-1)
        return functional.gelu(self.hidden(joined))


class PairScorer(nn.Module):
    """Adds the time of writing to the nodes, and gives the logits that the linker expects."""

    def __init__(self, node_width: int, interaction: nn.Module, width: int, labels: int) -> None:
        super().__init__()
        self.time_of_writing = nn.Parameter(0.5 * torch.randn(1, node_width))
        self.interaction = interaction
        self.dropout = nn.Dropout()
        self.output = nn.Linear(width + 1, labels + 1)

    def forward(self, nodes: Tensor, pairs: Tensor, *per_pair: Tensor) -> Tensors:
        """The interaction takes the rows of `per_pair` after the pairs' vectors."""
        nodes = torch.cat([self.dropout(nodes), self.time_of_writing])
        chunks = zip(*(x.split(_PAIRS_AT_ONCE) for x in (pairs, *per_pair)), strict=True)
        logits = torch.cat([self._score(nodes, *chunk) for chunk in chunks])
        return {"labels": logits[:, :-1], "vague": logits[:, -1]}

    def _score(self, nodes: Tensor, pairs: Tensor, *per_pair: Tensor) -> Tensor:
        hidden = self.interaction(functional.embedding(pairs, nodes), *per_pair)
        # The linker asks about both directions, so nothing else says which node is read first.
        reading_order = (pairs[:, 1:] - pairs[:, :1]).sign()
        return self.output(torch.cat([hidden, reading_order], dim=-1))
