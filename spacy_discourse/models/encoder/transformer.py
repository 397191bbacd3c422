"""The adapted backbone as a spacy-transformers model, so that stock listeners can read it."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from spacy_transformers.data_classes import FullTransformerBatch, WordpieceBatch
from thinc.api import Model, Ragged, get_torch_default_device
from torch import Tensor
from transformers.utils.generic import ModelOutput

from ...errors import BackboneError
from ..shim import ModuleShim, avoid_forked_threads, one_thread
from .backbone import BERT_LAYERS, Backbone, fingerprint, load_pretrained
from .bf16 import has_native_bf16
from .runtime import Int8Encoder
from .windows import Window, make_windows


class BackboneShim(ModuleShim):
    """Saves the adapters and the backbone's fingerprint, but not the backbone.

    Its location stays here and out of Thinc's `attrs`, which loading would overwrite.
    """

    def __init__(
        self, source: str, frozen_layers: int, rank: int, max_pieces: int, training_pieces: int
    ) -> None:
        super().__init__()
        self.source: str | Path = source
        self.tokenizer: Any = None
        self._frozen_layers, self._rank = frozen_layers, rank
        self._max_pieces, self._training_pieces = max_pieces, training_pieces
        self.precision = self.training_precision = "fp32"
        self._int8: Int8Encoder | None = None
        self._is_as_saved = False

    def load(self) -> None:
        self.tokenizer, encoder = load_pretrained(self.source)
        self.cfg = {"fingerprint": fingerprint(encoder)}
        backbone = Backbone(encoder, self._frozen_layers, self._rank)
        self._model = backbone.to(get_torch_default_device())
        self._weights_changed()

    def windows(self, doc: Doc, *, is_train: bool) -> list[Window]:
        limit = self._training_pieces if is_train else self._max_pieces
        return make_windows(doc, self.tokenizer, limit)

    @property
    def runs_in_int8(self) -> bool:
        """The graph is that of BERT's layers, and runs on a CPU."""
        config = self.module.encoder.config
        is_bert = config.hidden_act == "gelu" and config.model_type in BERT_LAYERS
        return self.precision == "int8" and is_bert and self.module.mean.device.type == "cpu"

    @property
    def _trains_in_bf16(self) -> bool:
        is_wanted = self.training_precision == "bf16" or (
            self.training_precision == "auto" and has_native_bf16()
        )
        return is_wanted and self.module.mean.device.type == "cpu"

    def encode(
        self, windows: list[Window], *, is_train: bool, is_streamed: bool
    ) -> Iterable[Tensor]:
        """In int8 it returns at once, and the work goes on in other threads."""
        if is_train or not self.runs_in_int8:
            in_bf16 = is_train and self._trains_in_bf16
            return [self.module(window.pieces, in_bf16=in_bf16) for window in windows]
        is_first = self._int8 is None
        if self._int8 is None:
            # Weights in training change too often to be worth a file each.
            key = hashlib.sha256(self.to_bytes()).hexdigest()[:32] if self._is_as_saved else None
            self._int8 = Int8Encoder(self._quantized, key)
        embedded = (self.module.embed(window.pieces).numpy() for window in windows)
        threads = torch.get_num_threads()
        # A thread for each window does more in all, but a lone window is done sooner with all.
        at_once = threads if is_streamed or len(windows) > 2 * threads else 1
        with one_thread():
            outputs = self._int8.map(embedded, at_once=at_once, threads_each=threads // at_once)
        if is_first and self._is_as_saved:
            self.module.unload_frozen(self.source)
        return map(torch.from_numpy, outputs)

    def _quantized(self) -> bytes:
        from .quantize import SAMPLE_TEXT, quantize_layers

        encoder = self.module.encoder
        sample = self.tokenizer(SAMPLE_TEXT, verbose=False)
        return quantize_layers(
            encoder.encoder.layer,
            self.module.embed(tuple(sample["input_ids"])),
            encoder.config.num_attention_heads,
            self.module.mean,
            self.module.spread,
        )

    def from_bytes(self, data: bytes) -> "BackboneShim":
        super().from_bytes(data)
        self._is_as_saved = True
        return self

    def _restore(self, cfg: dict[str, Any]) -> None:
        if self._model is None:
            self.load()
        if cfg["fingerprint"] != self.cfg["fingerprint"]:
            raise BackboneError(
                f"'{self.source}' is not the backbone that this pipeline was trained on: its "
                "weights differ. Set components.transformer.model.name to the original model."
            )

    def _stored(self) -> dict[str, Tensor]:
        if self._model is None:
            return {}
        return super()._stored() | {"mean": self._model.mean, "spread": self._model.spread}

    def _weights_changed(self) -> None:
        self._int8, self._is_as_saved = None, False
        if self._model is not None:
            self._model.forget_merged()

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"tokenizer": None, "_int8": None}


