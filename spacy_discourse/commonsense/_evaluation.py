"""A reader's accuracy, and what retrieval does to it, as Markdown tables."""

import re
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from scipy.stats import binomtest
from spacy.lang.en.stop_words import STOP_WORDS
from tqdm import tqdm

from ..scoring.reports.tables import percent, table
from ..scoring.significance import mcnemar
from ..training.overlap import OverlapIndex
from ._questions import Question, Story
from ._reader import Reader

# A smaller move in the right answer's probability leaves it as it was.
_NOTICEABLE = 0.01


class Outcome(NamedTuple):
    story: Story
    question: Question
    is_right: bool
    # The probability of the right choice.
    score: float


def outcomes(reader: Reader, stories: Sequence[Story], label: str = "") -> list[Outcome]:
    reader._check((x.text, x.choices) for story in stories for x in story.questions)
    found = []
    for story in tqdm(stories, label, unit="passage", delay=5, leave=False):
        answers = reader._answer_all(story.text, [(x.text, x.choices) for x in story.questions])
        found += [
            Outcome(story, question, answer.index == question.right, answer.scores[question.right])
            for question, answer in zip(story.questions, answers, strict=True)
        ]
    return found


def accuracy(found: Sequence[Outcome]) -> float:
    return fmean(x.is_right for x in found)


def word_overlap(passage: str, question: Question) -> float:
    """The expected accuracy of taking the choice whose content words the passage holds most."""
    held = _content_words(passage)
    shares = [len(x & held) / max(len(x), 1) for x in map(_content_words, question.choices)]
    return (shares[question.right] == max(shares)) / shares.count(max(shares))


def _content_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - STOP_WORDS


def accuracy_table(found: Sequence[Outcome], seen: OverlapIndex | None = None) -> str:
    groups = {"All": list(found), **_by_kind(found)}
    if seen is not None:
        is_new = {text: text not in seen for text in {x.story.text for x in found}}
        groups["On passages not seen in training"] = [x for x in found if is_new[x.story.text]]
    rows = [
        [
            name,
            f"{len(group):,}",
            percent(accuracy(group)),
            _interval(group),
            percent(fmean(word_overlap(x.story.text, x.question) for x in group)),
        ]
        for name, group in groups.items()
        if group
    ]
    return table(["Questions", "Count", "Accuracy", "95% interval", "Word overlap"], rows)


def _by_kind(found: Sequence[Outcome]) -> dict[str, list[Outcome]]:
    kinds = sorted({x.question.kind for x in found if x.question.kind})
    return {kind.capitalize(): [x for x in found if x.question.kind == kind] for kind in kinds}


def _interval(found: Sequence[Outcome]) -> str:
    bounds = binomtest(sum(x.is_right for x in found), len(found)).proportion_ci(method="wilson")
    return " to ".join(map(percent, bounds))


def retrieval_table(plain: Sequence[Outcome], others: Mapping[str, Sequence[Outcome]]) -> str:
    """Each condition beside no retrieval, on the same questions."""

    def accuracies(found: Sequence[Outcome]) -> list[str]:
        groups = [*_by_kind(found).values()] if len(kinds) > 1 else []
        return [percent(accuracy(group)) for group in (found, *groups)]

    kinds = [*_by_kind(plain)]
    rows = [["No retrieval", *accuracies(plain)]]
    for name, found in others.items():
        moves = [new.score - old.score for old, new in zip(plain, found, strict=True)]
        raised, lowered = (fmean(sign * x > _NOTICEABLE for x in moves) for sign in (1, -1))
        p = mcnemar([x.is_right for x in plain], [x.is_right for x in found])
        shares = map(percent, (raised, lowered, max(1 - raised - lowered, 0)))
        rows.append([name, *accuracies(found), f"{p:.3f}", *shares])
    first = [f"Evidence ({len(plain):,} questions)", "Accuracy", *(kinds if kinds[1:] else [])]
    return table([*first, "p", "Raised", "Lowered", "Left"], rows)
