"""Picks the reader for a corpus file."""

from pathlib import Path

from ..annotations.record import Record
from ..errors import FormatError
from .conllu import read_conllu
from .jsonl import read_jsonl
from .timeml import read_timeml
from .webanno import read_webanno

_KINDS = {".jsonl": "jsonl", ".tml": "timeml", ".xml": "timeml", ".conllu": "conllu"}
_KINDS[".tsv"] = "webanno"


def corpus_paths(path: Path, kind: str | None) -> list[Path]:
    """The file itself, or a folder's files of that kind or of any known one."""
    if not path.is_dir():
        return [path]
    suffixes = [suffix for suffix, own in _KINDS.items() if kind in (None, own)]
    files = sorted(file for file in path.rglob("[!.]*") if file.suffix.lower() in suffixes)
    if not files:
        raise FormatError(path, None, f"the folder holds no {' or '.join(suffixes)} file")
    return files


def read_corpus(path: Path, kind: str | None) -> list[Record]:
    match kind or _KINDS.get(path.suffix.lower()):
        case "jsonl":
            return read_jsonl(path)
        case "conllu":
            return read_conllu(path)
        case "timeml":
            return [read_timeml(path)]
        case "webanno":
            return [read_webanno(path)]
    raise FormatError(path, None, "the suffix names no corpus format; give --input-format")
