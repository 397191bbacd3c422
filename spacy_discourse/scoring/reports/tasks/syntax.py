"""Syntax on mail, reviews, blogs and forums."""

from collections.abc import Iterator, Sequence

from spacy.language import Language

from ....annotations.record import Record
from ..metrics import Metric
from ..syntax import syntax_metrics

TITLES = {"ewt": "Syntax: the English Web Treebank"}


def figures(nlp: Language, name: str, records: Sequence[Record]) -> Iterator[Metric]:
    return syntax_metrics(nlp, records)
