"""A pretrained transformer as it was published: its vectors, its attention and its guesses."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from torch import Tensor

from ...errors import BackboneError
from ...models.encoder.backbone import Backbone, fingerprint
from ...models.encoder.hub import from_hub, load_tokenizer
from ...models.encoder.interface import Encoder, LayerOutputs, Pieces
from ...models.encoder.precision import check_choice, make_encoder
from ...models.encoder.windows import make_windows
from ...models.shim import avoid_forked_threads

# RoBERTa spends two positions on padding, and every model two on the ends of its input.
_SPARE_POSITIONS = 4
_WINDOW_PIECES = 300


class _PublishedBackbone(Backbone):
    """Runs the model's own forward pass, which also suits layers that are not BERT's."""

    def __init__(self, model: Any) -> None:
        super().__init__(model, frozen_layers=len(model.encoder.layer), rank=0)

    def forward(
        self, pieces: Pieces, *, with_frozen: bool = False, in_bf16: bool = False
    ) -> LayerOutputs:
        top = self.encoder(torch.tensor([pieces])).last_hidden_state[0]
        return LayerOutputs(top, top if with_frozen else None)

    def unload_frozen(self) -> None:
        """The weights stay, since attention and the layer that fills masks still use them."""


class Pretrained:
    """Loads on first use, and runs on the CPU. Pieces come without the markers of their ends.

    Args:
        source: A name on the hub, or a folder.
        precision: "fp32" or "int8", for the vectors and the masks.
        fills_masks: Whether to load the masked language model's head too.
    """

    def __init__(self, source: str, *, precision: str = "fp32", fills_masks: bool = False) -> None:
        self.source, self.fills_masks = source, fills_masks
        self.precision = check_choice("precision", precision)
        self._encoders: dict[str, Encoder] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        settings = {"precision": self.precision, "fills_masks": self.fills_masks}
        return Pretrained, (self.source,), settings

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        return _load(self.source, fills_masks=self.fills_masks)

    @property
    def tokenizer(self) -> Any:
        return self._loaded[0]

    @property
    def _model(self) -> Any:
        return self._loaded[1].base_model

    @property
    def shape(self) -> tuple[int, int]:
        """The number of layers, and of heads in each."""
        return self._model.config.num_hidden_layers, self._model.config.num_attention_heads

    @property
    def max_pieces(self) -> int:
        return self._model.config.max_position_embeddings - _SPARE_POSITIONS

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self._model)

    def pieces_of(self, words: str) -> list[int]:
        """As they would be spelled after a space."""
        if not words.strip():
            return []
        encoding = self.tokenizer(
            f" {words}", add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        return encoding["input_ids"]

    def token_vectors(self, doc: Doc) -> numpy.ndarray:
        """(tokens, width): the mean of each token's pieces in the last layer."""
        vectors = numpy.zeros((len(doc), self._model.config.hidden_size), "float32")
        for window in make_windows(doc, self.tokenizer, min(_WINDOW_PIECES, self.max_pieces)):
            hidden = self._hidden(window.pieces[1:-1]).numpy()
            for token, positions in zip(window.span, window.positions, strict=True):
                if positions:
                    vectors[token.i] = hidden[positions.start - 1 : positions.stop - 1].mean(axis=0)
        return vectors

    @torch.no_grad()
    def fill(self, before: Sequence[int], masks: int, after: Sequence[int]) -> numpy.ndarray:
        """(masks, vocabulary): the log probability of each piece at each mask."""
        hidden = self._hidden([*before, *[self.tokenizer.mask_token_id] * masks, *after])
        (head,) = (part for part in self._loaded[1].children() if part is not self._model)
        return head(hidden[len(before) : len(before) + masks]).log_softmax(dim=-1).numpy()

    @torch.no_grad()
    def attention(self, pieces: Sequence[int]) -> numpy.ndarray:
        """(layers, heads, pieces, pieces), from each row to each column. Always in fp32."""
        avoid_forked_threads()
        ids = torch.tensor([self._wrapped(pieces)])
        layers = self._model(ids, output_attentions=True).attentions
        return torch.cat(layers)[:, :, 1:-1, 1:-1].numpy()

    def _wrapped(self, pieces: Sequence[int]) -> Pieces:
        return self.tokenizer.cls_token_id, *pieces, self.tokenizer.sep_token_id

    def _hidden(self, pieces: Sequence[int]) -> Tensor:
        avoid_forked_threads()
        if self.precision not in self._encoders:
            self._encoders[self.precision] = make_encoder(
                _PublishedBackbone(self._model),
                self.precision,
                tokenize=lambda text: self._wrapped(self.pieces_of(text)[: self.max_pieces]),
                cache_key=lambda: f"plain-{self.fingerprint[:32]}",
            )
        (output,) = self._encoders[self.precision].encode([self._wrapped(pieces)])
        return output.top[1:-1]


def _load(source: str, *, fills_masks: bool) -> tuple[Any, Any]:
    load = partial(_from_pretrained, source, fills_masks)
    advice = "give that as the resolver's `backbone`"
    tokenizer, model, missing = from_hub(source, "backbone", advice, load)
    if not hasattr(getattr(model.base_model, "encoder", None), "layer"):
        raise BackboneError(f"'{source}' is not laid out like BERT or RoBERTa.")
    if fills_masks and missing:
        raise BackboneError(
            f"'{source}' was saved without the layer that fills masks. "
            "Set `backbone` to a masked language model, such as FacebookAI/roberta-base."
        )
    model.base_model.pooler = None
    return tokenizer, model.requires_grad_(False).eval()


def _from_pretrained(source: str, fills_masks: bool, offline: bool) -> tuple[Any, Any, Any]:
    from transformers import AutoModel, AutoModelForMaskedLM

    model, report = (AutoModelForMaskedLM if fills_masks else AutoModel).from_pretrained(
        source,
        local_files_only=offline,
        use_safetensors=True,
        dtype=torch.float32,
        # The fused kernels do not return their weights.
        attn_implementation="eager",
        output_loading_info=True,
    )
    return load_tokenizer(source, offline), model, report["missing_keys"]
