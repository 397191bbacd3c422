"""Picks the mention that chosen attention heads look at (Pandit 2021, sections 5.4 and 5.5)."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy
from spacy.tokens import Doc

from ...errors import DiscourseError
from .anaphors import AnaphorResolver, Mentions, Ranking, check_at_least
from .passages import Passages, shorten
from .pretrained import Pretrained

_FEWEST_PIECES = 8
_TINY = 1e-12


class AttentionResolver(AnaphorResolver):
    def __init__(
        self, name: str, model: Pretrained, *, heads: Sequence[str], window: int, max_pieces: int
    ) -> None:
        check_at_least(name, 0, window=window)
        check_at_least(name, _FEWEST_PIECES, max_pieces=max_pieces)
        if not heads or not all(re.fullmatch(r"0*[1-9]\d*:0*[1-9]\d*", head) for head in heads):
            raise DiscourseError(
                f'{name}\'s heads are "LAYER:HEAD", counted from 1, as in ["5:1", "9:12"]; '
                f"not {list(heads)}."
            )
        self.name = name
        self.pretrained = model
        self.heads = list(heads)
        self.window = window
        self.max_pieces = max_pieces

    def rank(self, doc: Doc, mentions: Mentions) -> Iterator[Ranking]:
        shape = self.pretrained.shape
        if (_indices(self.heads) >= shape).any():
            raise DiscourseError(
                f"{self.name}'s heads are {self.heads}, and its backbone has {shape[0]} layers of "
                f"{shape[1]} heads. `python -m spacy_discourse probe` lists its prominent ones."
            )
        for row, candidates, signals in self.signals(doc, mentions):
            yield Ranking(row, candidates, numpy.log(summed(signals, self.heads) + _TINY))

    def signals(
        self, doc: Doc, mentions: Mentions
    ) -> Iterator[tuple[int, numpy.ndarray, numpy.ndarray]]:
        """Each anaphor, the candidates in its passage, and (candidates, layers, heads)."""
        model = self.pretrained
        passages = Passages(doc, model.tokenizer)
        # The anaphors of one sentence share a pass.
        attend = lru_cache(1)(lambda passage: model.attention(passages.ids(passage)))
        for row in mentions.anaphors:
            head = mentions.heads[row]
            whole = passages.around(head, self.window)
            at = sum(place < passages.end_of(head) for place in whole)
            before, after = shorten(whole, at, min(self.max_pieces, model.max_pieces))
            indices = {place: i for i, place in enumerate(before + after)}
            shown = {
                other: [
                    indices[x] for x in passages.of_tokens([mentions.heads[other]]) if x in indices
                ]
                for other in (row, *mentions.candidates(row, self.window))
            }
            own = shown.pop(row)
            shown = {other: pieces for other, pieces in shown.items() if pieces}
            if own and shown:
                weights = attend(tuple(indices))
                yield (
                    row,
                    numpy.array(list(shown)),
                    signals_from(weights, own, list(shown.values())),
                )


def signals_from(
    attention: numpy.ndarray, source: list[int], targets: Sequence[list[int]]
) -> numpy.ndarray:
    """(targets, layers, heads): the attention to each target, where the average piece gets 1."""
    paid = attention[:, :, source].mean(axis=2)
    paid = paid / paid.mean(axis=-1, keepdims=True).clip(min=_TINY)
    return numpy.stack([paid[..., target].mean(axis=-1) for target in targets])


def summed(signals: numpy.ndarray, heads: Sequence[str]) -> numpy.ndarray:
    """(targets, layers, heads) to (targets,)."""
    return signals[:, *_indices(heads).T].sum(axis=1)


def _indices(heads: Sequence[str]) -> numpy.ndarray:
    return numpy.array([head.split(":") for head in heads], int) - 1


def head_names(strengths: numpy.ndarray, count: int) -> list[str]:
    """The strongest of (layers, heads), as the setting `heads` takes them."""
    best = numpy.argsort(-strengths, axis=None, kind="stable")[:count]
    layers, heads = numpy.unravel_index(best, strengths.shape)
    return [f"{layer + 1}:{head + 1}" for layer, head in zip(layers, heads, strict=True)]
