"""Corpus formats. Every reader gives `Record`s, or adds a layer to some."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..annotations.record import Record
    from .anafora import read_anafora
    from .anafora_writer import write_anafora
    from .brat import read_brat
    from .conll2012 import read_conll2012
    from .conllu import read_conllu
    from .e3c import read_e3c
    from .jsonl import read_jsonl, write_jsonl
    from .matres import add_matres
    from .mmax import read_mmax
    from .pair_tables import add_tddiscourse, add_timebank_dense
    from .timeml import read_timeml
    from .timeml_writer import write_timeml
    from .tne import read_tne
    from .webanno import read_webanno

# Imported on first use, since every command imports `registry` from this package.
_LAZY = {
    "Record": "..annotations.record",
    "read_anafora": ".anafora",
    "write_anafora": ".anafora_writer",
    "read_brat": ".brat",
    "read_conll2012": ".conll2012",
    "read_conllu": ".conllu",
    "read_e3c": ".e3c",
    "read_jsonl": ".jsonl",
    "write_jsonl": ".jsonl",
    "add_matres": ".matres",
    "read_mmax": ".mmax",
    "add_tddiscourse": ".pair_tables",
    "add_timebank_dense": ".pair_tables",
    "read_timeml": ".timeml",
    "write_timeml": ".timeml_writer",
    "read_tne": ".tne",
    "read_webanno": ".webanno",
}

__all__ = [
    "Record",
    "add_matres",
    "add_tddiscourse",
    "add_timebank_dense",
    "read_anafora",
    "read_brat",
    "read_conll2012",
    "read_conllu",
    "read_e3c",
    "read_jsonl",
    "read_mmax",
    "read_timeml",
    "read_tne",
    "read_webanno",
    "write_anafora",
    "write_jsonl",
    "write_timeml",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)
