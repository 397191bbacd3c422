"""Readers of the corpora that say which mentions tell of one event."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from spacy.util import registry

from ...annotations.record import Record
from ...formats.ecbplus import read_checked_sentences, read_ecbplus
from ...formats.same_events import read_same_events
from ..declarations import Document, Reader, Split, Splitter


@registry.misc("spacy-discourse.ECBPlusReader.v1")
def build_ecbplus_reader_v1() -> Reader:
    """Read a document of ECB+, if the list two folders above it has a sentence of it."""
    checked_in = cache(read_checked_sentences)

    def read(path: Path) -> list[Record]:
        checked = checked_in(path.parents[2] / "ECBplus_coreference_sentences.csv")
        return [read_ecbplus(path, checked[path.stem])] if path.stem in checked else []

    return read


@registry.misc("spacy-discourse.SameEventsReader.v1")
def build_same_events_reader_v1() -> Reader:
    """Read a file of model-labelled folders."""
    return read_same_events


@registry.misc("spacy-discourse.SplitByCollection.v1")
def build_split_by_collection_v1(dev: Sequence[str] = (), test: Sequence[str] = ()) -> Splitter:
    """Split documents by their collections. The rest are for training.

    Args:
        dev: The names of the dev collections.
        test: The names of the test collections.
    """

    def split(documents: Sequence[Document], assets: Path) -> Iterator[Split]:
        for name in (record.collection for _, record in documents):
            yield "test" if name in test else "dev" if name in dev else "train"

    return split
