"""Words a second and load time, beside the stock component in the same run."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import spacy
from common import (
    PIPELINES,
    Dated,
    documents,
    hardware,
    make_baseline,
    make_docs,
    sentences,
    table,
    words,
)

from spacy_discourse.pipeline.temporal_linker import component as temporal_linker

# Each system takes every share of the texts in turn, so that a slow minute hits them all.
_SHARES = 2
_LOAD = """
import sys, time, spacy, spacy_transformers
start = time.perf_counter()
nlp = spacy.load(sys.argv[1])
loaded = time.perf_counter()
nlp("Ana bought a house on Friday.")
print(loaded - start, time.perf_counter() - start)
"""


@contextmanager
def ilp_clock() -> Iterator[list[float]]:
    decode: Callable = temporal_linker.decode_with_dates
    spent: list[float] = []

    def timed(*args: Any, **kwargs: Any) -> Any:
        start = time.thread_time()
        links = decode(*args, **kwargs)
        spent.append(time.thread_time() - start)
        return links

    temporal_linker.decode_with_dates = timed
    try:
        yield spent
    finally:
        temporal_linker.decode_with_dates = decode


def run(systems: dict[str, spacy.Language], texts: Sequence[Dated]) -> dict[str, list[float]]:
    """Each system's seconds in all, and in the ILP."""
    totals = {name: [0.0, 0.0] for name in systems}
    for share in range(_SHARES):
        for name, nlp in systems.items():
            with ilp_clock() as spent:
                start = time.perf_counter()
                for _ in nlp.pipe(make_docs(nlp, texts[share::_SHARES])):
                    pass
            totals[name][0] += time.perf_counter() - start
            totals[name][1] += sum(spent)
    return totals


def load_times(name: str) -> list[float]:
    """In a new process that has imported spaCy, with the files in the system's cache."""
    return [*map(float, subprocess.check_output([sys.executable, "-c", _LOAD, name]).split())]


def main(corpus: Path) -> None:
    long = documents(corpus)
    short = sentences(long, 1000)
    systems = {"Baseline": make_baseline()} | {name: spacy.load(name) for name in PIPELINES}
    for nlp in systems.values():
        list(nlp.pipe([long[0][0]]))
    on_long, on_short = run(systems, long), run(systems, short)
    with tempfile.TemporaryDirectory() as folder:
        systems["Baseline"].to_disk(folder)
        loads = {"Baseline": load_times(folder)} | {name: load_times(name) for name in PIPELINES}
    rows = []
    for name in systems:
        speeds = [
            f"{words(texts) / times[name][0]:.0f} ({times['Baseline'][0] / times[name][0]:.1f}×)"
            for texts, times in ((long, on_long), (short, on_short))
        ]
        shares = " / ".join(f"{x[name][1] / x[name][0]:.1%}" for x in (on_long, on_short))
        rows.append([name, *speeds, shares, *(f"{seconds:.2f} s" for seconds in loads[name])])
    print(f"{hardware()}; {words(long)} words in documents, {words(short)} in sentences.\n")
    print(table(["", "Documents", "Sentences", "ILP", "Load", "Load and first text"], rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
