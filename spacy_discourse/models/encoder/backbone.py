"""A pretrained encoder, frozen, with low-rank adapters on its upper layers."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...errors import BackboneError
from .bf16 import Bf16Layers
from .hub import from_hub, load_tokenizer, quietly

# The types of model whose layers are exactly BERT's.
BERT_LAYERS = ("bert", "roberta", "xlm-roberta", "camembert")
_ADAPTER_SCALE = 2.0
_CACHE_BYTES = 4 * 2**30
_ADVICE = (
    'name it: spacy.load("en_discourse", config={"components.transformer.model.name": FOLDER}), '
    "or --backbone FOLDER on the command line. Or install the wheel from "
    "`spacy project run package`, which holds it"
)

_RunLayers = Callable[[Sequence[nn.Module], Tensor], Tensor]


class AdaptedLinear(nn.Module):
    """A frozen linear layer plus a trained low-rank term, merged into one for prediction."""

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
            self.merged = self.base.weight + _ADAPTER_SCALE * self.up.weight @ self.down.weight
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
        outputs = self.base(rows).addmm_(self.down(rows), up, alpha=_ADAPTER_SCALE)
        return outputs.unflatten(0, inputs.shape[:-1])


class Backbone(nn.Module):
    """Encodes one window at a time: nothing is padded, so no result depends on its batch.

    With a `rank` of 0, the layers above `frozen_layers` are fine-tuned in full instead.
    """

    mean: Tensor
    spread: Tensor

    def __init__(self, encoder: Any, frozen_layers: int, rank: int) -> None:
        super().__init__()
        self.encoder = encoder.requires_grad_(False).eval()
        self.width: int = encoder.config.hidden_size
        self._pretrained = list(encoder.parameters())
        layers = list(encoder.encoder.layer)
        if not 0 <= frozen_layers <= len(layers):
            raise BackboneError(
                f"frozen_layers is {frozen_layers}, and the backbone has {len(layers)} layers."
            )
        self._lower, self._upper = layers[:frozen_layers], layers[frozen_layers:]
        for layer in self._upper:
            if rank:
                _adapt(layer, rank)
            else:
                layer.requires_grad_(True)
        self._trains_embeddings = not (rank or frozen_layers)
        encoder.embeddings.requires_grad_(self._trains_embeddings)
        self.register_buffer("mean", torch.zeros(self.width))
        self.register_buffer("spread", torch.ones(self.width))
        self._cache: dict[tuple[int, ...], Tensor] = {}
        self._cached_bytes = 0
        self._run_in_bf16 = Bf16Layers(encoder.config)

    def forward(self, pieces: tuple[int, ...], *, in_bf16: bool = False) -> Tensor:
        """Returns (pieces, width)."""
        run = self._run_in_bf16 if in_bf16 else _run_layers
        if torch.is_grad_enabled() and not self._trains_embeddings:
            hidden = self._cached_lower(pieces, run)
        else:
            hidden = run(self._lower, self.embed(pieces))
        return (run(self._upper, hidden)[0] - self.mean) / self.spread

    def embed(self, pieces: tuple[int, ...]) -> Tensor:
        return self.encoder.embeddings(input_ids=torch.tensor([pieces], device=self.mean.device))

    def _cached_lower(self, pieces: tuple[int, ...], run: _RunLayers) -> Tensor:
        """The frozen layers give the same output in every epoch."""
        hidden = self._cache.get(pieces)
        if hidden is None:
            hidden = run(self._lower, self.embed(pieces)).half().cpu()
            if self._cached_bytes < _CACHE_BYTES:
                self._cache[pieces] = hidden
                self._cached_bytes += hidden.nbytes
        return hidden.to(self.mean)

    @torch.no_grad()
    def standardize(self, windows: list[tuple[int, ...]]) -> None:
        """Centre and scale the output. A few huge dimensions would otherwise drown the rest."""
        hidden = torch.cat([self(window)[1:-1] for window in windows])
        if len(hidden) >= 100:
            spread = hidden.std(dim=0)
            self.mean.copy_(hidden.mean(dim=0))
            self.spread.copy_(spread.clamp(min=spread.median()))

    def unload_frozen(self, source: str | Path) -> None:
        """Map the frozen weights from their file afresh, so that only those in use take memory."""
        self.forget_merged()
        with suppress(OSError, ValueError), quietly():
            for own, fresh in zip(
                self._pretrained, _encoder_at(str(source), offline=True).parameters(), strict=True
            ):
                if not own.requires_grad:
                    own.data = fresh.data

    def forget_merged(self) -> None:
        for module in self.modules():
            if isinstance(module, AdaptedLinear):
                module.merged = None


def _run_layers(layers: Sequence[nn.Module], hidden: Tensor) -> Tensor:
    for layer in layers:
        hidden = layer(hidden)
    return hidden


def _adapt(module: nn.Module, rank: int) -> None:
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, AdaptedLinear(child, rank))
        else:
            _adapt(child, rank)


def load_pretrained(source: str | Path, advice: str = _ADVICE) -> tuple[Any, Any]:
    """The tokenizer and encoder at a hub name or in a folder. A cached copy needs no network."""
    name = str(source)
    encoder, tokenizer = from_hub(
        name,
        "backbone",
        advice,
        lambda offline: (_encoder_at(name, offline=offline), load_tokenizer(name, offline)),
    )
    if not hasattr(getattr(encoder, "encoder", None), "layer"):
        raise BackboneError(f"'{source}' is not laid out like BERT or RoBERTa.")
    return tokenizer, encoder


def _encoder_at(source: str, *, offline: bool) -> Any:
    from transformers import AutoModel

    encoder = AutoModel.from_pretrained(
        source, local_files_only=offline, use_safetensors=True, dtype=torch.float32
    )
    encoder.pooler = None
    return encoder


def fingerprint(encoder: nn.Module) -> str:
    """A hash of a sample of every tensor, which tells models apart in milliseconds."""
    digest = hashlib.sha256()
    for _, parameter in sorted(encoder.named_parameters()):
        digest.update(parameter.detach().flatten()[::101].numpy().tobytes())
    return digest.hexdigest()
