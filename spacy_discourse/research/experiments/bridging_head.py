"""The default resolver's head on frozen vectors, with a graph's vectors or without."""

from functools import cache, partial
from typing import Any

from spacy.training import Example

from ...annotations import store
from ...annotations.gold import gold_of, to_record
from ...training.fitting import CachedExample, Recipe, cache_examples, fit
from ..resolvers.corpus import anaphor_spans
from .bridging_data import CORPUS, choices_in, outcomes, records
from .fitting import initialize, make_pipe
from .lab import Lab
from .tables import Outcomes

TRAIN_STEP = 4
RECIPE = Recipe(epochs=3)
MAX_CANDIDATES = 40


def head_outcomes(lab: Lab, graph: str | None) -> Outcomes:
    config = {
        "graph_vectors": graph is not None,
        "given_anaphors": True,
        "max_candidates": MAX_CANDIDATES,
    }

    @cache
    def prepared() -> tuple[Any, list[Example], list[CachedExample], list[Example]]:
        attributer = lab.attributer(graph) if graph else None
        train = lab.examples(records(lab, "train", TRAIN_STEP), "transformer", attributer)
        test = lab.examples(records(lab, "test"), "transformer", attributer)
        pipe = make_pipe(lab.nlp, "discourse_bridging_resolver", config)
        initialize(pipe, train, 0)
        return pipe, train, cache_examples(pipe, train), test

    def run(seed: int) -> list[list[bool]]:
        pipe, train, cached, test = prepared()
        initialize(pipe, train, seed)
        fit(pipe, cached, RECIPE, seed)
        return [_resolved(pipe, example) for example in test]

    files = [lab.corpus_file(split, CORPUS) for split in ("train", "test")]
    files += [lab.graph_file(graph)] if graph else []
    key = {"files": files, "config": config, "recipe": vars(RECIPE), "step": TRAIN_STEP}
    return [
        lab.result(f"bridging head {graph}", partial(run, seed), key | {"seed": seed})
        for seed in lab.seeds
    ]


def _resolved(pipe: Any, example: Example) -> list[bool]:
    doc, gold = example.predicted, gold_of(example.reference)
    doc.spans[store.ANAPHORS] = anaphor_spans(doc, gold)
    return outcomes(gold, choices_in(to_record(pipe(doc))))
