"""Mentions as the ranking SVM sees them (Pandit 2021, section 6.4.1)."""

from collections.abc import Sequence

import numpy

from ...annotations.vectors import get_span_vector
from .anaphors import GoldMentions, Mentions
from .ranking_svm import Question


def whole_mentions(mentions: Mentions, tokens: numpy.ndarray) -> numpy.ndarray:
    """For contextual vectors: the mean over all of a mention's words."""
    return _means(tokens, [[x.i for x in span if not x.is_space] for span in mentions.spans])


def heads_and_nouns(mentions: Mentions, tokens: numpy.ndarray) -> numpy.ndarray:
    """For static vectors: the mean over the head and the common nouns before it."""
    words = [
        [*(x.i for x in span.doc[span.start : head.i] if x.pos_ == "NOUN"), head.i]
        for span, head in zip(mentions.spans, mentions.heads, strict=True)
    ]
    return _means(tokens, words)


def graph_entries(mentions: Mentions) -> numpy.ndarray:
    return numpy.array([get_span_vector(span) for span in mentions.spans], "float32")


def questions_of(mentions: GoldMentions) -> list[Question]:
    questions = []
    for row in mentions.anaphors:
        rows = mentions.candidates(row, None)
        questions.append(Question(row, rows, mentions.reach(row, rows), mentions.right[row][rows]))
    return questions


def _means(tokens: numpy.ndarray, groups: Sequence[list[int]]) -> numpy.ndarray:
    return numpy.array([tokens[group].mean(axis=0, dtype="float32") for group in groups])
