"""The corpora that only the entity resolver learns from."""

from spacy.util import registry

from ...formats.litbank import read_litbank
from ...formats.marked_entities import read_marked_entities
from ..declarations import Reader


@registry.misc("spacy-discourse.LitBankReader.v1")
def build_litbank_reader_v1() -> Reader:
    """Read LitBank's coreference, from the `.ann` files of coref/tsv."""
    return lambda path: [read_litbank(path)]


@registry.misc("spacy-discourse.MarkedEntitiesReader.v1")
def build_marked_entities_reader_v1() -> Reader:
    """Read the model-labelled texts whose mentions are marked in place."""
    return read_marked_entities
