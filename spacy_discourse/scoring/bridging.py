"""Bridging by exact spans. Any gold mention of a right entity is a right antecedent."""

from collections import defaultdict
from collections.abc import Sequence

from .counts import Compared, Counts, Scores, share


def score_bridges(pairs: Sequence[Compared]) -> Scores:
    """Anaphor F1, full link F1, and the accuracy of the kind on right links.

    Both F1s count anaphors, so one with several gold antecedents needs any one of them. With
    the anaphors given, `bridges_r` is antecedent accuracy.
    """
    anaphors, links, kinds = Counts(), Counts(), []
    for gold, predicted in pairs:
        if gold.bridges is None:
            continue
        mentions = {mention.id: mention for mention in gold.mentions or ()}
        entity_at = {mention.offsets: mention.entity_key for mention in mentions.values()}
        # For each anaphor, its antecedent entities and the kinds of each bridge.
        answers: dict[tuple[int, int], dict[str | None, list[str]]] = defaultdict(dict)
        for bridge in gold.bridges:
            entity = mentions[bridge.antecedent].entity_key
            answers[mentions[bridge.anaphor].offsets][entity] = bridge.kinds
        offsets = {mention.id: mention.offsets for mention in predicted.mentions or ()}
        found = {offsets[bridge.anaphor]: bridge for bridge in predicted.bridges or ()}
        right = 0
        for anaphor, bridge in found.items():
            gold_kinds = answers.get(anaphor, {}).get(entity_at.get(offsets[bridge.antecedent]))
            right += gold_kinds is not None
            if gold_kinds:
                kinds.append(any(kind in gold_kinds for kind in bridge.kinds[:1]))
        anaphors.add_sets(predicted=found.keys(), gold=answers.keys())
        links.add(predicted=len(found), gold=len(answers), right=right)
    return (
        anaphors.scores("anaphors") | links.scores("bridges") | {"bridges_kind_acc": share(kinds)}
    )
