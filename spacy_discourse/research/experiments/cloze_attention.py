"""The attention heads: chosen on dev, and scored on test from one pass that they all share."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy

from ...scoring.reports.tables import table
from ..resolvers.anaphors import Ranking
from ..resolvers.attention_resolver import AttentionResolver, head_names, summed
from ..resolvers.pretrained import Pretrained
from ..resolvers.probing import bridging_signals, prominent_heads
from .bridging_data import CORPUS, Case, records, size
from .lab import Lab

_DEV_STEP = 4
_HEADS = 6
_PROBE_PIECES = 256
_SETTINGS: dict[str, Any] = {"window": 2, "max_pieces": 128}


def resolver_outcomes(lab: Lab) -> dict[str, Any]:
    """For each choice of heads, each test document's outcomes."""
    prominent, accurate = _probe(lab)["heads"], _most_accurate(lab)
    chosen = {
        f"Attention, the prominent heads ({', '.join(prominent)})": prominent,
        f"Attention, the heads most accurate on dev ({', '.join(accurate)})": accurate,
    }

    def run() -> dict[str, Any]:
        found: dict[str, Any] = {}
        systems: dict[str, list[str]] = {**chosen, "Attention, all heads": []}
        for case, signals in _signals(lab, "test", 1):
            for name, heads in systems.items():
                rankings = (Ranking(row, rows, _total(x, heads)) for row, rows, x in signals)
                found.setdefault(name, []).append(case.outcomes(rankings))
        return found

    key = {"corpus": lab.corpus_file("test", CORPUS), "heads": chosen, **_SETTINGS}
    return lab.result("attention test", run, key)


def _total(signals: numpy.ndarray, heads: Sequence[str]) -> numpy.ndarray:
    return summed(signals, heads) if heads else signals.sum(axis=(1, 2))


def _signals(lab: Lab, split: str, step: int) -> Iterator[tuple[Case, list[Any]]]:
    resolver = AttentionResolver("attention", Pretrained(lab.backbone), heads=["1:1"], **_SETTINGS)
    for case in (Case(lab, gold) for gold in records(lab, split, step)):
        yield case, list(resolver.signals(case.doc, case.mentions))


def _most_accurate(lab: Lab) -> list[str]:
    def run() -> list[str]:
        right = [
            case.mentions.right[row][candidates[x.argmax(axis=0)]]
            for case, signals in _signals(lab, "dev", _DEV_STEP)
            for row, candidates, x in signals
        ]
        return head_names(numpy.mean(right, axis=0), _HEADS)

    return lab.result("attention dev", run, _dev_key(lab) | _SETTINGS)


def _probe(lab: Lab) -> dict[str, Any]:
    def run() -> dict[str, Any]:
        texts = ((lab.parsed(gold), gold) for gold in records(lab, "dev", _DEV_STEP))
        signals = bridging_signals(Pretrained(lab.backbone), texts, _PROBE_PIECES)
        groups = {name: (x.bridges, x.means[0].tolist()) for name, x in signals.items()}
        return {"heads": prominent_heads(signals, _HEADS), "groups": groups}

    return lab.result("attention probe", run, _dev_key(lab) | {"max_pieces": _PROBE_PIECES})


def _dev_key(lab: Lab) -> dict[str, Any]:
    return {"corpus": lab.corpus_file("dev", CORPUS), "step": _DEV_STEP, "heads": _HEADS}


def probe_sections(lab: Lab) -> list[str]:
    rows = []
    for name, (bridges, grid) in _probe(lab)["groups"].items():
        means = numpy.array(grid)
        thirds = [f"{x.mean():.2f}" if x.size else "" for x in numpy.array_split(means, 3)]
        rows.append([name, str(bridges), *thirds, f"{head_names(means, 1)[0]} ({means.max():.1f})"])
    return [
        "### Attention from anaphor to antecedent, by distance",
        f"One dev document in {_DEV_STEP} ({size(records(lab, 'dev', _DEV_STEP))}), which also "
        f"chose the heads above. Passages of over {_PROBE_PIECES} word pieces are left out. These "
        "are ratios: the average word piece gets 1. The `probe` command draws every head.",
        table(["Passage", "Bridges", "Lower layers", "Middle", "Upper", "Strongest head"], rows),
    ]
