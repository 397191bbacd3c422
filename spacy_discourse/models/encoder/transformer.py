"""The backbone with LoRA as a spacy-transformers model, so that stock listeners can read it."""

import hashlib
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from spacy.tokens import Doc
from spacy_transformers.data_classes import FullTransformerBatch
from thinc.api import Model, get_torch_default_device
from torch import Tensor

from ...errors import BackboneError, DiscourseError
from ..shim import ModuleShim, avoid_forked_threads
from .backbone import Backbone, fingerprint, load_pretrained
from .batches import make_batch
from .interface import Encoder, LayerOutputs, Pieces
from .listeners import replace_listener, replace_listener_cfg
from .precision import Precisions, make_encoder, trains_in_bf16
from .windows import Window, make_windows


class BackboneShim(ModuleShim):
    """Saves the LoRA weights and the backbone's fingerprint, but not the backbone.

    Its location stays here and out of Thinc's `attrs`, which loading would overwrite.
    """

    def __init__(
        self, source: str, frozen_layers: int, rank: int, max_pieces: int, training_pieces: int
    ) -> None:
        super().__init__()
        self.source: str | Path = source
        self.tokenizer: Any = None
        self.precisions = Precisions()
        self._frozen_layers, self._rank = frozen_layers, rank
        self._max_pieces, self._training_pieces = max_pieces, training_pieces
        self._with_frozen = self._feeds_syntax = False
        self._encoders: dict[str, Encoder] = {}
        self._is_as_saved = False

    def load(self) -> None:
        self.tokenizer, encoder = load_pretrained(self.source)
        self.cfg = {"fingerprint": fingerprint(encoder)}
        backbone = Backbone(encoder, self._frozen_layers, self._rank)
        self._model = backbone.to(get_torch_default_device())
        self._weights_changed()

    def windows(self, doc: Doc, *, is_train: bool) -> list[Window]:
        limit = self._training_pieces if is_train else self._max_pieces
        return make_windows(doc, self.tokenizer, limit, by_parse=not self._feeds_syntax)

    def keep_frozen_output(self) -> None:
        """From now on, return the last frozen layer's output beside the top one."""
        if not (self._frozen_layers or self._rank):
            raise DiscourseError(
                "A component listens to the last frozen layer, and with frozen_layers = 0 and "
                "rank = 0 nothing is frozen. Raise components.transformer.model.frozen_layers."
            )
        self._with_frozen = True

    def feed_syntax(self, depth: int) -> None:
        """A later component parses from the output of this many layers."""
        self._feeds_syntax = True
        if depth == self._frozen_layers:
            self.keep_frozen_output()

    @property
    def frozen_source(self) -> tuple[str, int] | None:
        """Which backbone and layer the frozen output is of, if there is one."""
        return (self.cfg["fingerprint"], self._frozen_layers) if self._with_frozen else None

    def begin_encoding(
        self, docs: list[Doc], *, is_train: bool, is_streamed: bool = False
    ) -> Callable[[], tuple[FullTransformerBatch, Tensor]]:
        """Start on the Docs, and return a function that waits for `make_batch`'s result."""
        avoid_forked_threads()
        backbone = self.module
        by_doc = [self.windows(doc, is_train=is_train) for doc in docs]
        windows = [window.pieces for doc_windows in by_doc for window in doc_windows]
        outputs: Iterable[LayerOutputs]
        if is_train:
            in_bf16 = trains_in_bf16(backbone, self.precisions.training_precision)
            with torch.enable_grad():
                outputs = [
                    backbone(pieces, with_frozen=self._with_frozen, in_bf16=in_bf16)
                    for pieces in windows
                ]
        else:
            outputs = self._encoder().encode(
                windows, with_frozen=self._with_frozen, is_streamed=is_streamed
            )
        return partial(make_batch, by_doc, outputs, self.tokenizer)

    def _encoder(self) -> Encoder:
        precision = self.precisions.precision
        if precision not in self._encoders:
            self._encoders[precision] = make_encoder(
                self.module, precision, tokenize=self._tokenize, cache_key=self._cache_key
            )
        return self._encoders[precision]

    def _tokenize(self, text: str) -> Pieces:
        return tuple(self.tokenizer(text, verbose=False)["input_ids"])

    def _cache_key(self) -> str | None:
        """Weights in training change too often to be worth a file each."""
        return hashlib.sha256(self.to_bytes()).hexdigest()[:32] if self._is_as_saved else None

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
        self._encoders, self._is_as_saved = {}, False
        if self._model is not None:
            self._model.forget_merged()

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"tokenizer": None, "_encoders": {}}


def build_adapted_transformer_v1(
    name: str = "FacebookAI/roberta-base",
    frozen_layers: int = 6,
    rank: int = 32,
    max_pieces: int = 500,
    training_pieces: int = 300,
) -> Model[list[Doc], FullTransformerBatch]:
    """A pretrained transformer whose upper layers are tuned with LoRA.

    Args:
        name: The backbone: a name on the Hugging Face Hub, or a folder. It must be laid out like
            BERT, and have its weights as safetensors.
        frozen_layers: How many of the lower layers training leaves as they are.
        rank: The LoRA rank of the other layers. With 0 they are fine-tuned in full.
        max_pieces: The most word pieces in a window. Windows end where sentences end.
        training_pieces: The same in training, where shorter windows are cheaper.

    Returns:
        A model for the `discourse_transformer` component.
    """
    shim = BackboneShim(name, frozen_layers, rank, max_pieces, training_pieces)
    return Model(
        "adapted_transformer",
        _forward,
        init=_init,
        shims=[shim],
        dims={"nO": None},
        # `Language.replace_listeners` calls these.
        attrs={
            "replace_listener": replace_listener,
            "replace_listener_cfg": partial(replace_listener_cfg, shim.precisions),
        },
    )


def _init(model: Model, X: list[Doc] | None = None, Y: None = None) -> None:
    shim: Any = model.shims[0]
    shim.load()
    windows = [window.pieces for doc in X or () for window in shim.windows(doc, is_train=True)[:1]]
    if windows:
        shim.module.standardize(windows)
    model.set_dim("nO", shim.module.width)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    shim: Any = model.shims[0]
    batch, hidden = shim.begin_encoding(docs, is_train=is_train)()

    def backprop(gradient: FullTransformerBatch) -> list[Doc]:
        if hidden.requires_grad:
            hidden.backward(gradient.tensors[0])  # type: ignore[arg-type]
        return docs

    return batch, backprop
