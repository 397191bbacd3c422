"""PropBank's roles, for the English Web Treebank's texts."""

from collections.abc import Sequence
from pathlib import Path

from spacy.util import registry

from ...annotations.record import EventRecord, Record
from ...errors import DiscourseError
from ...formats.propbank import read_propbank
from ..declarations import Layer


@registry.misc("spacy-discourse.PropBankLayer.v1")
def build_propbank_layer_v1(folder: str) -> Layer:
    """Give each record its roles. Their predicates become its events, so that they can be given.

    Args:
        folder: Holds a `.gold_skel` file for each document, at any depth. Relative to the assets.
    """

    def add_layer(records: Sequence[Record], assets: Path) -> None:
        files = {_name(path.stem): path for path in (assets / folder).rglob("*.gold_skel")}
        if not files:
            raise DiscourseError(
                f"{assets / folder} has no .gold_skel file. Run `spacy project run check-assets`."
            )
        for record in records:
            # A document with no predicate has no file.
            path = files.get(_name(record.id))
            record.roles = read_propbank(path, record.tokens or []) if path else []
            record.events = [
                EventRecord(id=f"e{i}", start=predicate.start, end=predicate.end)
                for i, predicate in enumerate(record.roles, start=1)
            ]

    return add_layer


def _name(name: str) -> str:
    """The treebank's ids start with the genre, and the files' names end with ".xml"."""
    genre, _, rest = name.partition("-")
    return (rest if rest and genre.isalpha() else name).removesuffix(".xml")
