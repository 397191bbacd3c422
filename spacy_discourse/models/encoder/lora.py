"""Low-rank adaptation (LoRA; Hu et al. 2021) of a frozen model's linear layers.

peft does not fit here, for three reasons:

- It merges by adding into the pretrained weights, and unmerges by subtracting. Training predicts
  between updates, so rounding would make the frozen weights drift. Here they are never written,
  and so can stay mapped from their file.
- It casts each layer's input to the LoRA weights' fp32 and sums out of place. In bfloat16 those
  copies cost as much as the low-rank products.
- It names the tensors `lora_A.default` and `lora_B.default`. Saved pipelines have `down` and `up`.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

# The paper's alpha divided by the rank.
_SCALING = 2.0


class LoRALinear(nn.Module):
    """A frozen linear layer plus a trained low-rank term, merged into one for prediction.

    Args:
        base: The pretrained layer.
        rank: The width between `down` and `up`, which are the paper's A and B.
    """

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Linear(base.in_features, rank, bias=False)
        self.up = nn.Linear(rank, base.out_features, bias=False)
        nn.init.zeros_(self.up.weight)
        self.merged: Tensor | None = None

    @property
    def weight(self) -> Tensor:
        if self.merged is None:
            self.merged = self.base.weight + _SCALING * self.up.weight @ self.down.weight
        return self.merged

    @property
    def bias(self) -> Tensor:
        return self.base.bias

    def forward(self, inputs: Tensor) -> Tensor:
        if not torch.is_grad_enabled():
            return functional.linear(inputs, self.weight, self.bias)
        # One cast and a sum in place: in bfloat16, copies cost as much as the low-rank products.
        rows = inputs.flatten(0, -2).to(self.base.weight.dtype)
        up = self.up.weight.T.to(rows.dtype)
        outputs = self.base(rows).addmm_(self.down(rows), up, alpha=_SCALING)
        return outputs.unflatten(0, inputs.shape[:-1])


def add_lora(module: nn.Module, rank: int) -> None:
    """Wrap every linear layer inside `module`, in place."""
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, LoRALinear(child, rank))
        else:
            add_lora(child, rank)
