"""A pretrained transformer as it was published: its vectors, its attention and its guesses."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from torch import Tensor

from ...errors import BackboneError, DiscourseError
from ...models.encoder.backbone import BERT_LAYERS, fingerprint
from ...models.encoder.hub import from_hub, load_tokenizer
from ...models.encoder.runtime import Int8Encoder
from ...models.encoder.windows import make_windows
from ...models.shim import avoid_forked_threads

# RoBERTa spends two positions on padding, and every model two on the ends of its input.
_SPARE_POSITIONS = 4
_WINDOW_PIECES = 300


class Pretrained:
    """Loads on first use, and runs on the CPU. Pieces come without the markers of their ends."""

    def __init__(self, source: str, *, precision: str = "fp32", fills_masks: bool = False) -> None:
        if precision not in ("fp32", "int8"):
            raise DiscourseError(f"precision is 'fp32' or 'int8', not {precision!r}.")
        self.source, self.precision, self.fills_masks = source, precision, fills_masks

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
    def _encoder(self) -> Any:
        return self._loaded[1].base_model

    @property
    def shape(self) -> tuple[int, int]:
        """The number of layers, and of heads in each."""
        return self._encoder.config.num_hidden_layers, self._encoder.config.num_attention_heads

    @property
    def max_pieces(self) -> int:
        return self._encoder.config.max_position_embeddings - _SPARE_POSITIONS

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self._encoder)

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
        vectors = numpy.zeros((len(doc), self._encoder.config.hidden_size), "float32")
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
        (head,) = (part for part in self._loaded[1].children() if part is not self._encoder)
        return head(hidden[len(before) : len(before) + masks]).log_softmax(dim=-1).numpy()

    @torch.no_grad()
    def attention(self, pieces: Sequence[int]) -> numpy.ndarray:
        """(layers, heads, pieces, pieces), from each row to each column. Always in fp32."""
        avoid_forked_threads()
        layers = self._encoder(self._wrapped(pieces), output_attentions=True).attentions
        return torch.cat(layers)[:, :, 1:-1, 1:-1].numpy()

    def _wrapped(self, pieces: Sequence[int]) -> Tensor:
        return torch.tensor([[self.tokenizer.cls_token_id, *pieces, self.tokenizer.sep_token_id]])

    @torch.no_grad()
    def _hidden(self, pieces: Sequence[int]) -> Tensor:
        avoid_forked_threads()
        config, ids = self._encoder.config, self._wrapped(pieces)
        is_bert = config.hidden_act == "gelu" and config.model_type in BERT_LAYERS
        if self.precision == "fp32" or not is_bert:
            return self._encoder(ids).last_hidden_state[0, 1:-1]
        embedded = self._encoder.embeddings(input_ids=ids).numpy()
        (hidden,) = self._int8.map([embedded], at_once=1, threads_each=torch.get_num_threads())
        return torch.from_numpy(hidden[1:-1])

    @cached_property
    def _int8(self) -> Int8Encoder:
        return Int8Encoder(self._quantized, f"plain-{self.fingerprint[:32]}")

    def _quantized(self) -> bytes:
        from ...models.encoder.quantize import SAMPLE_TEXT, quantize_layers

        encoder = self._encoder
        sample = self._wrapped(self.pieces_of(SAMPLE_TEXT)[: self.max_pieces])
        ones = torch.ones(encoder.config.hidden_size)
        embedded = encoder.embeddings(input_ids=sample)
        return quantize_layers(encoder.encoder.layer, embedded, self.shape[1], 0 * ones, ones)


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
