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


class Verdict(NamedTuple):
    gold: Link
    answer: str
    is_right: bool
    score: float | None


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
        for link, answer, is_right, _ in verdicts(gold, predicted, schemes):
            outcomes.append(is_right)
            counts.add(
                predicted=answer != VAGUE,
                gold=link.relation != VAGUE,
                right=is_right and answer != VAGUE,
            )
    return counts.scores("tlinks") | {"tlinks_acc": share(outcomes)}


def judge_tlinks(pairs: Sequence[Compared]) -> list[Judged]:
    """Each scored link, once for each label that its pair has in a scheme with VAGUE.

    Sparse links were labelled only where they were obvious, and would flatter the scores.
    """
    return [
        Judged(score, is_right)
        for gold, predicted in pairs
        for link, _, is_right, score in verdicts(gold, predicted)
        if score is not None and link.scheme.has_vague and not link.scheme.is_exhaustive
    ]


def verdicts(
    gold: Record, predicted: Record, schemes: Collection[str] | None = None
) -> Iterator[Verdict]:
    """One for each gold link. No link is the answer VAGUE."""
    found = {}
    for ((a, b), relation, own), x in zip(links_of(predicted), predicted.tlinks or (), strict=True):
        found[a, b], found[b, a] = (relation, own, x.score), (own.inverse[relation], own, x.score)
    for link in links_of(gold, schemes):
        answer, own, score = found.get(link.pair, (VAGUE, link.scheme, None))
        yield Verdict(link, answer, answer in translate(link.relation, link.scheme, own), score)
