"""Temporal awareness, the metric of TempEval-3 (UzZaman and Allen 2011)."""

from collections.abc import Sequence

from ..annotations.record import Record
from ..temporal.closure import Closure
from ..temporal.schemes import TIMEML, VAGUE, translate
from .counts import Compared, Counts, Scores
from .relations import End, links_of

_Link = tuple[tuple[End, End], str]


def score_awareness(pairs: Sequence[Compared]) -> Scores:
    """The share of each side's reduced links that the other side states or entails.

    As in the official scorer, links are read in order: one that the earlier ones entail is
    redundant, and one that contradicts them counts but joins no closure.
    """
    counts = Counts()
    for gold, predicted in pairs:
        gold_links = _as_timeml(gold, [TIMEML.name])
        predicted_links = _as_timeml(predicted, None)
        nodes = [end for pair, _ in gold_links + predicted_links for end in pair]
        truth, answer = _Graph(nodes, gold_links), _Graph(nodes, predicted_links)
        counts.add(
            predicted=len(answer.reduced),
            gold=len(truth.reduced),
            right=sum(map(truth.supports, answer.reduced)),
            found=sum(map(answer.supports, truth.reduced)),
        )
    return counts.scores("awareness")


def _as_timeml(record: Record, schemes: list[str] | None) -> list[_Link]:
    """A label that TimeML also has keeps its name, as it would in an exported file."""
    return [
        (pair, relation if relation in TIMEML.labels else translate(relation, scheme, TIMEML)[0])
        for pair, relation, scheme in links_of(record, schemes)
        if relation != VAGUE
    ]


class _Graph:
    def __init__(self, nodes: list[End], links: list[_Link]) -> None:
        self._closure = Closure(nodes)
        self._stated = {*links, *(((b, a), TIMEML.inverse[label]) for (a, b), label in links)}
        self.reduced = []
        for link in links:
            if not self._closure.entails(*link, TIMEML):
                self._closure.add(*link, TIMEML)
                self.reduced.append(link)

    def supports(self, link: _Link) -> bool:
        return link in self._stated or self._closure.entails(*link, TIMEML)
