"""Sentence embeddings, from any sentence-transformers model."""

import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy
from sentence_transformers import SentenceTransformer
from sentence_transformers.util import load_file_path

from ..models.encoder.backbone import fingerprint
from ..models.encoder.hub import from_hub, refuse_pickle
from ..models.shim import avoid_forked_threads

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
_ADVICE = "give that as `embedder`, or under that key in the index's index.json"


class Embedder:
    def __init__(self, source: str) -> None:
        self.source = source
        self._model = from_hub(source, "embedder", _ADVICE, self._load)
        self.fingerprint = fingerprint(self._model)

    def _load(self, offline: bool) -> Any:
        _refuse_pickled_modules(self.source, offline)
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


def _refuse_pickled_modules(source: str, offline: bool) -> None:
    """`use_safetensors` reaches only the transformer. A Dense module would load its `.bin` file."""
    is_short_name = "/" not in source and not Path(source).is_dir()
    name = f"sentence-transformers/{source}" if is_short_name else source
    cache_dir = os.environ.get("SENTENCE_TRANSFORMERS_HOME")
    try:
        path = load_file_path(
            name, "modules.json", cache_folder=cache_dir, local_files_only=offline
        )
    except OSError:  # Such as "bert-base-uncased", which is no short name. The loader will tell.
        return
    for module in json.loads(Path(path).read_bytes()) if path else ():
        refuse_pickle(name, module["path"], offline=offline, cache_dir=cache_dir)


load_embedder = cache(Embedder)
