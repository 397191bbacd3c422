"""Finds a corpus's files, and hands each to its registered reader."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..annotations.record import Record
from ..errors import FormatError
from .markup import root_tag
from .registry import CORPUS_READERS, corpus_function

# XML that comes with a corpus and holds no document.
_OTHER_ROOTS = ("typeSystemDescription", "schema", "words", "markables", "common_paths")


def corpus_paths(path: Path, kind: str | None) -> list[Path]:
    """The file itself, or a folder's files of that kind or of any known one."""
    if not path.is_dir():
        return [path]
    named = CORPUS_READERS[kind].when_named if kind else ()
    kinds = {
        file: kind if file.suffix.lower() in named else kind_of(file)
        for file in path.rglob("[!.]*")
        if file.is_file()
    }
    readers = {name: x for name, x in CORPUS_READERS.items() if kind in (None, name)}
    if readers.keys().isdisjoint(kinds.values()):
        suffixes = named or dict.fromkeys(y for x in readers.values() for y in x.suffixes)
        raise FormatError(path, None, f"the folder holds no {' or '.join(suffixes)} file")
    files: list[Path] = []
    for name, reader in readers.items():
        own = [file for file in kinds if kinds[file] == name]
        files += corpus_function(reader.choose)(own) if own and reader.choose else own
    # Such as the CoNLL file that only supplies the words of an ISNotes document.
    parts = {part for file in files for part in companions(file, kinds[file]) if part != file}
    return sorted(set(files) - parts)


def read_corpus(path: Path, kind: str | None) -> list[Record]:
    """One file's records. With no `kind`, the file itself must show its format."""
    kind = kind or kind_of(path)
    if kind is None:
        raise FormatError(path, None, "the suffix names no corpus format; give --input-format")
    found = corpus_function(CORPUS_READERS[kind].read)(path)
    return found if isinstance(found, list) else [found]


def read_corpora(paths: Iterable[Path]) -> Iterator[Record]:
    """The records of files and folders in any of the formats."""
    files = [file for path in paths for file in corpus_paths(path, None)]
    return (record for file in files for record in read_corpus(file, None))


def companions(path: Path, kind: str | None) -> list[Path]:
    """The other files that a document is made of, such as its text."""
    kind = kind or kind_of(path)
    name = kind and CORPUS_READERS[kind].companions
    return corpus_function(name)(path) if name else []


def kind_of(path: Path) -> str | None:
    """The name of a file's format: by the file's name, then its XML root, then its suffix."""
    readers, suffix = CORPUS_READERS.items(), path.suffix.lower()
    found = [
        name for name, x in readers if x.name_pattern and re.fullmatch(x.name_pattern, path.name)
    ]
    if not found and suffix == ".xml":
        if (root := root_tag(path)) in _OTHER_ROOTS:
            return None
        found = [name for name, x in readers if x.root == root]
    found += [name for name, x in readers if suffix in x.suffixes]
    return found[0] if found else None
