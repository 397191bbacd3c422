"""The sentences of a file of knowledge, whichever of the known kinds it is."""

import codecs
import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import ijson

from ..errors import FormatError
from ..formats.raw_texts import read_raw_texts
from ..knowledge.lines import content_lines
from ..knowledge.triples import is_conceptnet_line
from ._conceptnet import conceptnet_sentences
from ._sentences import split_sentences

_TABLES = (".jsonl", ".ndjson", ".csv", ".tsv", ".parquet", ".xml")
# A longer line is a paragraph, which one vector would blur.
_LONGEST_ENTRY = 40


def read_sentences(path: Path | str, *, text_field: str = "text") -> Iterator[str]:
    """From ConceptNet, Visual Genome, a table's `text_field`, or a sentence on each line."""
    is_empty = True
    for text in _texts(Path(path), text_field):
        is_empty = False
        yield from split_sentences(text) if len(text.split()) > _LONGEST_ENTRY else [text]
    if is_empty:
        raise FormatError(path, None, "the file holds no English sentence")


def _texts(path: Path, text_field: str) -> Iterator[str]:
    name = path.name.lower()
    if name.endswith((".json", ".json.gz", ".zip")):
        return _region_descriptions(path)
    if not name.endswith(".parquet") and not path.is_dir():
        _, first = next(content_lines(path), (0, ""))
        if is_conceptnet_line(first) and "\t" in first:
            return conceptnet_sentences(path)
    if path.is_dir() or name.endswith(_TABLES):
        return (text for text, _ in read_raw_texts([path], text_field))
    if name.removesuffix(".gz").endswith(_TABLES):
        raise FormatError(path, None, "a table cannot be read while it is gzipped; unpack it")
    return (line for _, line in content_lines(path))


def _region_descriptions(path: Path) -> Iterator[str]:
    """Streamed, since Visual Genome's one array takes gigabytes as Python objects."""
    expected = "expected Visual Genome's region_descriptions.json"
    found = False
    try:
        with ExitStack() as stack:
            file = _opened(path, stack)
            if file.peek(3).startswith(codecs.BOM_UTF8):
                file.read(3)
            for phrase in ijson.items(file, "item.regions.item.phrase"):
                if isinstance(phrase, str):
                    found = True
                    yield phrase
    except (ijson.JSONError, UnicodeError):
        raise FormatError(path, None, f"this is not whole JSON in UTF-8; {expected}") from None
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise FormatError(path, None, getattr(error, "strerror", None) or str(error)) from None
    if not found:
        raise FormatError(path, None, f"no image has regions with a phrase; {expected}")


def _opened(path: Path, stack: ExitStack) -> Any:
    suffix = path.suffix.lower()
    if suffix != ".zip":
        return stack.enter_context(gzip.open(path) if suffix == ".gz" else path.open("rb"))
    archive = stack.enter_context(zipfile.ZipFile(path))
    names = [x for x in archive.namelist() if x.endswith(".json") and "__MACOSX" not in x]
    if len(names) != 1:
        raise FormatError(path, None, f"expected one JSON file inside, and found {len(names)}")
    return stack.enter_context(archive.open(names[0]))
