"""Ranks the antecedents of given anaphors with an SVM (Pandit 2021, section 6.4)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy
import safetensors.numpy
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import to_numpy
from tqdm import tqdm

from ...annotations.gold import gold_of
from ...errors import BackboneError, DiscourseError, FormatError
from ...files import read_bytes
from ...pipeline.requirements import GRAPH_VECTORS, LEMMAS, PARTS_OF_SPEECH, TREES, require
from ..linkers.word_vectors import build_word_vectors_v1
from .anaphors import (
    AnaphorResolver,
    GoldMentions,
    Mentions,
    Ranking,
    check_at_least,
    check_choice,
    parse_until,
)
from .mention_vectors import graph_entries, heads_and_nouns, questions_of, whole_mentions
from .pretrained import Pretrained
from .ranking_svm import RankingSVM, Settings, Text, fit_svm
from .svm_selection import choose_settings, nested_outcomes

FORMAT_VERSION = 1
VECTORS = ("contextual", "static", "none")
_FILE = "model"


class SVMResolver(AnaphorResolver):
    def __init__(self, name: str, model: Pretrained, *, vectors: str, graph_vectors: bool) -> None:
        check_choice(name, "vectors", vectors, VECTORS)
        if vectors == "none" and not graph_vectors:
            raise DiscourseError(f"{name} has nothing to read. Set vectors or graph_vectors.")
        self.name = name
        self.pretrained = model
        self.vectors = vectors
        self.graph_vectors = graph_vectors
        self._needs = [TREES, LEMMAS, PARTS_OF_SPEECH, *[GRAPH_VECTORS] * graph_vectors]
        self._svm: RankingSVM | None = None
        # Only what training decides.
        self.cfg: dict[str, Any] = {}

    def initialize(  # type: ignore[override]
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        costs: Sequence[float] = (0.01, 0.1, 1.0),
        windows: Sequence[int | None] = (2,),
        fourier_features: int = 0,
        max_pairs: int = 10,
        folds: int = 5,
        outer_folds: int = 0,
        seed: int = 0,
    ) -> None:
        """An SVM is fitted to all its examples at once, so this is the whole of its training."""
        if not costs or not windows or min(costs) <= 0:
            raise DiscourseError(f"{self.name} needs a window, and costs that are all above 0.")
        for window in windows:
            check_at_least(self.name, 0, windows=window)
        check_at_least(self.name, 0, fourier_features=fourier_features, seed=seed)
        check_at_least(self.name, 1, max_pairs=max_pairs)
        texts = list(self._texts(get_examples(), nlp))
        if not texts:
            raise DiscourseError(f"{self.name} has nothing to train on: no example has a bridge.")
        grid = [
            Settings(cost, window, fourier_features, max_pairs, seed)
            for window in windows
            for cost in costs
        ]
        chosen = choose_settings(texts, grid, folds)
        cfg = {"cost": chosen.cost, "window": chosen.window, "inputs": self._inputs}
        if self.vectors == "contextual":
            cfg["fingerprint"] = self.pretrained.fingerprint
        if outer_folds:
            outcomes = nested_outcomes(texts, grid, outer_folds=outer_folds, folds=folds)
            cfg["nested_accuracy"] = accuracy = float(numpy.concatenate(outcomes).mean())
            tqdm.write(f"{self.name}: accuracy {100 * accuracy:.1f} by nested cross-validation")
        self._svm, self.cfg = fit_svm(texts, chosen), cfg

    def _texts(self, examples: Iterable[Example], nlp: Language | None) -> Iterator[Text]:
        # Frozen components are disabled during initialization, so disabled ones count too.
        earlier = list(takewhile(lambda x: x[1] is not self, nlp.components if nlp else ()))
        for example in tqdm(list(examples), "Reading", unit="doc", delay=5):
            gold = gold_of(example.reference)
            if not gold.bridges:
                continue
            doc = example.reference
            if not all(need.is_met(doc) for need in self._needs):
                doc = parse_until(example.predicted.copy(), earlier, self._needs)
            require(doc, self.name, self._needs)
            mentions = GoldMentions(doc, gold)
            if mentions.anaphors:
                yield Text(self._blocks(doc, mentions), questions_of(mentions))

    @property
    def _inputs(self) -> str:
        return f"vectors = {self.vectors}, graph_vectors = {str(self.graph_vectors).lower()}"

    def _blocks(self, doc: Doc, mentions: Mentions) -> list[numpy.ndarray]:
        blocks = []
        if self.vectors == "contextual":
            blocks.append(whole_mentions(mentions, self.pretrained.token_vectors(doc)))
        elif self.vectors == "static":
            (tokens,) = build_word_vectors_v1().predict([doc])
            blocks.append(heads_and_nouns(mentions, to_numpy(tokens)))
        return [*blocks, graph_entries(mentions)] if self.graph_vectors else blocks

    def rank(self, doc: Doc, mentions: Mentions) -> Iterator[Ranking]:
        if self._svm is None:
            raise DiscourseError(f"{self.name} has no weights. Train it, or load a trained one.")
        if self.vectors == "contextual" and self.cfg["fingerprint"] != self.pretrained.fingerprint:
            raise BackboneError(
                f"'{self.pretrained.source}' is not the backbone that {self.name} was trained on: "
                "its weights differ. Set `backbone` to the original model."
            )
        blocks = self._blocks(doc, mentions)
        widths = [block.shape[1] for block in blocks]
        if widths != self._svm.widths.tolist():
            raise DiscourseError(
                f"{self.name} was trained on vectors of widths {self._svm.widths.tolist()}, and "
                f"this pipeline gives {widths}. Use its training's word vectors and graph table."
            )
        vectors = self._svm.embed(blocks)
        for row in mentions.anaphors:
            candidates = mentions.candidates(row, self.cfg["window"])
            yield Ranking(row, candidates, self._svm.scores(vectors, row, candidates))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        arrays = safetensors.numpy.save(vars(self._svm) if self._svm else {})
        return srsly.msgpack_dumps({"version": FORMAT_VERSION, "cfg": self.cfg, "arrays": arrays})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SVMResolver":
        return self._restore(data, self.name)

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> "SVMResolver":
        return self._restore(read_bytes(Path(path) / _FILE), Path(path) / _FILE)

    def _restore(self, data: bytes, source: Path | str) -> "SVMResolver":
        try:
            message: Any = srsly.msgpack_loads(data)
            version = int(message["version"])
            if version <= FORMAT_VERSION:
                cfg, arrays = dict(message["cfg"]), safetensors.numpy.load(message["arrays"])
                svm = RankingSVM(**arrays) if arrays else None
        except (ValueError, TypeError, LookupError, safetensors.SafetensorError):
            raise FormatError(source, None, "not the weights of an SVM resolver") from None
        if version > FORMAT_VERSION:
            raise FormatError(source, None, f"format {version} needs a newer spacy-discourse")
        if svm is not None and cfg["inputs"] != self._inputs:
            raise DiscourseError(
                f"{self.name} was trained with {cfg['inputs']}; the config has {self._inputs}."
            )
        self._svm, self.cfg = svm, cfg
        return self
