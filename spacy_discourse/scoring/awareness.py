"""Temporal awareness, the metric of TempEval-3 (UzZaman and Allen 2011)."""

from collections.abc import Sequence

from ..annotations.record import Record
from ..temporal.closure import Closure
from ..temporal.schemes import TIMEML, VAGUE, translate
from .counts import Compared, Counts, Scores
from .relations import End, links_of

_Link = tuple[tuple[End, End], str]


def score_awareness(pairs: Sequence[Compared]) -> Scores:
    """The share of each side's reduced links that the other side's closure entails.

    As in the official scorer, links are read in order: one that the earlier ones entail is
    redundant, and one that contradicts them counts but joins no closure.
    """
    counts = Counts()
    for gold, predicted in pairs:
        gold_links = _as_timeml(gold, [TIMEML.name])
        predicted_links = _as_timeml(predicted, None)
        nodes = [end for pair, _ in gold_links + predicted_links for end in pair]
        gold_closure, gold_links = _reduce(nodes, gold_links)
        predicted_closure, predicted_links = _reduce(nodes, predicted_links)
        counts.add(
            predicted=len(predicted_links),
            gold=len(gold_links),
            right=sum(gold_closure.entails(*link, TIMEML) for link in predicted_links),
            found=sum(predicted_closure.entails(*link, TIMEML) for link in gold_links),
        )
    return counts.scores("awareness")


def _as_timeml(record: Record, schemes: list[str] | None) -> list[_Link]:
    """A label that TimeML also has keeps its name, as it would in an exported file."""
    return [
        (pair, relation if relation in TIMEML.labels else translate(relation, scheme, TIMEML)[0])
        for pair, relation, scheme in links_of(record, schemes)
        if relation != VAGUE
    ]


def _reduce(nodes: list[End], links: list[_Link]) -> tuple[Closure, list[_Link]]:
    closure, needed = Closure(nodes), []
    for link in links:
        if not closure.entails(*link, TIMEML):
            closure.add(*link, TIMEML)
            needed.append(link)
    return closure, needed
