"""The parts of a Doc that a pretrained model is shown for one anaphor."""

import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc, Span, Token

from ...models.encoder.windows import make_windows
from ...pipeline.syntax import sentence_numbers


class Passages:
    """A passage is a list of places in `pieces`, the word pieces of the whole Doc."""

    def __init__(self, doc: Doc, tokenizer: Any) -> None:
        ((_, self.pieces, self._places),) = make_windows(doc, tokenizer, sys.maxsize)
        self._numbers = sentence_numbers(list(doc))
        self._sentences: dict[int, list[Token]] = defaultdict(list)
        # The places that follow a space.
        self._word_starts = set()
        for token in doc:
            if not token.is_space:
                self._sentences[self._numbers[token.i]].append(token)
                if not token.i or token.nbor(-1).whitespace_ or token.nbor(-1).is_space:
                    self._word_starts.add(self._places[token.i].start)

    def of_tokens(self, tokens: Iterable[Token]) -> list[int]:
        return sorted({place for token in tokens for place in self._places[token.i]})

    def of_sentences(self, numbers: Iterable[int]) -> list[int]:
        return self.of_tokens(x for number in numbers for x in self._sentences.get(number, ()))

    def number(self, token: Token) -> int:
        return self._numbers[token.i]

    def around(self, token: Token, window: int) -> list[int]:
        """The first sentence, the token's own, and the `window` sentences before that."""
        own = self.number(token)
        return self.of_sentences({min(self._sentences), *range(max(own - window, 0), own + 1)})

    def end_of(self, token: Token) -> int:
        """The place after the token's last piece."""
        return self._places[token.i].stop

    def ids(self, passage: Iterable[int]) -> list[int]:
        return [self.pieces[place] for place in passage]

    def shuffled(self, passage: Sequence[int], kept: Span, seed: int) -> list[int]:
        """Its words in a random order, except that those of `kept` move as one."""
        inner = set(self.of_tokens(kept)[1:])
        words: list[list[int]] = []
        for place in passage:
            if not words or (place in self._word_starts and place not in inner):
                words.append([])
            words[-1].append(place)
        random.Random(f"{seed} {kept.start_char}").shuffle(words)
        return [place for word in words for place in word]


def shorten(passage: Sequence[int], at: int, limit: int) -> tuple[list[int], list[int]]:
    """What comes before index `at` and from there on, cut to `limit` in all. The end goes first."""
    after = min(len(passage) - at, max(limit - at, limit // 4))
    return list(passage[max(at + after - limit, 0) : at]), list(passage[at : at + after])
