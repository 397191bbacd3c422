"""Chooses among the answers to a question about a passage."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

import numpy
import torch
from spacy.tokens import Doc, Span
from torch import Tensor

from ..errors import DiscourseError, FormatError
from ..models.shim import avoid_forked_threads
from ._cutting import cut_lines, cut_passage, first_lines
from ._embedder import DEFAULT_EMBEDDER, load_embedder
from ._encoder import SETTINGS, EncoderScorer
from ._index import Hit, Index
from ._prompted import PromptedScorer
from ._retrieval import QUESTION_ANSWER, check_strategy, retrieve
from ._scoring import Asked, Scorer, pieces_of

SHIPPED = Path(__file__).with_name("reader")

_RETRIEVED_PIECES = 200
_LEAST_ROOM = 64

Question = tuple[str, Sequence[str]]


@dataclass(frozen=True)
class Answer:
    """What a reader chose, and what it read.

    Attributes:
        choice: The likeliest choice.
        index: Its place among the choices.
        scores: The probability of each choice, in the order given.
        evidence: The given lines that were read, and then those retrieved for `choice`.
        passage: What was read of the passage: all of it, unless `is_cut`.
        is_cut: Whether the passage was too long, so that only its most relevant parts were read.
    """

    choice: str
    index: int
    scores: list[float]
    evidence: list[str]
    passage: str = field(repr=False)
    is_cut: bool = False


class _Reading(NamedTuple):
    asked: Asked
    given: list[str]
    passage: str


class Reader:
    """Answers multiple-choice questions about a passage. Make one with `Reader.load`.

    Args:
        scorer: The model that scores the choices.
        index: Where to retrieve evidence, or None for no retrieval.
        strategy: How to retrieve it, as for `load`.
        embedder: The model that picks the relevant parts of a long passage, if there is no index.
    """

    def __init__(
        self,
        scorer: Scorer,
        index: Index | None = None,
        strategy: str = QUESTION_ANSWER,
        embedder: str | Path | None = None,
    ) -> None:
        self._scorer, self._index, self._strategy = scorer, index, strategy
        self._embedder = embedder

    @classmethod
    def load(
        cls,
        model: Path | str | None = None,
        *,
        index: Index | Path | str | None = None,
        strategy: str = QUESTION_ANSWER,
        backbone: Path | str | None = None,
        embedder: Path | str | None = None,
    ) -> "Reader":
        """Load a reader, and the index that it retrieves from.

        Args:
            model: A trained reader's folder, or a text-to-text model such as
                "google/flan-t5-base". By default, the reader that comes with the package.
            index: An `Index` or its folder. Without one, no evidence is retrieved.
            strategy: "question-answer" searches by the question, and ranks the hits by each
                choice. "question-passage-answer" also searches by the passage.
            backbone: A local copy of a trained reader's backbone.
            embedder: A local copy of the embedder.

        Returns:
            The reader.

        Raises:
            DiscourseError: If the strategy is unknown.
            FormatError: If a file of the reader or the index is missing or damaged.
            BackboneError: If a pretrained model cannot be loaded, or is not the original one.
        """
        check_strategy(strategy)
        if index is not None and not isinstance(index, Index):
            index = Index.load(index, embedder=embedder)
        return cls(_load_scorer(model or SHIPPED, backbone), index, strategy, embedder)

    def answer(
        self,
        passage: str | Doc | Span,
        question: str,
        choices: Iterable[str],
        *,
        evidence: Iterable[str | Hit] | None = None,
    ) -> Answer:
        """Choose among the answers to a question.

        Args:
            passage: The text that the question is about.
            question: The question.
            choices: The possible answers.
            evidence: Lines to read before the passage, in place of retrieved ones.

        Returns:
            The likeliest choice, with each choice's probability and the evidence that was read.

        Raises:
            DiscourseError: If the question or a choice is blank, or they leave no room for the
                passage.
        """
        if isinstance(choices, str | Mapping):
            raise DiscourseError("choices is a list of answers, not one string or a mapping.")
        options = list(choices)
        if not options or not all(isinstance(x, str) and x.strip() for x in (question, *options)):
            raise DiscourseError("Give a question and at least one choice, each a text with words.")
        if not isinstance(passage, str | Doc | Span):
            raise DiscourseError(f"The passage is a text or a Doc, not {type(passage).__name__}.")
        if isinstance(evidence, str | Hit):
            evidence = [evidence]
        given = None if evidence is None else [x for x in map(str, evidence) if x.strip()]
        return self._answer_all(str(passage), [(question, options)], given)[0]

    @torch.no_grad()
    def _answer_all(
        self, passage: str, questions: Sequence[Question], given: list[str] | None = None
    ) -> list[Answer]:
        avoid_forked_threads()
        readings = self._readings(passage, questions, given)
        answers = []
        for (asked, lines, read), logits in zip(readings, self._logits(readings), strict=True):
            scores = logits.softmax(dim=0).tolist()
            best = int(logits.argmax())
            used = [*lines, *asked.lines[best]]
            answers.append(Answer(asked.choices[best], best, scores, used, read, read != passage))
        return answers

    def _logits(self, readings: Sequence[_Reading]) -> list[Tensor]:
        """Questions that read the same text share one pass over it."""
        by_text = defaultdict(list)
        for i, reading in enumerate(readings):
            by_text[" ".join([*map(_closed, reading.given), reading.passage])].append(i)
        logits: dict[int, Tensor] = {}
        for text, rows in by_text.items():
            asked = [readings[row].asked for row in rows]
            closed = [x._replace(lines=[[*map(_closed, own)] for own in x.lines]) for x in asked]
            logits.update(zip(rows, self._scorer.logits(text, closed), strict=True))
        return [logits[i] for i in range(len(readings))]

    def _readings(
        self, passage: str, questions: Sequence[Question], given: list[str] | None = None
    ) -> list[_Reading]:
        found: list[list[list[str]]] = [[[] for _ in choices] for _, choices in questions]
        if given is None and self._index is not None:
            found = retrieve(self._index, passage, questions, self._strategy)
        return [
            self._fitted(passage, Asked(*question, [*map(self._capped, lines)]), given or [])
            for question, lines in zip(questions, found, strict=True)
        ]

    def _check(self, questions: Iterable[Question]) -> None:
        """For before a long run."""
        for question, choices in questions:
            self._fitted("", Asked(question, choices, [[]] * len(choices)), [])

    def _capped(self, lines: list[str]) -> list[str]:
        return first_lines(lines, _RETRIEVED_PIECES, self._count_line)

    def _fitted(self, passage: str, asked: Asked, given: list[str]) -> _Reading:
        room = self._scorer.room(asked._replace(lines=[[*map(_closed, x)] for x in asked.lines]))
        if room < _LEAST_ROOM:
            raise DiscourseError(
                f"The question {shorten(asked.question, 60)!r} and its longest choice leave no "
                "room for the passage. Shorten them."
            )
        queries = [f"{asked.question} {choice}" for choice in asked.choices]
        size = self._count(passage)
        # Where both are long, the given lines may take half.
        share = max(room - size, room // 2)
        if sum(map(self._count_line, given)) > share:
            given = cut_lines(given, queries, share, self._count_line, self._embed)
        room -= sum(map(self._count_line, given))
        if size > room:
            passage = cut_passage(passage, queries, room, self._count, self._embed)
        return _Reading(asked, given, passage)

    def _count(self, text: str) -> int:
        return len(pieces_of(self._scorer.tokenizer, text))

    def _count_line(self, line: str) -> int:
        return self._count(_closed(line))

    def _embed(self, texts: Sequence[str]) -> numpy.ndarray:
        if self._index is not None:
            return self._index._embed(texts)
        return load_embedder(str(self._embedder or DEFAULT_EMBEDDER))(texts)


def _closed(line: str) -> str:
    """With a full stop, so that it does not run into the next line."""
    line = line.strip()
    return line if line.endswith((".", "!", "?")) else f"{line}."


def _load_scorer(model: Path | str, backbone: Path | str | None) -> Scorer:
    folder = Path(model)
    if (folder / SETTINGS).exists():
        return EncoderScorer.load(folder, backbone)
    is_local = folder.exists() or isinstance(model, Path) or str(model).startswith((".", "/"))
    if is_local and not (folder / "config.json").exists():
        raise FormatError(folder, None, f"this is not a reader's folder: it has no {SETTINGS}")
    return PromptedScorer(str(model))
