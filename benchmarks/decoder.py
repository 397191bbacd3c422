"""Our decoder beside the textbook ILP, which states every triangle's constraints at once.

Triangles ensure a timeline only if every pair has a relation. So the textbook program gives each
pair one of Allen's 13, and a link is a set of those. It grows with the cube of the nodes, so both
get the model's gains for a short run of each document's events and times, without dates.
"""

import sys
import time
from itertools import combinations, product
from pathlib import Path
from typing import Any

import pulp
import spacy
from common import documents, hardware, make_docs, table

from spacy_discourse.pipeline.temporal_linker import component as temporal_linker
from spacy_discourse.temporal.conflicts import find_conflicts
from spacy_discourse.temporal.decode import Gains, best_labels, decode
from spacy_discourse.temporal.schemes import ALLEN, INTERVAL

_NODES = (6, 8, 10)
_DOCUMENTS = 10


def textbook(gains: Gains) -> float:
    """The greatest total gain."""
    nodes = sorted({node for pair in gains for node in pair})
    problem = pulp.LpProblem("textbook", pulp.LpMaximize)
    x: dict[tuple, Any] = {}
    for a, b in combinations(nodes, 2):
        for label in ALLEN.labels:
            variable = problem.add_variable(f"x_{a}_{b}_{label}", 0, 1, pulp.LpInteger)
            x[a, b, label] = x[b, a, ALLEN.inverse[label]] = variable
        problem += pulp.lpSum(x[a, b, label] for label in ALLEN.labels) == 1
    for (a, b, c), (first, second) in product(combinations(nodes, 3), ALLEN.composition):
        allowed = ALLEN.composition[first, second]
        if len(allowed) < len(ALLEN.labels):
            problem += (
                x[a, b, first] + x[b, c, second] - pulp.lpSum(x[a, c, z] for z in allowed) <= 1
            )
    problem += pulp.lpSum(
        gain * x[a, b, fine]
        for (a, b), row in gains.items()
        for (label, gain), fine in product(row.items(), ALLEN.labels)
        if gain > 0 and ALLEN.shapes[fine] <= INTERVAL.shapes[label]
    )
    problem.solve(pulp.HiGHS(msg=False, threads=1, gapRel=0))
    return pulp.value(problem.objective)


def ours(gains: Gains) -> float:
    return sum(gains[pair][label] for pair, label in decode(gains, INTERVAL).items())


def model_gains(corpus: Path) -> list[Gains]:
    found: list[Gains] = []
    temporal_linker.decode_with_dates = lambda gains, *_, **__: found.append(gains) or ({}, [])  # type: ignore[func-returns-value]
    nlp = spacy.load("en_discourse", disable=["mention_detector", "bridging_resolver"])
    list(nlp.pipe(make_docs(nlp, documents(corpus, names=["platinum"])[:_DOCUMENTS])))
    return found


def first_conflict(gains: Gains, size: int) -> Gains | None:
    """The first run of so many nodes whose best labels contradict each other."""
    for first in range(max(map(max, gains)) - size):
        part = {x: row for x, row in gains.items() if first <= min(x) and max(x) < first + size}
        if find_conflicts(best_labels(part), INTERVAL):
            return part
    return None


def main(corpus: Path) -> None:
    whole, rows = model_gains(corpus), []
    for size in _NODES:
        cases = [case for gains in whole if (case := first_conflict(gains, size))]
        optima, seconds = [], []
        for solve in (ours, textbook):
            start = time.perf_counter()
            optima.append([solve(gains) for gains in cases])
            seconds.append(time.perf_counter() - start)
        same = sum(abs(a - b) < 1e-5 for a, b in zip(*optima, strict=True))
        times = [f"{x:.3f} s" for x in seconds]
        rows.append([size, f"{same} of {len(cases)}", *times, round(seconds[1] / seconds[0])])
    print(f"{hardware()}.\n")
    print(table(["Nodes", "Same optimum", "Ours", "Textbook", "Ratio"], rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
