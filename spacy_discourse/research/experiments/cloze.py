"""Chapter 5 on GUMBridge: the cloze test, its contexts, and the attention heads."""

from functools import cache, cached_property
from typing import Any

from ...scoring.reports.tables import table
from ..resolvers.anaphors import GoldMentions, Mentions
from ..resolvers.cloze_resolver import ClozeResolver
from ..resolvers.passages import Passages
from ..resolvers.pretrained import Pretrained
from . import cloze_attention
from .bridging_data import CORPUS, P_VALUES, Case, cell, compared, nearest_outcomes, records, size
from .lab import Lab
from .tables import Outcomes

# Each anaphor costs a pass in each variant, so the grids read a part of the documents.
_DEV_STEP, _GRID_STEP = 4, 5
_BOTH = "both"
_SETTINGS = {
    "window": 2,
    "context": "window",
    "connective": "of",
    "shuffle_seed": None,
    "masks": 1,
    "max_pieces": 128,
}
_SCOPES: list[dict[str, Any]] = [{}, {"window": None}]
_CONTEXTS = {
    "anaphor": "The anaphor alone",
    "sentence": "Its sentence",
    _BOTH: "Its sentence and the gold antecedent's",
    "window": "Its sentence, the two before it and the first",
}


class _BothSentences(ClozeResolver):
    """Is told where the antecedent is, so it serves only to probe."""

    def _passage(self, passages: Passages, mentions: Mentions, row: int) -> list[int]:
        assert isinstance(mentions, GoldMentions)
        rows = [row, *(antecedent for anaphor, antecedent in mentions.links if anaphor == row)]
        return passages.of_sentences({passages.number(mentions.heads[x]) for x in rows})


class _Remembering(Pretrained):
    """Variants that differ only in their candidates or masks share their passes."""

    @cached_property
    def passes(self) -> Any:
        return cache(super().fill)

    def fill(self, before: Any, masks: int, after: Any) -> Any:
        return self.passes(tuple(before), masks, tuple(after))


class _Runs:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._model = _Remembering(lab.backbone, precision="int8", fills_masks=True)
        self._cases = cache(lambda *part: [Case(lab, gold) for gold in records(lab, *part)])

    def __call__(self, split: str, step: int, *variants: dict[str, Any]) -> Outcomes:
        """Each variant's outcomes."""
        configs = [_SETTINGS | variant for variant in variants]

        def run() -> Outcomes:
            by_case = [self._outcomes(case, configs) for case in self._cases(split, step)]
            return list(zip(*by_case, strict=True))

        key = {"corpus": self._lab.corpus_file(split, CORPUS), "step": step, "configs": configs}
        return self._lab.result(f"cloze {split} {configs[0]['context']}", run, key)

    def _outcomes(self, case: Case, configs: list[dict[str, Any]]) -> list[list[bool]]:
        self._model.passes.cache_clear()
        found = []
        for config in configs:
            settings, kind = dict(config), ClozeResolver
            if config["context"] == _BOTH:
                settings["context"], kind = "sentence", _BothSentences
            resolver = kind("cloze", self._model, **settings)
            found.append(case.outcomes(resolver.rank(case.doc, case.mentions)))
        return found


def sections(lab: Lab) -> list[str]:
    runs = _Runs(lab)
    return [
        "## Bridging with no training (chapter 5)",
        "Antecedent accuracy on GUMBridge, with gold anaphors and mentions, over all anaphors. "
        f"A passage is cut to {_SETTINGS['max_pieces']} word pieces. The cloze test runs in int8, "
        "and attention is read in fp32.",
        *_choices(lab, runs),
        *_resolvers(lab, runs),
        *_contexts(lab, runs),
        *cloze_attention.probe_sections(lab),
    ]


def _choices(lab: Lab, runs: _Runs) -> list[str]:
    variants: list[dict[str, Any]] = [{"masks": masks} for masks in (1, 2, 3)]
    variants += [{"connective": "of the"}]
    found = runs("dev", _DEV_STEP, *variants)
    rows = [
        [f'"{config["connective"]}"', str(config["masks"]), cell([outcomes])]
        for config, outcomes in zip((_SETTINGS | x for x in variants), found, strict=True)
    ]
    return [
        "### The cloze test's settings, on dev",
        f"One dev document in {_DEV_STEP} ({size(records(lab, 'dev', _DEV_STEP))}).",
        table(["Connective", "Most masks", "Accuracy"], rows),
    ]


def _resolvers(lab: Lab, runs: _Runs) -> list[str]:
    golds = records(lab, "test")
    nearest = nearest_outcomes(golds)
    near, every = runs("test", 1, *_SCOPES)
    systems = {"Cloze, one mask": near, "Cloze, one mask, all earlier mentions": every}
    systems |= cloze_attention.resolver_outcomes(lab)
    rows = [[name, *compared([found], nearest)] for name, found in systems.items()]
    return [
        "### The resolvers, on test",
        f"{size(golds)}. Candidates come from the anaphor's sentence, the two before it and the "
        "first, unless the row says otherwise. The tests are against the nearest mention.",
        table(["Resolver", "Accuracy", *P_VALUES], [["Nearest mention", cell(nearest)], *rows]),
    ]


def _contexts(lab: Lab, runs: _Runs) -> list[str]:
    rows = []
    for context, name in _CONTEXTS.items():
        base = {"context": context, "window": None}
        if context == _SETTINGS["context"]:
            plain: Outcomes = [runs("test", 1, *_SCOPES)[1][::_GRID_STEP]]
        else:
            plain = runs("test", _GRID_STEP, base)
        row = [
            name,
            cell(plain),
            *compared(runs("test", _GRID_STEP, base | {"connective": ""}), plain),
        ]
        if context != "anaphor":
            seeds = [runs("test", _GRID_STEP, base | {"shuffle_seed": x})[0] for x in lab.seeds]
            row += compared(seeds, plain)
        rows.append(row)
    return [
        "### The cloze test's context",
        f"One test document in {_GRID_STEP} ({size(records(lab, 'test', _GRID_STEP))}), with one "
        "mask and all earlier mentions as candidates. Shuffling keeps only the anaphor whole. "
        "The tests are against the first column.",
        table(["Context", 'With "of"', 'Without "of"', *P_VALUES, "Shuffled", *P_VALUES], rows),
    ]
