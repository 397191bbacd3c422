"""A compressed index beside an exact one, and how many bridges an index explains.

python benchmarks/commonsense.py QUESTIONS BRIDGES INDEX [INDEX ...]
"""

import time
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy
import spacy
import typer
from common import hardware, table

from spacy_discourse import Bridge
from spacy_discourse.annotations.gold import covering_span
from spacy_discourse.commonsense import Index
from spacy_discourse.commonsense._faiss import faiss
from spacy_discourse.commonsense._questions import read_stories
from spacy_discourse.commonsense._vectors import empty_index, sample_size
from spacy_discourse.formats import read_jsonl
from spacy_discourse.pipeline.kg_attributer.standalone import syntax_pipeline

QUERIES = 300


def main(questions: Path, bridges: Path, folders: list[Path]) -> None:
    """The exact indexes are joined into one, and asked the first questions of QUESTIONS."""
    print(hardware())
    indexes = [Index.load(folder) for folder in folders]
    asked = dict.fromkeys(x.text for story in read_stories(questions) for x in story.questions)
    print(compression(indexes, list(asked)[:QUERIES]))
    print(explained(bridges, folders))


def compression(indexes: list[Index], queries: list[str]) -> str:
    vectors = numpy.concatenate([index._vectors.reconstruct_n() for index in indexes])
    numpy.random.default_rng(0).shuffle(vectors)
    embed = indexes[0]._embed
    embedded = embed(queries)
    truth, rows = None, []
    for compressed in (False, True):
        index = empty_index(
            vectors[: sample_size(len(vectors))], len(vectors), compressed=compressed
        )
        index.add(vectors)
        found = index.search(embedded, 50)[1]
        truth = found if truth is None else truth
        size = len(faiss.serialize_index(index))
        rows.append(
            [
                "Compressed" if compressed else "Exact",
                *(f"{recall(truth[:, :10], found[:, :k]):.1%}" for k in (10, 50)),
                f"{size / 1e6:.0f} MB",
                milliseconds(lambda row, own=index: own.search(row[None], 50), embedded),
            ]
        )
    header = [f"{len(vectors):,} lines", "Top 10 in top 10", "Top 10 in top 50", "Vectors", "Query"]
    embedding = milliseconds(lambda query: embed([query]), queries)
    return f"{table(header, rows)}\nEmbedding the query adds {embedding}."


def recall(truth: numpy.ndarray, found: numpy.ndarray) -> float:
    return fmean(numpy.isin(a, b).mean() for a, b in zip(truth, found, strict=True))


def milliseconds(call: Any, inputs: Any) -> str:
    times = []
    for given in inputs:
        start = time.perf_counter()
        call(given)
        times.append(time.perf_counter() - start)
    return f"{1000 * median(times):.1f} ms"


def explained(corpus: Path, folders: list[Path]) -> str:
    """The control gives each anaphor the antecedent of a bridge in another document."""
    nlp = syntax_pipeline(spacy.load("en_discourse"))
    gold = []
    for record in read_jsonl(corpus):
        doc = nlp(record.text)
        spans = {mention.id: covering_span(doc, mention) for mention in record.mentions or ()}
        ends = [(spans[x.anaphor], spans[x.antecedent]) for x in record.bridges or ()]
        gold += [Bridge(a, b) for a, b in ends if a and b]
    half = len(gold) // 2
    control = [Bridge(x.anaphor, gold[i - half].antecedent) for i, x in enumerate(gold)]
    rows = []
    for folder in folders:
        pipe: Any = nlp.create_pipe("discourse_bridge_evidence", config={"index": str(folder)})
        shares = [
            fmean(bool(pipe._evidence(pipe._index, x.anaphor, x.antecedent)) for x in pairs)
            for pairs in (gold, control)
        ]
        rows.append([folder.name, *(f"{share:.1%}" for share in shares)])
    return table(["Index", f"Of {len(gold)} gold bridges", "Of unrelated pairs"], rows)


if __name__ == "__main__":
    typer.run(main)
