"""Examples for the discourse components, from JSONL records."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..annotations.gold import attach_gold, give_spans
from ..annotations.record import Record
from ..formats.jsonl import corpus_files, read_jsonl


def make_example(nlp: Language, record: Record, *, given_spans: bool = False) -> Example:
    """An Example whose reference Doc carries the record as its gold labels."""
    predicted, reference = nlp.make_doc(record.text), nlp.make_doc(record.text)
    predicted._.dct, predicted._.anchors = record.dct, record.anchors
    if given_spans:
        give_spans(predicted, record)
    attach_gold(reference, record)
    return Example(predicted, reference)


def build_corpus_v1(
    path: Path | None, step: int = 1, given_spans: bool = False
) -> Callable[[Language], Iterator[Example]]:
    """A reader that makes its Examples one at a time.

    Args:
        path: A JSONL file, or a folder of them.
        step: Read only every so-manyth record.
        given_spans: Put the gold events, times and mentions on the predicted Docs.
    """

    def read(nlp: Language) -> Iterator[Example]:
        records = (record for file in corpus_files(path) for record in read_jsonl(file))
        for record in islice(records, 0, None, step):
            yield make_example(nlp, record, given_spans=given_spans)

    return read
