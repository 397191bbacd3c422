"""Picks the reader for a corpus file."""

import re
from collections.abc import Callable
from pathlib import Path

from ..annotations.record import Record
from ..errors import FormatError
from .anafora import best_of_each_text, find_text, read_anafora
from .brat import read_brat
from .conll2012 import read_conll2012
from .conllu import read_conllu
from .e3c import read_e3c
from .jsonl import read_jsonl
from .markup import root_tag
from .mmax import LEVEL, files_of, read_mmax
from .timeml import read_timeml
from .webanno import read_webanno

_READERS: dict[str, tuple[Callable[[Path], Record | list[Record]], tuple[str, ...]]] = {
    "jsonl": (read_jsonl, (".jsonl",)),
    "timeml": (read_timeml, (".tml", ".xml")),
    "conllu": (read_conllu, (".conllu",)),
    "webanno": (read_webanno, (".tsv",)),
    "e3c": (read_e3c, (".xmi", ".xml")),
    "anafora": (read_anafora, (".xml",)),
    "brat": (read_brat, (".ann",)),
    "mmax": (read_mmax, (".xml",)),
    "conll2012": (read_conll2012, (".conll",)),
}
_ROOTS = {"XMI": "e3c", "data": "anafora"}
# XML that comes with a corpus and holds no document.
_OTHER_ROOTS = ("typeSystemDescription", "schema", "words", "markables", "common_paths")


def corpus_paths(path: Path, kind: str | None) -> list[Path]:
    """The file itself, or a folder's files of that kind or of any known one."""
    if not path.is_dir():
        return [path]
    kinds = {file: _kind_of(file) for file in path.rglob("[!.]*") if file.is_file()}
    files = [file for file, own in kinds.items() if own and kind in (None, own)]
    if not files:
        suffixes = {x: 0 for own, (_, xs) in _READERS.items() if kind in (None, own) for x in xs}
        raise FormatError(path, None, f"the folder holds no {' or '.join(suffixes)} file")
    # Beside a level of ISNotes, a CoNLL file only supplies the words.
    supplied = {x.with_name(level[1]) for x in files if (level := LEVEL.fullmatch(x.name))}
    files = [x for x in files if kinds[x] != "conll2012" or x.with_suffix("") not in supplied]
    chosen = best_of_each_text(file for file in files if kinds[file] == "anafora")
    return sorted(chosen + [file for file in files if kinds[file] != "anafora"])


def read_corpus(path: Path, kind: str | None) -> list[Record]:
    kind = kind or _kind_of(path)
    if kind is None:
        raise FormatError(path, None, "the suffix names no corpus format; give --input-format")
    found = _READERS[kind][0](path)
    return found if isinstance(found, list) else [found]


def companions(path: Path, kind: str | None) -> list[Path]:
    """The other files that a document is made of, such as its text."""
    match kind or _kind_of(path):
        case "brat":
            return [path.with_suffix(".txt"), path.with_suffix(".ann")]
        case "anafora" if text := find_text(path):
            return [text]
        case "mmax":
            return files_of(path)
    return []


def _kind_of(path: Path) -> str | None:
    # OntoNotes names its files like wsj_1004.v4_gold_conll.
    suffix = re.sub(r"^\.\w+_conll$", ".conll", path.suffix.lower())
    if LEVEL.fullmatch(path.name):
        return "mmax"
    if suffix == ".xml":
        root = root_tag(path)
        return None if root in _OTHER_ROOTS else _ROOTS.get(root, "timeml")
    return next((kind for kind, (_, own) in _READERS.items() if suffix in own), None)