def build_adapted_transformer_v1(
    name: str = "FacebookAI/roberta-base",
    frozen_layers: int = 6,
    rank: int = 32,
    max_pieces: int = 500,
    training_pieces: int = 300,
) -> Model[list[Doc], FullTransformerBatch]:
    """`name` is a model on the hub, or a folder. A `rank` of 0 fine-tunes without adapters."""
    shim = BackboneShim(name, frozen_layers, rank, max_pieces, training_pieces)
    return Model("adapted_transformer", _forward, init=_init, shims=[shim], dims={"nO": None})


def _init(model: Model, X: list[Doc] | None = None, Y: None = None) -> None:
    shim: Any = model.shims[0]
    shim.load()
    windows = [window.pieces for doc in X or () for window in shim.windows(doc, is_train=True)[:1]]
    if windows:
        shim.module.standardize(windows)
    model.set_dim("nO", shim.module.width)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    shim: Any = model.shims[0]
    batch, hidden = begin_encoding(shim, docs, is_train=is_train)()

    def backprop(gradient: FullTransformerBatch) -> list[Doc]:
        if hidden.requires_grad:
            hidden.backward(gradient.tensors[0])  # type: ignore[arg-type]
        return docs

    return batch, backprop


def begin_encoding(
    shim: BackboneShim, docs: list[Doc], *, is_train: bool, is_streamed: bool = False
) -> Callable[[], tuple[FullTransformerBatch, Tensor]]:
    """Returns what waits for the batch, and for the tensor that its gradient flows back through."""
    avoid_forked_threads()
    by_doc = [shim.windows(doc, is_train=is_train) for doc in docs]
    windows = [window for doc_windows in by_doc for window in doc_windows]
    with torch.set_grad_enabled(is_train):
        encoded = shim.encode(windows, is_train=is_train, is_streamed=is_streamed)

    def finish() -> tuple[FullTransformerBatch, Tensor]:
        longest = max(len(window.pieces) for window in windows)
        with one_thread():
            hidden = shim.module.mean.new_zeros(len(windows), longest, shim.module.width)
            for i, rows in enumerate(encoded):
                hidden[i, : len(rows)] = rows
        batch = FullTransformerBatch(
            spans=[[window.span for window in doc_windows] for doc_windows in by_doc],
            wordpieces=_wordpieces(windows, shim.tokenizer),
            model_output=ModelOutput(last_hidden_state=hidden.detach()),
            align=_alignment(windows, longest),
        )
        return batch, hidden

    return finish


def _wordpieces(windows: list[Window], tokenizer: Any) -> WordpieceBatch:
    lengths = [len(window.pieces) for window in windows]
    mask: Any = numpy.arange(max(lengths)) < numpy.array(lengths)[:, None]
    ids: Any = numpy.full(mask.shape, tokenizer.pad_token_id)
    ids[mask] = [piece for window in windows for piece in window.pieces]
    strings = [tokenizer.convert_ids_to_tokens(list(window.pieces)) for window in windows]
    return WordpieceBatch(strings, ids, mask.astype("float32"), lengths, None)


def _alignment(windows: list[Window], padded_length: int) -> Ragged:
    """For each token, the rows of the flattened output that belong to it."""
    rows = [
        i * padded_length + position
        for i, window in enumerate(windows)
        for positions in window.positions
        for position in positions
    ]
    counts = [len(positions) for window in windows for positions in window.positions]
    return Ragged(numpy.array(rows, "int32"), numpy.array(counts, "int32"))  # type: ignore[arg-type]
