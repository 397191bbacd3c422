"""Examples for the discourse components, from JSONL records."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..annotations.gold import attach_gold, give_spans
from ..annotations.record import Record
from ..formats.jsonl import read_folder


def make_example(nlp: Language, record: Record, *, given_spans: bool = False) -> Example:
    predicted, reference = nlp.make_doc(record.text), nlp.make_doc(record.text)
    predicted._.dct, predicted._.anchors = record.dct, record.anchors
    if given_spans:
        give_spans(predicted, record)
    attach_gold(reference, record)
    return Example(predicted, reference)


def build_corpus_v1(
    path: Path | None, step: int = 1, given_spans: bool = False
) -> Callable[[Language], Iterator[Example]]:
    """Every `step`th record of a JSONL file, or of a folder of them.

    With `given_spans`, the predicted Docs hold the gold events, times and mentions.
    """

    def read(nlp: Language) -> Iterator[Example]:
        records = read_folder(path)[::step]
        return (make_example(nlp, record, given_spans=given_spans) for record in records)

    return read
