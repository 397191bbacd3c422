"""The formats of labelled corpora that the commands read.

To add one, write its reader in a new file of this package, and give it a line here. A function is
named as "module:function" and imported on first use, which keeps `--help` quick.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class CorpusReader:
    """A corpus format, and how to know its files.

    Args:
        read: `read(path: Path)` returns a `Record`, or a list of them.
        suffixes: In lower case.
        root: The root element of its `.xml` files, since many formats share that suffix.
        name_pattern: A regular expression for the names of its files, where a suffix will not do.
        companions: `companions(path: Path)` lists the other files that a document is made of.
        choose: `choose(files: list[Path])` keeps those of a folder's files that should be read.
        when_named: Suffixes that are this format's only when the user names it, as `.txt` is.
    """

    read: str
    suffixes: tuple[str, ...]
    _: KW_ONLY
    root: str | None = None
    name_pattern: str | None = None
    companions: str | None = None
    choose: str | None = None
    when_named: tuple[str, ...] = ()


MMAX_LEVEL = r"(.+)_(?:entity|phrase)_level\.xml"

CORPUS_READERS = {
    "jsonl": CorpusReader("jsonl:read_jsonl", (".jsonl",)),
    "timeml": CorpusReader("timeml:read_timeml", (".tml", ".xml"), root="TimeML"),
    "conllu": CorpusReader("conllu:read_conllu", (".conllu",)),
    "webanno": CorpusReader("webanno:read_webanno", (".tsv",)),
    "e3c": CorpusReader("e3c:read_e3c", (".xmi", ".xml"), root="XMI"),
    "anafora": CorpusReader(
        "anafora:read_anafora",
        (".xml",),
        root="data",
        companions="anafora:files_of",
        choose="anafora:best_of_each_text",
    ),
    "brat": CorpusReader("brat:read_brat", (".ann",), companions="brat:files_of"),
    "mmax": CorpusReader(
        "mmax:read_mmax", (".xml",), name_pattern=MMAX_LEVEL, companions="mmax:files_of"
    ),
    # OntoNotes names its files like wsj_1004.v4_gold_conll.
    "conll2012": CorpusReader(
        "conll2012:read_conll2012", (".conll",), name_pattern=r"(?i).+\.\w+_conll"
    ),
    "storyline": CorpusReader("storyline:read_storyline", (".xml",), root="Document"),
    "tdg": CorpusReader("tdg:read_tdg", (), when_named=(".txt",)),
    "timeset": CorpusReader(
        "timeset:read_timeset", (), when_named=(".ann",), companions="timeset:files_of"
    ),
}


def corpus_function(name: str) -> Callable[..., Any]:
    """Import a function that a `CorpusReader` names."""
    return resolve_name(f"{__package__}.{name}")
