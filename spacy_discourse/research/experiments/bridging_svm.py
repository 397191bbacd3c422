"""The ranking SVM on cached vectors: its cost is chosen on dev, and its seeds scored on test."""

import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy

from ..resolvers.anaphors import Ranking
from ..resolvers.mention_vectors import graph_entries, heads_and_nouns, questions_of, whole_mentions
from ..resolvers.ranking_svm import Settings, Text, fit_svm
from .bridging_data import CORPUS, Case, accuracy, records
from .lab import Lab

TRAIN_STEP = 2
COSTS = (0.001, 0.01, 0.1)
_SPLITS = {"train": TRAIN_STEP, "dev": 1, "test": 1}


class Graph(NamedTuple):
    name: str
    senses: str = "word"


# The same entries with random vectors, which tell only whether two mentions share an entry.
CONTROL = Graph("walks", "random vectors")


class System(NamedTuple):
    vectors: str
    graph: Graph | None = None
    fourier_features: int = 0
    window: int | None = 2


class SVMRuns:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._cases = cache(self._read)
        self._questions = cache(lambda x: [questions_of(case.mentions) for case in self._cases(x)])
        self._blocks = cache(self._make_blocks)
        self._attributer = lru_cache(1)(lambda x: lab.attributer(x.name, senses=x.senses))

    def __call__(self, system: System, costs: Sequence[float] = COSTS) -> dict[str, Any]:
        """The `cost`, its accuracy on `dev`, and each seed's outcomes on `test`."""
        lab = self._lab
        files: list[Path] = [lab.corpus_file(split, CORPUS) for split in _SPLITS]
        files += [lab.vectors / "vocab" / "vectors"] if system.vectors == "static" else []
        files += [lab.graph_file(system.graph.name)] if system.graph else []
        settings = Settings(0, system.window, system.fourier_features)
        key = {"system": system, "settings": settings, "files": files, "splits": _SPLITS}
        name = " ".join(["svm", system.vectors, *(system.graph or ())])
        return lab.result(
            name,
            lambda: self._run(system, settings, costs),
            key | {"costs": costs, "seeds": [*lab.seeds]},
        )

    def _run(self, system: System, settings: Settings, costs: Sequence[float]) -> dict[str, Any]:
        train, dev, test = (self._texts(system, split) for split in _SPLITS)
        first, *others = self._lab.seeds
        svms = {x: fit_svm(train, settings._replace(cost=x, seed=first)) for x in costs}
        on_dev = {x: accuracy(svms[x].outcomes(text, system.window) for text in dev) for x in costs}
        cost = max(costs, key=on_dev.__getitem__)
        refitted = [fit_svm(train, settings._replace(cost=cost, seed=seed)) for seed in others]
        outcomes: list[list[list[bool]]] = []
        for svm in (svms[cost], *refitted):
            outcomes.append([])
            for case, text in zip(self._cases("test"), test, strict=True):
                vectors = svm.embed(text.blocks)
                asked = (question.within(system.window)[:2] for question in text.questions)
                outcomes[-1].append(
                    case.outcomes(Ranking(*x, svm.scores(vectors, *x)) for x in asked)
                )
        return {"cost": cost, "dev": on_dev[cost], "test": outcomes}

    def _texts(self, system: System, split: str) -> list[Text]:
        kinds = [kind for kind in (system.vectors, system.graph) if kind not in ("none", None)]
        blocks = zip(*(self._blocks(kind, split) for kind in kinds), strict=True)
        return [Text(*parts) for parts in zip(blocks, self._questions(split), strict=True)]

    def _read(self, split: str) -> list[Case]:
        return [Case(self._lab, gold) for gold in records(self._lab, split, _SPLITS[split])]

    def _make_blocks(self, kind: str | Graph, split: str) -> list[numpy.ndarray]:
        cases = self._cases(split)
        if kind == CONTROL:
            blocks = self._blocks(Graph(CONTROL.name), split)
            return [numpy.array([*map(_random_for, block)], "float32") for block in blocks]
        if isinstance(kind, Graph):
            attribute = self._attributer(kind)
            for case in cases:
                attribute(case.doc)
            return [graph_entries(case.mentions) for case in cases]
        if kind == "static":
            return [
                heads_and_nouns(x.mentions, self._lab.parsed(x.gold, "static").tensor)
                for x in cases
            ]
        return [
            whole_mentions(x.mentions, self._lab.parsed(x.gold, "transformer").tensor)
            for x in cases
        ]

    def ceiling(self, window: int) -> float:
        """The share of test anaphors that have a right candidate in the window."""

        def run() -> float:
            return accuracy(
                case.outcomes(
                    Ranking(x.row, x.candidates, x.right.astype(float))
                    for x in (question.within(window) for question in questions)
                )
                for case, questions in zip(
                    self._cases("test"), self._questions("test"), strict=True
                )
            )

        key = {"corpus": self._lab.corpus_file("test", CORPUS), "window": window}
        return self._lab.result("svm ceiling", run, key)


def _random_for(vector: numpy.ndarray) -> numpy.ndarray:
    generator = numpy.random.default_rng(zlib.crc32(vector.tobytes()))
    return generator.normal(size=len(vector)) * vector.any()
