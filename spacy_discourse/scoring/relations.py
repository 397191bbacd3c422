"""Pairwise temporal relations. Ends match by offsets; a pair with no link is VAGUE."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..annotations.record import DCT, Record
from ..temporal.schemes import VAGUE, Scheme, get_scheme, translate
from .calibration import Judged
from .counts import Compared, Counts, Scores, share

# A span's offsets, or DCT.
End = tuple[int, int] | str


class Link(NamedTuple):
    pair: tuple[End, End]
    relation: str
    scheme: Scheme


def links_of(record: Record, schemes: Collection[str] | None = None) -> Iterator[Link]:
    ends: dict[str, End] = {node.id: node.offsets for node in record.nodes}
    ends[DCT] = DCT
    for link in record.tlinks or ():
        if schemes is None or link.scheme in schemes:
            pair = ends[link.source], ends[link.target]
            yield Link(pair, link.relation, get_scheme(link.scheme))


def score_tlinks(pairs: Sequence[Compared], schemes: Collection[str] | None = None) -> Scores:
    """F1 with VAGUE as no relation, and accuracy with VAGUE as a label, over the gold pairs.

    A gold pair that was never proposed is a miss. A link on a pair that has no gold label is
    not judged. A link is right if its label is one that the gold label stands for.
    """
    counts, outcomes = Counts(), []
    for gold, predicted in pairs:
        found = {}
        for (a, b), relation, scheme in links_of(predicted):
            found[a, b] = (relation, scheme)
            found[b, a] = (scheme.inverse[relation], scheme)
        for pair, relation, scheme in links_of(gold, schemes):
            answer, own = found.get(pair, (VAGUE, scheme))
            is_right = answer in translate(relation, scheme, own)
            outcomes.append(is_right)
            counts.add(
                predicted=answer != VAGUE,
                gold=relation != VAGUE,
                right=is_right and answer != VAGUE,
            )
    return counts.scores("tlinks") | {"tlinks_acc": share(outcomes)}


def judge_tlinks(pairs: Sequence[Compared]) -> list[Judged]:
    """Each scored link, once for each label that its pair has in a scheme with VAGUE.

    Sparse links were labelled only where they were obvious, and would flatter the scores.
    """
    judged = []
    for gold, predicted in pairs:
        found = {}
        for ((a, b), relation, own), link in zip(
            links_of(predicted), predicted.tlinks or (), strict=True
        ):
            if link.score is not None:
                found[a, b] = relation, own, link.score
                found[b, a] = own.inverse[relation], own, link.score
        for pair, relation, scheme in links_of(gold):
            if pair in found and scheme.has_vague and not scheme.is_exhaustive:
                answer, own, score = found[pair]
                judged.append(Judged(score, answer in translate(relation, scheme, own)))
    return judged
