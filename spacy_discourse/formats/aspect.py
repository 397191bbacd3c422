"""Verbs labelled for stativity and telicity (TSV), and sentences for punctuality (CSV)."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from ..errors import DiscourseError, FormatError
from ..files import columns, decode, located, numbered_lines, read_bytes

_SPLITS = ("train", "val", "test")
# What 0 and 1 mean. The files named "duration" are about stativity.
_LABELS = {"duration": ("stative", "dynamic"), "telicity": ("telic", "atelic")}
_CLOSES_UP = re.compile(r"[.,;:!?)%]+|n['’]t|['’](?:s|m|d|ll|re|ve)")


class AspectLabel(NamedTuple):
    text: str
    # The verb's characters, or the whole text's where the file does not name the verb.
    start: int
    end: int
    label: str


def read_aspect(folder: Path | str, split: str) -> list[AspectLabel]:
    """The labels of "train", "val" or "test".

    The published splits share sentences, so each sentence stays only in the last split that has
    it. The captions have no split, and follow their sentence.
    """
    if split not in _SPLITS:
        raise DiscourseError(f"The split must be one of {', '.join(_SPLITS)}, not {split!r}.")
    verbs = {
        name: [
            label
            for feature, meanings in _LABELS.items()
            for label in _read_verbs(Path(folder) / f"{feature}_{name}.tsv", meanings)
        ]
        for name in _SPLITS
    }
    homes = {_letters(label.text): name for name in _SPLITS for label in verbs[name]}
    files = sorted(Path(folder).glob("captions/*.csv"))
    if not files:
        raise FormatError(Path(folder) / "captions", None, "no .csv file is here")
    captions = [label for file in files for label in _read_captions(file)]
    distinct = dict.fromkeys(verbs[split] + captions)
    return [label for label in distinct if homes.get(_letters(label.text), "train") == split]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).lower()))


def _read_verbs(path: Path, meanings: tuple[str, str]) -> Iterator[AspectLabel]:
    for number, line in numbered_lines(path):
        if not line.strip():
            continue
        with located(path, number):
            _, sentence, verb, index, label = columns(line, 5)
            if label not in ("0", "1") or not index.isdecimal():
                raise ValueError(f"expected an index and 0 or 1, found {index!r} and {label!r}")
            words = sentence.split()
            places = [i for i, word in enumerate(words) if word == verb]
            if not places:
                raise ValueError(f"the verb {verb!r} is not a word of the sentence")
        # Some indices count whitespace as words.
        place = min(places, key=lambda i: abs(i - int(index)))
        end = len(_untokenized(words[: place + 1]))
        yield AspectLabel(_untokenized(words), end - len(verb), end, meanings[int(label)])


def _untokenized(words: list[str]) -> str:
    """The tagger and parser have learned from text with its ordinary spacing."""
    return "".join(word if _CLOSES_UP.fullmatch(word) else f" {word}" for word in words).lstrip()


def _read_captions(path: Path) -> Iterator[AspectLabel]:
    """Only the telic rows: punctuality is what tells an achievement from an accomplishment."""
    # A published file has stray bytes from another encoding.
    content = read_bytes(path).decode("utf-8", errors="ignore")
    rows = csv.reader(io.StringIO(decode(content.encode(), path), newline=""))
    header = [name.strip().lower() for name in next(rows, [])]
    column = next((i for i, name in enumerate(header) if name in ("text", "caption")), None)
    if column is None:
        raise FormatError(path, 1, "expected a comma-separated header with 'text' or 'caption'")
    for row in rows:
        # The files differ in their columns' names and order, and misspell their labels.
        cells = [_letters(cell) for i, cell in enumerate(row) if i != column]
        if "telic" not in cells or len(row) <= column:
            continue
        text = " ".join(row[column].split())
        for cell in cells:
            for label in get_close_matches(cell, ("punctual", "durative"), n=1, cutoff=0.85):
                yield AspectLabel(text, 0, len(text), label)
