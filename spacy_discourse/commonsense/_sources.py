"""The sentences of a file of knowledge, whichever of the known kinds it is."""

import codecs
import gzip
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import Any

import ijson

from ..errors import FormatError
from ..files import located
from ..io.folders import visible_files
from ..io.raw_texts import read_raw_texts
from ..knowledge.lines import content_lines
from ._conceptnet import relation_column, triple_sentence
from ._sentences import split_sentences

_TABLES = (".jsonl", ".ndjson", ".csv", ".tsv", ".parquet", ".xml")
_REGIONS = (".json", ".json.gz", ".zip")
_LINES_TO_JUDGE = 50
# A longer line is a paragraph, which one vector would blur.
_LONGEST_ENTRY = 40


def read_sentences(path: Path | str, *, text_field: str = "text") -> Iterator[str]:
    """Read the sentences for an index. Paragraphs are split into sentences.

    Args:
        path: A file, or a folder of files: ConceptNet's assertions, Visual Genome's region
            descriptions, a table, or a text with a sentence on each line.
        text_field: The column or key that holds the text in a table.

    Yields:
        Each sentence, in the file's order.

    Raises:
        FormatError: If the file cannot be read, or holds no English sentence.
    """
    is_empty = True
    for text in _texts(Path(path), text_field):
        is_empty = False
        yield from split_sentences(text) if len(text.split()) > _LONGEST_ENTRY else [text]
    if is_empty:
        raise FormatError(path, None, "the file holds no English sentence")


def _texts(path: Path, text_field: str) -> Iterator[str]:
    name = path.name.lower()
    if path.is_dir():
        return chain.from_iterable(_texts(file, text_field) for file in _files_in(path))
    if name.endswith(_REGIONS):
        return _region_descriptions(path)
    if name.endswith((".parquet", ".xml")):
        return _column(path, text_field)
    # Read once, since a pipe cannot be opened again.
    lines = content_lines(path)
    opening = list(islice(lines, _LINES_TO_JUDGE))
    lines = chain(opening, lines)
    if (column := relation_column(line for _, line in opening)) is not None:
        return _statements(path, lines, column)
    if name.endswith(_TABLES):
        return _column(path, text_field)
    if name.removesuffix(".gz").endswith(_TABLES):
        raise FormatError(path, None, "a table cannot be read while it is gzipped; unpack it")
    return (line for _, line in lines)


def _files_in(folder: Path) -> Iterator[Path]:
    for file in filter(Path.is_file, visible_files(folder)):
        if file.suffix.lower() in ("", ".txt", ".text", ".md", ".gz", *_TABLES, *_REGIONS):
            yield file
        else:
            warnings.warn(f"{file}: passed over. Name it to read it as text.", stacklevel=2)


def _column(path: Path, text_field: str) -> Iterator[str]:
    return (text for text, _ in read_raw_texts([path], text_field, dated=False))


def _statements(path: Path, lines: Iterator[tuple[int, str]], column: int) -> Iterator[str]:
    for number, line in lines:
        with located(path, number):
            sentence = triple_sentence(line, column)
        if sentence is not None:
            yield sentence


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
