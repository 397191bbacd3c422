"""Readers of the corpora that say who claims what, and which events are key."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.util import registry

from ...annotations.record import Record
from ...formats.framed_claims import frame_claims
from ...formats.marked_claims import add_labels_apart, read_dated_claims, read_marked_claims
from ...formats.quotations import read_quotations
from ...formats.slinks import read_slinks
from ...formats.storyline import read_climaxes
from ...formats.uds import add_uds
from ..dating_corpus import split_of_number
from ..declarations import (
    DEFAULT_CONFIG,
    Document,
    Layer,
    Reader,
    Split,
    Splitter,
    load_corpora,
    read_corpora,
)
from .common import layer_from_files


@registry.misc("spacy-discourse.UDSLayer.v1")
def build_uds_layer_v1(folder: str, treebank: str) -> Layer:
    """Add whether the English Web Treebank's events happened.

    Args:
        folder: UDS's data, relative to the assets.
        treebank: A glob pattern of the treebank's files there.
    """
    return lambda records, assets: add_uds(records, assets / folder, assets.glob(treebank))


@registry.misc("spacy-discourse.SLinkReader.v1")
def build_slink_reader_v1() -> Reader:
    """Read a TimeML file for its subordination links."""
    return lambda path: [read_slinks(path)]


@registry.misc("spacy-discourse.QuotationReader.v1")
def build_quotation_reader_v1() -> Reader:
    """Read a file of LitBank's quotations."""
    return lambda path: [read_quotations(path)]


@registry.misc("spacy-discourse.ClimaxReader.v1")
def build_climax_reader_v1() -> Reader:
    """Read a document of the Event StoryLine corpus for its climax."""
    return lambda path: [read_climaxes(path)]


@registry.misc("spacy-discourse.MarkedClaimsReader.v1")
def build_marked_claims_reader_v1() -> Reader:
    """Read a file of texts with marked claims and key events."""
    return read_marked_claims


@registry.misc("spacy-discourse.DatedClaimsReader.v1")
def build_dated_claims_reader_v1() -> Reader:
    """Read a file of dated texts for its key events, and for which events happened."""
    return read_dated_claims


@registry.misc("spacy-discourse.FramedClaimsReader.v1")
def build_framed_claims_reader_v1(texts: Sequence[str]) -> Reader:
    """Read a file of frames, and put the plain paragraphs of dated training texts in them.

    Args:
        texts: Files of dated texts, relative to the frames' folder.
    """

    def read(path: Path) -> Iterator[Record]:
        records = (record for file in texts for record in read_dated_claims(path.parent / file))
        return frame_claims((x for x in records if _dated_split(x) == "train"), path)

    return read


@registry.misc("spacy-discourse.LabelsApartLayer.v1")
def build_labels_apart_layer_v1(files: Sequence[str]) -> Layer:
    """Add model-labelled claims or key events to public texts.

    Args:
        files: JSONL files, relative to the folder of model labels.
    """
    return layer_from_files(add_labels_apart, files)


@registry.misc("spacy-discourse.SplitLike.v1")
def build_split_like_v1(corpus: str) -> Splitter:
    """Give each document the split that it has in another corpus of the same texts.

    Args:
        corpus: A name under `[corpora]` in corpora.cfg.
    """

    def split(documents: Sequence[Document], assets: Path) -> Iterator[Split]:
        declared = {corpus: load_corpora(DEFAULT_CONFIG)[corpus]}
        splits = {x.record.id: x.split for x in read_corpora(declared, assets)}
        yield from (splits[record.id] for _, record in documents)  # type: ignore[misc]

    return split


@registry.misc("spacy-discourse.DatedTextSplit.v1")
def build_dated_text_split_v1() -> Splitter:
    """Split the dated texts by the number in their ids, as `prepare-dating` does."""
    return lambda documents, assets: [_dated_split(record) for _, record in documents]


def _dated_split(record: Record) -> Split:
    return split_of_number(int(record.id.rpartition("-")[2]))
