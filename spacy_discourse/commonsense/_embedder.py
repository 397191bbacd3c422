"""Sentence embeddings, from any sentence-transformers model."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy
from sentence_transformers import SentenceTransformer

from ..models.encoder.backbone import fingerprint
from ..models.encoder.hub import from_hub
from ..models.shim import avoid_forked_threads

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
_ADVICE = "give that as `embedder`, or under that key in the index's index.json"


class Embedder:
    def __init__(self, source: str) -> None:
        self.source = source
        self._model = from_hub(source, "embedder", _ADVICE, self._load)
        self.fingerprint = fingerprint(self._model)

    def _load(self, offline: bool) -> Any:
        return SentenceTransformer(
            self.source,
            device="cpu",
            local_files_only=offline,
            model_kwargs={"use_safetensors": True},
        )

    def __call__(self, texts: Sequence[str]) -> numpy.ndarray:
        """(texts, width), with rows of unit length, so that a product is a cosine."""
        avoid_forked_threads()
        # Half a surrogate pair, as a cut export leaves behind, would stop the tokenizer.
        valid = [text.encode(errors="replace").decode() for text in texts]
        return self._model.encode(
            valid, batch_size=64, normalize_embeddings=True, show_progress_bar=False
        )


load_embedder = cache(Embedder)
