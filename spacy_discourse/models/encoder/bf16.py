"""Trains an encoder's layers with their matrix products in bfloat16, on a CPU.

The weights that learn, and the sums between layers, stay in fp32.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn import functional

# oneDNN compiles a kernel for each shape, and keeps too few of them for every length of window.
_LENGTH_STEP = 16


def has_native_bf16() -> bool:
    """A CPU without the instructions emulates them, more slowly than it runs fp32."""
    # PyTorch has no public test for them, and its older releases lack this one.
    return getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()


class Bf16Layers:
    def __init__(self, config: Any) -> None:
        self._config = config
        self._rounded: dict[nn.Module, dict[str, Tensor]] = {}

    def __call__(self, layers: Sequence[nn.Module], hidden: Tensor) -> Tensor:
        """`hidden` is (1, pieces, width)."""
        length = hidden.shape[1]
        padding = (0, -length % _LENGTH_STEP)
        hidden = functional.pad(hidden, (0, 0, *padding))
        mask = functional.pad(torch.zeros(1, 1, 1, length).bfloat16(), padding, value=-torch.inf)
        # The fused attention's backward pass is several times slower than plain products.
        usual, self._config._attn_implementation = self._config._attn_implementation, "eager"
        try:
            with torch.autocast("cpu", torch.bfloat16):
                for layer in layers:
                    hidden = functional_call(layer, self._frozen_weights(layer), (hidden, mask))
        finally:
            self._config._attn_implementation = usual
        return hidden[:, :length]

    def _frozen_weights(self, layer: nn.Module) -> dict[str, Tensor]:
        """Autocast would round them anew for each window, and keep every copy."""
        if layer not in self._rounded:
            self._rounded[layer] = {
                name: weight.bfloat16()
                for name, weight in layer.named_parameters()
                if weight.ndim == 2 and not weight.requires_grad
            }
        return self._rounded[layer]
