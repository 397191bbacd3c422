"""What the benchmarks share: their texts, the baseline, and Markdown tables."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import spacy
import torch

from spacy_discourse.formats import read_jsonl
from spacy_discourse.scoring.reports import tables

BACKBONE = "FacebookAI/roberta-base"
PIPELINES = ("en_discourse", "en_discourse_sm")

# A text, and its date of writing.
Dated = tuple[str, str | None]


def documents(
    corpus: Path, split: str = "test", names: Sequence[str] = ("platinum", "gum")
) -> list[Dated]:
    files = [corpus / split / f"{name}.jsonl" for name in names]
    return [(record.text, record.dct) for file in files for record in read_jsonl(file)]


def sentences(texts: Iterable[Dated], count: int) -> list[Dated]:
    """The first sentences of 5 to 40 words."""
    found = [(x, dct) for text, dct in texts for x in re.split(r"(?<=[.!?])\s+|\n\n", text)]
    return [(text, dct) for text, dct in found if 5 <= len(text.split()) <= 40][:count]


def words(texts: Iterable[Dated]) -> int:
    return sum(len(text.split()) for text, _ in texts)


def make_docs(nlp: spacy.Language, texts: Iterable[Dated]) -> Iterable[spacy.tokens.Doc]:
    for text, dct in texts:
        doc = nlp.make_doc(text)
        doc._.dct = dct
        yield doc


def make_baseline() -> spacy.Language:
    """The stock component on our backbone: fp32, default strided spans, no heads."""
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": BACKBONE}})
    nlp.initialize()
    return nlp


def hardware() -> str:
    cpu = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", cpu.read_text()) if cpu.exists() else None
    model = named[1] if named else platform.machine()
    return f"{os.cpu_count()} cores of {model}, {torch.get_num_threads()} threads"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return tables.table(header, ([*map(str, row)] for row in rows))
