"""TNE, whose "of" links serve as bridges."""

from spacy.util import registry

from ...formats import read_tne
from ..declarations import Reader


@registry.misc("spacy-discourse.TNEReader.v1")
def build_tne_reader_v1() -> Reader:
    """Read TNE's gzipped JSONL files."""
    return read_tne
