"""TimeBank, AQUAINT and Platinum, and the corpora that add links to their documents."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy.util import registry

from ...annotations.record import Record
from ...formats import add_matres, add_tddiscourse, add_timebank_dense
from ..declarations import Document, Layer, Split, Splitter, Transform
from .common import build_split_by_id_v1, layer_from_files


@registry.misc("spacy-discourse.MatresLayer.v1")
def build_matres_layer_v1(files: Sequence[str]) -> Layer:
    """Add MATRES's links, and mark which events are actual.

    Args:
        files: Its tables, relative to the assets.
    """
    return layer_from_files(add_matres, files)


@registry.misc("spacy-discourse.TimeBankDenseLayer.v1")
def build_timebank_dense_layer_v1(files: Sequence[str]) -> Layer:
    """Add TimeBank-Dense's links.

    Args:
        files: Its tables, relative to the assets.
    """
    return layer_from_files(add_timebank_dense, files)


@registry.misc("spacy-discourse.TDDiscourseLayer.v1")
def build_tddiscourse_layer_v1(files: Sequence[str]) -> Layer:
    """Add TDDiscourse's links.

    Args:
        files: Its tables, relative to the assets.
    """
    return layer_from_files(add_tddiscourse, files)


@registry.misc("spacy-discourse.NewswireSplit.v1")
def build_newswire_split_v1(dev: Sequence[str], test: Sequence[str], extra_dev: int) -> Splitter:
    """Split by ids, and draw more dev documents by the hash of their id.

    Args:
        dev: The ids of the dev documents.
        test: The ids of the test documents.
        extra_dev: How many to draw, of those that MATRES labels and TimeBank-Dense does not.
    """

    def split(documents: Sequence[Document], assets: Path) -> Iterable[Split]:
        ids = [record.id for _, record in documents if _has_only_matres(record)]
        ids.sort(key=lambda name: hashlib.sha256(name.encode()).digest())
        return build_split_by_id_v1([*dev, *ids[:extra_dev]], test)(documents, assets)

    return split


def _has_only_matres(record: Record) -> bool:
    return {link.scheme for link in record.tlinks or ()} & {"matres", "tbdense"} == {"matres"}


@registry.misc("spacy-discourse.DropCorruptNegation.v1")
def build_drop_corrupt_negation_v1() -> Transform:
    """Treat negation as unlabelled where most events are negated, as in some of AQUAINT."""

    def drop(record: Record) -> Record:
        events = record.events or []
        if 2 * sum(bool(event.negated) for event in events) > len(events):
            for event in events:
                event.negated = None
        return record

    return drop
