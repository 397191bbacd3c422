"""Bridging by exact spans. Any gold mention of a right entity is a right antecedent."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..annotations.record import BridgeRecord, Record
from .calibration import Judged
from .counts import Compared, Counts, Scores, share

_Offsets = tuple[int, int]
_Answers = dict[_Offsets, dict[str | None, list[str]]]


def score_bridges(pairs: Sequence[Compared]) -> Scores:
    """Anaphor F1, full link F1, and the accuracy of the kind on right links.

    Both F1s count anaphors, so one with several gold antecedents needs any one of them. With
    the anaphors given, `bridges_r` is antecedent accuracy.
    """
    anaphors, links, kinds = Counts(), Counts(), []
    for gold, predicted in pairs:
        if not gold.has_whole("bridges"):
            continue
        answers = _answers(gold)
        found = list(_outcomes(gold, answers, predicted))
        right = [(bridge, x) for _, bridge, x in found if x is not None]
        kinds += [any(kind in x for kind in bridge.kinds[:1]) for bridge, x in right if x]
        anaphors.add_sets(predicted={anaphor for anaphor, _, _ in found}, gold=answers.keys())
        links.add(predicted=len(found), gold=len(answers), right=len(right))
    return (
        anaphors.scores("anaphors") | links.scores("bridges") | {"bridges_kind_acc": share(kinds)}
    )


def judge_bridges(pairs: Sequence[Compared]) -> list[Judged]:
    return [
        Judged(bridge.score, kinds is not None)
        for gold, predicted in pairs
        if gold.has_whole("bridges")
        for _, bridge, kinds in _outcomes(gold, _answers(gold), predicted)
        if bridge.score is not None
    ]


def _answers(gold: Record) -> _Answers:
    """For each anaphor, its antecedent entities and the kinds of each bridge."""
    mentions = {mention.id: mention for mention in gold.mentions or ()}
    answers: _Answers = defaultdict(dict)
    for bridge in gold.bridges or ():
        entity = mentions[bridge.antecedent].entity_key
        answers[mentions[bridge.anaphor].offsets][entity] = bridge.kinds
    return answers


def _outcomes(
    gold: Record, answers: _Answers, predicted: Record
) -> Iterator[tuple[_Offsets, BridgeRecord, list[str] | None]]:
    """Each predicted anaphor, its bridge, and the gold's kinds if the bridge is right."""
    entity_at = {mention.offsets: mention.entity_key for mention in gold.mentions or ()}
    offsets = {mention.id: mention.offsets for mention in predicted.mentions or ()}
    for anaphor, bridge in {offsets[x.anaphor]: x for x in predicted.bridges or ()}.items():
        entity = entity_at.get(offsets[bridge.antecedent])
        yield anaphor, bridge, answers.get(anaphor, {}).get(entity)
