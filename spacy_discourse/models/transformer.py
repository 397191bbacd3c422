"""The adapted backbone as a spacy-transformers model, so that stock listeners can read it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from spacy_transformers.data_classes import FullTransformerBatch, WordpieceBatch
from thinc.api import Model, Ragged, get_torch_default_device
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers.utils.generic import ModelOutput

from ..errors import BackboneError
from .backbone import Backbone, fingerprint, load_pretrained
from .shim import ModuleShim, avoid_forked_threads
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

    def load(self) -> None:
        self.tokenizer, encoder = load_pretrained(self.source)
        self.cfg = {"fingerprint": fingerprint(encoder)}
        backbone = Backbone(encoder, self._frozen_layers, self._rank)
        self._model = backbone.to(get_torch_default_device())

    def windows(self, doc: Doc, *, is_train: bool) -> list[Window]:
        limit = self._training_pieces if is_train else self._max_pieces
        return make_windows(doc, self.tokenizer, limit)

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
        if self._model is not None:
            self._model.forget_merged()

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"tokenizer": None}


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
    avoid_forked_threads()
    shim: Any = model.shims[0]
    backbone = shim.module
    by_doc = [shim.windows(doc, is_train=is_train) for doc in docs]
    windows = [window for doc_windows in by_doc for window in doc_windows]
    with torch.set_grad_enabled(is_train):
        hidden = pad_sequence([backbone(window.pieces) for window in windows], batch_first=True)
    batch = FullTransformerBatch(
        spans=[[window.span for window in doc_windows] for doc_windows in by_doc],
        wordpieces=_wordpieces(windows, shim.tokenizer),
        model_output=ModelOutput(last_hidden_state=hidden.detach()),
        align=_alignment(windows, hidden.shape[1]),
    )

    def backprop(gradient: FullTransformerBatch) -> list[Doc]:
        if hidden.requires_grad:
            hidden.backward(gradient.tensors[0])  # type: ignore[arg-type]
        return docs

    return batch, backprop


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
