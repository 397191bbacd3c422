"""The two ways of finding evidence for an answer (Galván Sosa 2021, section 4.2)."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy
from scipy.cluster.hierarchy import cut_tree, linkage

from ..errors import DiscourseError
from ._sentences import split_sentences

if TYPE_CHECKING:
    from ._index import Index

QUESTION_ANSWER, QUESTION_PASSAGE_ANSWER = "question-answer", "question-passage-answer"
STRATEGIES = (QUESTION_ANSWER, QUESTION_PASSAGE_ANSWER)

_FOUND, _KEPT, _CLUSTERED, _CLUSTERS = 50, 10, 20, 5

_Found = tuple[list[str], numpy.ndarray]


def check_strategy(strategy: str) -> None:
    if strategy not in STRATEGIES:
        raise DiscourseError(f"strategy is {' or '.join(map(repr, STRATEGIES))}, not {strategy!r}.")


def retrieve(
    index: "Index", passage: str, questions: Sequence[tuple[str, Sequence[str]]], strategy: str
) -> list[list[list[str]]]:
    """For each question and each of its choices, up to ten lines."""
    check_strategy(strategy)
    texts = list(dict.fromkeys(x for question, choices in questions for x in (question, *choices)))
    vectors = dict(zip(texts, index._embed(texts), strict=True))
    queries = [vectors[question] for question, _ in questions]
    sentences = split_sentences(passage) if strategy == QUESTION_PASSAGE_ANSWER else []
    if sentences:
        queries.append(index._embed(sentences).sum(axis=0))
    found = index._nearest(numpy.stack(queries), _FOUND)
    by_passage = found[len(questions) :]

    def lines(by_question: _Found, choice: numpy.ndarray) -> list[str]:
        if strategy == QUESTION_ANSWER:
            return _reranked(by_question, choice, _KEPT)[0]
        best = (_reranked(x, choice, _CLUSTERED) for x in (by_question, *by_passage))
        return list(dict.fromkeys(line for x in best for line in _one_of_each_cluster(x)))

    return [
        [lines(found[i], vectors[choice]) for choice in choices]
        for i, (_, choices) in enumerate(questions)
    ]


def _reranked(found: _Found, choice: numpy.ndarray, count: int) -> _Found:
    lines, vectors = found
    # A compressed index gives back vectors that are a little off unit length.
    cosines = vectors @ choice / numpy.linalg.norm(vectors, axis=1)
    rows = numpy.argsort(-cosines, kind="stable")[:count]
    return [lines[row] for row in rows], vectors[rows]


def _one_of_each_cluster(ranked: _Found) -> list[str]:
    """The best of each. Ward's clustering has no random start, so results repeat."""
    lines, vectors = ranked
    if len(lines) <= _CLUSTERS:
        return lines
    clusters = cut_tree(linkage(vectors, "ward"), n_clusters=_CLUSTERS)[:, 0]
    return [lines[row] for row in sorted(numpy.unique(clusters, return_index=True)[1])]
