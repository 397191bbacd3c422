"""Asks a masked language model what an anaphor is "of" (Pandit 2021, sections 5.5 and 5.6)."""

from collections.abc import Iterator
from functools import cache

import numpy
from spacy.tokens import Doc, Token

from .anaphors import AnaphorResolver, Mentions, Ranking, check_at_least, check_choice
from .passages import Passages, shorten
from .pretrained import Pretrained

CONTEXTS = ("anaphor", "sentence", "window")
_CONTEXT_SENTENCES = 2
_FEWEST_PIECES = 8


class ClozeResolver(AnaphorResolver):
    def __init__(
        self,
        name: str,
        model: Pretrained,
        *,
        window: int | None,
        context: str,
        connective: str,
        shuffle_seed: int | None,
        masks: int,
        max_pieces: int,
    ) -> None:
        check_choice(name, "context", context, CONTEXTS)
        check_at_least(name, 0, window=window)
        check_at_least(name, 1, masks=masks)
        check_at_least(name, _FEWEST_PIECES, max_pieces=max_pieces)
        self.name = name
        self.pretrained = model
        self.window = window
        self.context = context
        self.connective = connective
        self.shuffle_seed = shuffle_seed
        self.masks = masks
        self.max_pieces = max_pieces

    def rank(self, doc: Doc, mentions: Mentions) -> Iterator[Ranking]:
        model = self.pretrained
        passages, spell = Passages(doc, model.tokenizer), cache(model.pieces_of)
        connective = model.pieces_of(self.connective)
        limit = min(self.max_pieces, model.max_pieces - len(connective) - self.masks)
        fillers = [spell(_as_filler(head))[: self.masks] for head in mentions.heads]
        for row in mentions.anaphors:
            candidates = mentions.candidates(row, self.window)
            before, after = self._around_gap(passages, mentions, row, limit)
            # A head of several pieces fills as many masks, so each length takes one pass.
            lengths = {len(fillers[candidate]) for candidate in candidates} - {0}
            guesses = {n: model.fill(before + connective, n, after) for n in lengths}
            scores = [_fit(fillers[candidate], guesses) for candidate in candidates]
            yield Ranking(row, candidates, numpy.array(scores))

    def _around_gap(
        self, passages: Passages, mentions: Mentions, row: int, limit: int
    ) -> tuple[list[int], list[int]]:
        """The pieces up to the end of the anaphor's head, and those after it."""
        passage = self._passage(passages, mentions, row)
        if self.shuffle_seed is not None:
            passage = passages.shuffled(passage, mentions.spans[row], self.shuffle_seed)
        end = passages.end_of(mentions.heads[row])
        last = max((place for place in passage if place < end), default=None)
        before, after = shorten(passage, 0 if last is None else passage.index(last) + 1, limit)
        return passages.ids(before), passages.ids(after)

    def _passage(self, passages: Passages, mentions: Mentions, row: int) -> list[int]:
        head = mentions.heads[row]
        if self.context == "anaphor":
            return passages.of_tokens(mentions.spans[row])
        if self.context == "sentence":
            return passages.of_sentences([passages.number(head)])
        return passages.around(head, _CONTEXT_SENTENCES)


def _as_filler(head: Token) -> str:
    """A capital that only opens its sentence would be wrong in the gap."""
    is_name = head.pos_ in ("PROPN", "") or head.text == "I"
    return head.lower_ if head.is_sent_start and head.is_title and not is_name else head.text


def _fit(pieces: list[int], guesses: dict[int, numpy.ndarray]) -> float:
    """The mean, since a sum would count against every longer word."""
    if not pieces:
        return float(numpy.finfo("float32").min)
    return float(guesses[len(pieces)][range(len(pieces)), pieces].mean())
