"""What a reader asks of the model that scores its choices."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from torch import Tensor

from ..models.encoder.windows import STRAIGHT_QUOTES


class Asked(NamedTuple):
    question: str
    choices: Sequence[str]
    # For each choice, the lines that were retrieved for it.
    lines: Sequence[Sequence[str]]


class Scorer(Protocol):
    tokenizer: Any

    def room(self, asked: Asked) -> int:
        """How many word pieces of a passage it can read beside this question."""

    def logits(self, passage: str, questions: Sequence[Asked]) -> list[Tensor]:
        """For each question, (choices,). No question's result depends on the others."""


def pieces_of(tokenizer: Any, text: str) -> list[int]:
    """Without the markers of its ends. "</s>" in a user's text is only text."""
    words = text.translate(STRAIGHT_QUOTES).encode(errors="replace").decode().split()
    spaced = "".join(f" {word}" for word in words)
    encoding = tokenizer(spaced, add_special_tokens=False, split_special_tokens=True, verbose=False)
    return encoding["input_ids"]
