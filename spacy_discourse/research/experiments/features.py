"""Syntax and frozen token vectors, computed once for each text and kept on disk."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vocab import Vocab
from torch import Tensor

from ...models.encoder.pooling import mean_of_pieces
from ...training.atomic import write_atomically
from ...training.vector_cache import VectorCache, digest

_NOT_SYNTAX = (
    "transformer",
    "event_tagger",
    "timex_normalizer",
    "kg_attributer",
    "temporal_linker",
    "mention_detector",
    "bridging_resolver",
)


class Parser:
    def __init__(self, pipeline: str, vocab: Vocab, folder: Path) -> None:
        self._pipeline, self._vocab, self._folder = pipeline, vocab, folder

    @cached_property
    def _nlp(self) -> Language:
        return spacy.load(self._pipeline, exclude=_NOT_SYNTAX)

    def __call__(self, text: str) -> Doc:
        path = self._folder / f"{digest(text)}.spacy"
        if not path.exists():
            write_atomically(path, DocBin(docs=[self._nlp(text)]).to_bytes())
        (doc,) = DocBin().from_disk(path).get_docs(self._vocab)
        return doc


class Encoder:
    """The pretrained backbone in int8. Its adapters are untrained, so they change nothing."""

    def __init__(
        self,
        backbone: str,
        nlp: Language,
        folder: Path,
        sample: Callable[[], list[Doc]],
        check_time: Callable[[], None],
    ) -> None:
        self._backbone, self._nlp, self._folder = backbone, nlp, folder
        self._sample, self._check_time = sample, check_time
        self._cache = VectorCache(folder, self._encode)

    @cached_property
    def _transformer(self) -> Any:
        model = {"name": self._backbone, "frozen_layers": 0, "rank": 1}
        config = {"model": model, "precision": "int8"}
        pipe: Any = self._nlp.create_pipe("discourse_transformer", config=config)
        # Kept, so that every text is standardised alike, in whichever run it is encoded.
        path = self._folder / "transformer"
        if not path.exists():
            pipe.initialize(lambda: [Example(doc, doc) for doc in self._sample()])
            write_atomically(path, pipe.model.shims[0].to_bytes())
        pipe.model.shims[0].from_bytes(path.read_bytes())
        return pipe

    def __call__(self, doc: Doc) -> numpy.ndarray:
        """(tokens, width): the mean of each token's word pieces in the last layer."""
        self._cache.add(digest(doc.text), doc)
        return self._cache.load(digest(doc.text))

    def _encode(self, doc: Doc) -> Tensor:
        self._check_time()
        vectors = mean_of_pieces(self._transformer(doc))
        doc._.trf_data = None
        return vectors
