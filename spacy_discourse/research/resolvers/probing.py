"""How much each attention head links anaphors and antecedents (Pandit 2021, section 5.4)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy
from scipy.stats import rankdata
from spacy.tokens import Doc

from ...annotations.record import Record
from .anaphors import GoldMentions
from .attention_resolver import head_names, signals_from
from .passages import Passages
from .pretrained import Pretrained

DIRECTIONS = ("Anaphor to antecedent", "Antecedent to anaphor")
OWN_SENTENCES = "Their own sentences only"
# By the greatest distance that each takes, in sentences.
_DISTANCES = {
    0: "In one sentence",
    1: "1 sentence apart",
    2: "2 sentences apart",
    5: "3 to 5 sentences apart",
    10: "6 to 10 sentences apart",
}


class Signals(NamedTuple):
    bridges: int
    # (directions, layers, heads). The average word piece gets 1.
    means: numpy.ndarray


def bridging_signals(
    model: Pretrained, texts: Iterable[tuple[Doc, Record]], max_pieces: int
) -> dict[str, Signals]:
    """For each distance that has bridges. A passage of more than `max_pieces` is left out."""
    found = defaultdict(list)
    for doc, gold in texts:
        for group, signals in _measure(model, doc, gold, min(max_pieces, model.max_pieces)):
            found[group].append(signals)
    return {
        group: Signals(len(found[group]), numpy.mean(found[group], axis=0))
        for group in (OWN_SENTENCES, *_DISTANCES.values())
        if group in found
    }


def _measure(
    model: Pretrained, doc: Doc, gold: Record, limit: int
) -> Iterator[tuple[str, numpy.ndarray]]:
    mentions = GoldMentions(doc, gold)
    if not mentions.links:
        return
    passages = Passages(doc, model.tokenizer)
    # Bridges that are shown the same sentences share a pass.
    asked = defaultdict(list)
    for link in mentions.links:
        heads = [mentions.heads[row] for row in link]
        first, last = sorted(map(passages.number, heads))
        ends = [passages.of_tokens([head]) for head in heads]
        if not all(ends) or heads[0] == heads[1]:
            continue
        asked[frozenset({first, last})].append((OWN_SENTENCES, ends))
        if group := next((x for most, x in _DISTANCES.items() if last - first <= most), None):
            asked[frozenset(range(first, last + 1))].append((group, ends))
    for sentences, bridges in asked.items():
        passage = passages.of_sentences(sentences)
        if len(passage) <= limit:
            attention = model.attention(passages.ids(passage))
            for group, ends in bridges:
                a, b = ([passage.index(place) for place in end] for end in ends)
                both = [signals_from(attention, a, [b]), signals_from(attention, b, [a])]
                yield group, numpy.concatenate(both)


def prominent_heads(signals: Mapping[str, Signals], count: int = 6) -> Sequence[str]:
    """By their mean rank over the distances, since a head that only watches its neighbours has
    a huge signal at one distance and none at the others.
    """
    groups = [x for name, x in signals.items() if name != OWN_SENTENCES] or signals.values()
    ranks = [rankdata(x.means[0]).reshape(x.means[0].shape) for x in groups]
    return head_names(numpy.mean(ranks, axis=0), count)
