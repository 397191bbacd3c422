"""Examples for the resolvers that are given their anaphors."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ...annotations import store
from ...annotations.gold import covering_span
from ...annotations.record import Record
from ...formats.jsonl import read_folder
from ...training.corpus import make_example


def read_anaphor_examples(nlp: Language, path: Path | None, step: int) -> Iterator[Example]:
    """Every `step`th record that has bridges, with its mentions and anaphors on the Doc."""
    for record in [record for record in read_folder(path) if record.bridges][::step]:
        example = make_example(nlp, record, given_spans=True)
        example.predicted.spans[store.ANAPHORS] = anaphor_spans(example.predicted, record)
        yield example


def anaphor_spans(doc: Doc, record: Record) -> list[Span]:
    names = {bridge.anaphor for bridge in record.bridges or ()}
    spans = [covering_span(doc, x) for x in record.mentions or () if x.id in names]
    return [span for span in spans if span is not None]


def build_anaphor_corpus_v1(
    path: Path | None, step: int = 1
) -> Callable[[Language], Iterator[Example]]:
    """A reader that gives each Doc its gold mentions and anaphors.

    Args:
        path: A JSONL file, or a folder of them.
        step: Read only every so-manyth document that has bridges.
    """
    return lambda nlp: read_anaphor_examples(nlp, path, step)
