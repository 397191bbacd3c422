"""Evaluates a pipeline on labelled texts, and writes the figures as Markdown."""

import os
import platform
from collections.abc import Iterator
from itertools import chain, takewhile
from pathlib import Path

from spacy.language import Language
from tqdm import tqdm

from ...annotations.record import Record
from ...annotations.trees import syntax_examples
from ...errors import DiscourseError
from ...formats import read_jsonl
from ...formats.jsonl import corpus_files, read_folder
from ..counts import Compared
from .baselines import majority_labels
from .conditions import Trial
from .confidence import coverage_table
from .metrics import Metric, consistency, metrics
from .tables import percent, table

_TITLES = {
    "dense": "TimeBank-Dense's documents",
    "e3c": "E3C",
    "genres": "Stories, biographies and mail, model-labelled",
    "gum": "GUM and GUMBridge",
    "newswire": "TimeBank and AQUAINT",
    "own": "Your corpus",
    "platinum": "TempEval-3 Platinum",
    "sample": "Sample corpus",
}
_HEADER = ("Figure", "Score", "Precision", "Recall", "Baseline", "95% interval")
_SYNTAX = {
    "tag_acc": "Tag accuracy",
    "lemma_acc": "Lemma accuracy",
    "dep_las": "Labelled attachment",
    "sents_f": "Sentence F1",
}


def make_report(nlp: Language, corpus: Path, split: str) -> str:
    """`corpus` is JSONL or a folder of it, or else a prepared folder that holds `split`."""
    is_prepared = (corpus / "train").is_dir()
    scored = corpus / split if is_prepared else corpus
    golds = {file: found for file in corpus_files(scored) if (found := read_jsonl(file))}
    if not golds:
        raise DiscourseError(f"{scored} holds no document.")
    majority = majority_labels(
        read_folder(corpus / "train") if is_prepared else chain(*golds.values())
    )
    data = f"the {split} sets" if is_prepared else f"`{corpus.name}`"
    sections = [
        "# Results",
        f"Written by the `evaluate` command for `{nlp.lang}_{nlp.meta['name']}` "
        f"{nlp.meta['version']} on {data}, with {machine()}. "
        "Figures are percentages; [evaluation.md](evaluation.md) gives their "
        "conventions and baselines.",
    ]
    # A text that two corpora label counts once.
    seen: set[tuple[str | None, str]] = set()
    decoded: list[Record] = []
    undecoded: list[Record] = []
    compared: list[Compared] = []
    for file, records in golds.items():
        trials = [Trial(nlp, gold) for gold in tqdm(records, file.stem, unit="doc")]
        rows = [
            _cells(metric)
            for metric in [*metrics(trials, majority), *_syntax(nlp, records)]
            if metric.value is not None
        ]
        sections.append(f"## {_TITLES.get(file.stem, file.stem)} ({len(trials)} documents)")
        sections.append(table(_HEADER, rows))
        compared += [(trial.gold, trial.raw) for trial in trials]
        if {"event_tagger", "temporal_linker"} <= set(nlp.pipe_names):
            for trial in trials:
                if (key := (trial.gold.id, trial.gold.text)) not in seen:
                    seen.add(key)
                    decoded.append(trial.raw)
                    undecoded.append(trial.without_ilp())
    if coverage := coverage_table(compared):
        scope = "Over the labels of every set above, whoever made them, from raw text."
        sections += ["## Precision against coverage", scope, coverage]
    rows = [
        [name, *map(str, consistency(records))]
        for name, records in (("With the ILP", decoded), ("Without", undecoded))
    ]
    if decoded:
        sections.append(f"## Consistency (all {len(decoded)} documents, raw text)")
        sections.append(table(["", "Documents with a timeline", "Contradictions", "Links"], rows))
    return "\n\n".join(sections) + "\n"


def _cells(metric: Metric) -> list[str]:
    interval = " to ".join(map(percent, metric.interval or ()))
    rest = metric.precision, metric.recall, metric.baseline
    return [metric.name, percent(metric.value), *map(percent, rest), interval]


def _syntax(nlp: Language, records: list[Record]) -> Iterator[Metric]:
    examples = list(syntax_examples(nlp, records))
    if examples:
        with nlp.select_pipes(enable=list(takewhile("transformer".__ne__, nlp.pipe_names))):
            scores = nlp.evaluate(examples)
        yield from (Metric(name, scores.get(key)) for key, name in _SYNTAX.items())


def machine() -> str:
    return f"{os.cpu_count()} {platform.machine()} CPU cores"
