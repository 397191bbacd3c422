"""Trains a linker on one task with each seed, and scores it on the gold pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ...annotations.gold import covering_span, to_record
from ...annotations.record import Record
from ...errors import DiscourseError
from ...pipeline.temporal_linker.candidates import Pair
from ...scoring.awareness import score_awareness
from ...scoring.counts import Compared
from ...scoring.relations import score_tlinks, verdicts
from ...scoring.reports.metrics import consistency
from ...training.fitting import CachedExample, Recipe, cache_examples, fit
from .fitting import initialize, make_pipe
from .lab import Features, Lab

_CORPORA = {"train": "newswire", "dev": "newswire", "test": "platinum"}


@dataclass(frozen=True)
class System:
    name: str
    architecture: str
    model: dict[str, Any] = field(default_factory=dict)
    linker: dict[str, Any] = field(default_factory=dict)
    graph: str | None = None
    senses: str = "word"

    def files(self, lab: Lab) -> list[Path]:
        """Those that it learns from, besides the corpus."""
        files = [value for value in self.model.values() if isinstance(value, Path)]
        return files + ([lab.graph_file(self.graph)] if self.graph else [])


@dataclass
class Task:
    lab: Lab
    # Of the gold links. Only those between two events are taught and scored.
    scheme: str
    features: Features
    linker: dict[str, Any]
    recipe: Recipe
    # None for every training document.
    training_ids: Sequence[str] | None = None

    def results(self, system: System) -> list[dict[str, Any]]:
        """For each seed: the scores on dev, and on test with the ILP and without."""
        key = {
            "corpora": [self.lab.corpus_file(*x) for x in _CORPORA.items()],
            "task": [self.scheme, self.features, self.linker, self.training_ids],
            "vectors": self.lab.vectors if self.features == "static" else None,
            "recipe": asdict(self.recipe),
            "system": [system.architecture, system.model, system.linker, system.senses],
            "files": system.files(self.lab),
        }
        prepared = cache(partial(self._prepare, system))

        def run(seed: int) -> dict[str, Any]:
            return self._run(*prepared(), seed)

        name = f"{self.scheme}, {system.name}"
        return [
            self.lab.result(f"{name}, seed {seed}", partial(run, seed), key | {"seed": seed})
            for seed in self.lab.seeds
        ]

    @cached_property
    def records(self) -> dict[str, list[Record]]:
        splits = {}
        for split, corpus in _CORPORA.items():
            ids = self.training_ids if split == "train" else None
            records = [x for x in self.lab.records(split, corpus) if ids is None or x.id in ids]
            splits[split] = [x for x in map(self._between_events, records) if x.tlinks]
            if not splits[split]:
                path = self.lab.corpus_file(split, corpus)
                raise DiscourseError(f"{path} has no {self.scheme} link to use between events.")
        return splits

    def _between_events(self, record: Record) -> Record:
        events = {event.id for event in record.events or ()}
        links = [
            link
            for link in record.tlinks or ()
            if link.scheme == self.scheme and len({link.source, link.target} & events) == 2
        ]
        return record.model_copy(update={"tlinks": links, "timexes": None, "dct": None})

    @cached_property
    def _examples(self) -> dict[str, list[Example]]:
        return {x: self.lab.examples(self.records[x], self.features) for x in _CORPORA}

    def _prepare(self, system: System) -> tuple[Any, list[CachedExample]]:
        if system.graph:
            attributer = self.lab.attributer(system.graph, senses=system.senses)
            for example in (x for examples in self._examples.values() for x in examples):
                attributer(example.predicted)
        model = {
            "@architectures": f"spacy-discourse.{system.architecture}",
            "tok2vec": {"@architectures": "spacy-discourse.WordVectors.v1"},
            **{name: str(x) if isinstance(x, Path) else x for name, x in system.model.items()},
        }
        config = self.linker | system.linker | {"model": model, "graph_vectors": bool(system.graph)}
        pipe = make_pipe(self.lab.nlp, "discourse_temporal_linker", config)
        initialize(pipe, self._examples["train"], seed=0)
        return pipe, cache_examples(pipe, self._examples["train"])

    def _run(self, pipe: Any, cached: list[CachedExample], seed: int) -> dict[str, Any]:
        initialize(pipe, self._examples["train"], seed)
        fit(pipe, cached, self.recipe, seed)
        (dev,) = self._predict(pipe, "dev", [False])
        local, ilp = self._predict(pipe, "test", [False, True])
        return {"dev": self._scores(dev), "local": self._scores(local), "ilp": self._scores(ilp)}

    def _predict(self, pipe: Any, split: str, with_ilp: list[bool]) -> list[list[Compared]]:
        found: list[list[Compared]] = [[] for _ in with_ilp]
        for gold, example in zip(self.records[split], self._examples[split], strict=True):
            docs = [example.predicted]
            pipe.candidates = partial(_gold_pairs, gold)
            scores = pipe.predict(docs)
            for consistent, compared in zip(with_ilp, found, strict=True):
                pipe.consistent = consistent
                pipe.set_annotations(docs, scores)
                compared.append((gold, to_record(docs[0])))
        return found

    def _scores(self, compared: list[Compared]) -> dict[str, Any]:
        return {
            **score_tlinks(compared),
            **(score_awareness(compared) if self.scheme == "timeml" else {}),
            "consistent": consistency([x for _, x in compared]).consistent_documents,
            "outcomes": [[x.is_right for x in verdicts(*pair)] for pair in compared],
        }


def _gold_pairs(gold: Record, doc: Doc) -> Iterator[Pair]:
    spans = {node.id: covering_span(doc, node) for node in gold.nodes}
    for link in gold.tlinks or ():
        source, target = spans[link.source], spans[link.target]
        if source is not None and target is not None:
            yield source, target
