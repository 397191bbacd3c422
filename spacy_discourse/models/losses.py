"""Pieces that the heads' losses share."""

from math import sqrt

from torch import Tensor
from torch.nn import functional

UNKNOWN = -1
# Stands in for minus infinity, which would make gradients NaN.
IMPOSSIBLE = -1e4


def pooled(total: Tensor, count: float | Tensor) -> Tensor:
    """Between a sum and a mean: a long document counts for more, but does not swamp the rest."""
    return total / sqrt(max(float(count), 1.0))


def label_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy over the rows whose label is known."""
    total = functional.cross_entropy(logits, labels, ignore_index=UNKNOWN, reduction="sum")
    return pooled(total, (labels != UNKNOWN).sum())


def log_mass(log_probabilities: Tensor, allowed: Tensor) -> Tensor:
    return log_probabilities.masked_fill(~allowed, IMPOSSIBLE).logsumexp(dim=-1)


def set_loss(logits: Tensor, right: Tensor) -> Tensor:
    """Cross-entropy where any of a row's right answers will do. Rows with none are unknown."""
    known = right.any(dim=-1)
    return pooled(-log_mass(logits[known].log_softmax(-1), right[known]).sum(), known.sum())
