"""GUMBridge with its anaphors and mentions given, and the scoring of one choice at a time."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from statistics import mean

from ...annotations import store
from ...annotations.record import BridgeRecord, Record
from ...scoring.bridging import score_bridges
from ...scoring.reports.baselines import nearest_mention
from ..resolvers.anaphors import GoldMentions, Ranking, to_bridges
from .lab import Features, Lab
from .tables import Outcomes, p_cell, p_values, percent

CORPUS = "gum"
P_VALUES = ["McNemar's p", "Wilcoxon's p"]
Offsets = tuple[int, int]


def records(lab: Lab, split: str, step: int = 1) -> list[Record]:
    return [record for record in lab.records(split, CORPUS) if record.bridges][::step]


class Case:
    """One labelled document, parsed."""

    def __init__(self, lab: Lab, gold: Record, features: Features = None) -> None:
        self.gold = gold
        self.doc = lab.parsed(gold, features)
        self.mentions = GoldMentions(self.doc, gold)

    def outcomes(self, rankings: Iterable[Ranking]) -> list[bool]:
        bridges = to_bridges(self.mentions, rankings)
        choices = {store.offsets(x.anaphor): store.offsets(x.antecedent) for x in bridges}
        return outcomes(self.gold, choices)


def outcomes(gold: Record, choices: Mapping[Offsets, Offsets]) -> list[bool]:
    """The scorer's verdict on each gold anaphor. One with no choice is wrong."""
    by_id = {mention.id: mention for mention in gold.mentions or ()}
    at = {mention.offsets: mention for mention in by_id.values()}
    bridges = defaultdict(list)
    for bridge in gold.bridges or ():
        bridges[by_id[bridge.anaphor].offsets].append(bridge)
    verdicts = []
    for anaphor, own in bridges.items():
        chosen = at.get(choices.get(anaphor, (-1, -1)))
        if chosen is None:
            verdicts.append(False)
            continue
        mentions = [chosen, *(by_id[end] for x in own for end in (x.anaphor, x.antecedent))]
        guess = [BridgeRecord(anaphor=own[0].anaphor, antecedent=chosen.id)]
        a, b = (gold.model_copy(update={"mentions": mentions, "bridges": x}) for x in (own, guess))
        verdicts.append(bool(score_bridges([(a, b)])["bridges_r"]))
    return verdicts


def choices_in(predicted: Record) -> dict[Offsets, Offsets]:
    offsets = {mention.id: mention.offsets for mention in predicted.mentions or ()}
    return {offsets[x.anaphor]: offsets[x.antecedent] for x in predicted.bridges or ()}


def nearest_outcomes(golds: Iterable[Record]) -> Outcomes:
    guesses = ((x, nearest_mention(x, {b.anaphor for b in x.bridges or ()})) for x in golds)
    return [[outcomes(gold, choices_in(guess)) for gold, guess in guesses]]


def accuracy(documents: Iterable[Sequence[bool]]) -> float:
    return mean(map(float, chain.from_iterable(documents)))


def cell(seeds: Outcomes) -> str:
    return percent(map(accuracy, seeds))


def compared(seeds: Outcomes, other: Outcomes) -> list[str]:
    """The accuracy, and the cells under `P_VALUES`."""
    return [cell(seeds), *map(p_cell, p_values(seeds, other))]


def size(golds: Sequence[Record]) -> str:
    anaphors = sum(len(outcomes(gold, {})) for gold in golds)
    return f"{len(golds)} documents, {anaphors:,} anaphors"
