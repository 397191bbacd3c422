"""The comparisons of Galván Sosa (2021, chapter 2) on a clinical corpus, with gold entities."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

from scipy.stats import chi2_contingency
from spacy.language import Language
from spacy.training import Example

from ...annotations import attributes, store
from ...annotations.gold import covering_span, to_record
from ...annotations.record import Record
from ...scoring.counts import Compared
from ...scoring.relations import links_of
from ...scoring.reports.baselines import nearest_neighbour
from ...scoring.reports.conditions import Trial
from ...scoring.reports.tables import table
from ...scoring.thyme import score_containers
from ...temporal.schemes import THYME
from ...training.fitting import Recipe, cache_examples, fit
from .fitting import initialize, make_pipe
from .lab import Lab
from .tables import p_cell, percent

_RELATIONS = [label for label in THYME.labels if label not in THYME.turned]
_RECIPE = Recipe(epochs=8, learn_rate=0.004, dropout=0.3)
_THRESHOLDS = (0.1, 0.15, 0.2, 0.3, 0.5)
_TREE_LSTM: dict[str, Any] = {
    "model": {
        "@architectures": "spacy-discourse.TreeLSTMLinker.v1",
        "tok2vec": {"@architectures": "spacy-discourse.WordVectors.v1"},
        "width": 50,
    },
    "candidates": {
        "@misc": "spacy-discourse.NearbyPairs.v1",
        "event_sentences": 1,
        "neighbours": 10,
    },
    "scheme": "thyme",
    "graph_vectors": False,
    "transitivity_weight": 0.0,
    "real_pairs_only": False,
    "direct_dates": False,
}
_BASE, _IN_DOMAIN = "All relations, general vectors", "In-domain vectors"
_CHOICES: dict[str, dict[str, Any]] = {
    _BASE: {},
    "CONTAINS only": {"relations": ["CONTAINS"]},
    _IN_DOMAIN: {},
    "Without NONE": {"learn_none": False},
    "No pairs of real and non-real events": {"real_pairs_only": True},
    "Rare relations oversampled": {"oversample": True},
    "With form and lexical aspect": {"lexical_aspect": True},
}


class Comparison:
    def __init__(self, lab: Lab, name: str, clinical: Language, domain_vectors: Path) -> None:
        self._lab, self._name, self._clinical = lab, name, clinical
        self._domain_lab = replace(lab, vectors=domain_vectors)

    def sections(self, general: Language) -> Iterator[str]:
        test = self._lab.records("test", self._name)
        runs = {
            choice: [self._result(choice, seed) for seed in self._lab.seeds] for choice in _CHOICES
        }
        rows = [
            [f"`{nlp.lang}_{nlp.meta['name']}`", *_cells([_metrics(_on_gold(nlp, test))])]
            for nlp in (self._clinical, general)
        ]
        rows.append(["Tree LSTM", *_cells(runs[_BASE])])
        nearest = {
            x or "All": score_containers([(r, nearest_neighbour(r, x)) for r in test], x)["links_f"]
            for x in (None, *_RELATIONS)
        }
        rows.append(["Nearest neighbour", *_cells([nearest])])
        yield f"## F1 of each relation, with gold entities ({len(test)} documents)"
        yield table(["System", "All", *_RELATIONS], rows)
        yield "## Training choices, on the tree LSTM"
        yield table(
            ["Choice", "All", *_RELATIONS, "OVERLAP or CONTAINS", "All, on dev"],
            [[choice, *_cells(found, "two-way", "dev")] for choice, found in runs.items()],
        )
        yield "## Lexical aspect of the events in gold OVERLAP and CONTAINS links"
        yield from self._aspect_counts()

    def _result(self, choice: str, seed: int) -> dict[str, float]:
        lab = self._domain_lab if choice == _IN_DOMAIN else self._lab
        config = _TREE_LSTM | _CHOICES[choice]
        key = {
            "config": config,
            "recipe": repr(_RECIPE),
            "seed": seed,
            "data": [lab.corpus_file(split, self._name) for split in ("train", "dev", "test")],
            "vectors": lab.vectors / "vocab",
        }
        return lab.result(f"tree LSTM, {choice}", partial(self._run, lab, config, seed), key)

    def _run(self, lab: Lab, config: dict[str, Any], seed: int) -> dict[str, float]:
        train, dev, test = (self._examples(lab, split) for split in ("train", "dev", "test"))
        linker = make_pipe(lab.nlp, "discourse_temporal_linker", config)
        initialize(linker, train, seed)
        fit(linker, cache_examples(linker, train), _RECIPE, seed)

        def decoded(
            split: str, examples: list[Example], scores: Any, least: float
        ) -> list[Compared]:
            linker.threshold = linker.distant_time_threshold = least
            docs = [example.predicted for example in examples]
            linker.set_annotations(docs, scores)
            return list(zip(lab.records(split, self._name), map(to_record, docs), strict=True))

        on_dev, on_test = (linker.predict([x.predicted for x in part]) for part in (dev, test))
        scored = "CONTAINS" if config.get("relations") else None
        best, threshold = max(
            (score_containers(decoded("dev", dev, on_dev, x), scored)["links_f"] or 0.0, x)
            for x in _THRESHOLDS
        )
        metrics = _metrics(decoded("test", test, on_test, threshold))
        if scored:
            return {scored: metrics[scored]}
        linker.consistent = False
        decoded("test", test, on_test, 0.0)
        records = lab.records("test", self._name)
        choices = [x for pair in zip(records, test, strict=True) for x in _two_way(*pair)]
        return metrics | {"dev": best} | ({"two-way": mean(choices)} if choices else {})

    def _examples(self, lab: Lab, split: str) -> list[Example]:
        records = lab.records(split, self._name)
        examples = lab.examples(records, "static")
        for record, example in zip(records, examples, strict=True):
            self._clinical.get_pipe("lexical_aspect")(example.predicted)
            for event in record.events or ():
                if span := covering_span(example.predicted, event):
                    attributes.update(span, store.EVENTS, {"modality": event.modality})
        return examples

    def _aspect_counts(self) -> Iterator[str]:
        """Which event is the source is part of the answer, so a pair's aspects go unordered."""
        counts: Counter[tuple[str, str]] = Counter()
        records = self._lab.records("test", self._name)
        for record, example in zip(records, self._examples(self._lab, "test"), strict=True):
            aspects = {
                store.offsets(span): span._.event.lexical_aspect
                for span in store.spans_of(example.predicted, store.EVENTS)
            }
            for pair, relation, _ in links_of(record, [THYME.name]):
                if relation in ("OVERLAP", "CONTAINS") and all(end in aspects for end in pair):
                    counts[" and ".join(sorted(aspects[end] for end in pair)), relation] += 1  # type: ignore[index]
        rows = {
            pair: [counts[pair, "OVERLAP"], counts[pair, "CONTAINS"]] for pair, _ in sorted(counts)
        }
        yield table(
            ["Aspects", "OVERLAP", "CONTAINS", "Share of OVERLAP"],
            [[pair, str(a), str(b), percent([a / (a + b)])] for pair, (a, b) in rows.items()],
        )
        if len({relation for _, relation in counts}) == 2:
            total, test = counts.total(), chi2_contingency(list(rows.values()))
            commoner = max(map(sum, zip(*rows.values(), strict=True))) / total
            by_row = sum(map(max, rows.values())) / total
            yield (
                f"Cramér's V is {(test.statistic / total) ** 0.5:.2f} (chi-squared, p "
                f"{p_cell(test.pvalue)}). The commoner relation is right for {percent([commoner])} "
                f"of these links, and the commoner in each row for {percent([by_row])}."
            )


def _on_gold(nlp: Language, records: Sequence[Record]) -> list[Compared]:
    return [(record, Trial(nlp, record).gold_events) for record in records]


def _metrics(pairs: Sequence[Compared]) -> dict[str, float]:
    return {x or "All": score_containers(pairs, x)["links_f"] or 0.0 for x in (None, *_RELATIONS)}


def _cells(runs: Sequence[dict[str, Any]], *more: str) -> list[str]:
    names = ("All", *_RELATIONS, *more)
    return ["" if runs[0].get(x) is None else percent(run[x] for run in runs) for x in names]


def _two_way(gold: Record, example: Example) -> Iterator[bool]:
    """For each gold OVERLAP or CONTAINS that was scored, whether it is the likelier of the two."""
    probabilities: dict[frozenset, Any] = {
        frozenset(map(store.offsets, (link.source, link.target))): link.probabilities
        for link in example.predicted._.tlinks
    }
    for pair, relation, _ in links_of(gold, [THYME.name]):
        if relation in ("OVERLAP", "CONTAINS") and (row := probabilities.get(frozenset(pair))):
            is_overlap = row["OVERLAP"] > row["CONTAINS"] + row["IS_CONTAINED"]
            yield is_overlap == (relation == "OVERLAP")
