"""Turn E3C, THYME or a user's clinical labels into train, dev and test folders of JSONL."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from tqdm import tqdm

from ..annotations import attributes, store
from ..annotations.gold import covering_span, give_spans
from ..annotations.record import Record
from ..errors import FormatError
from ..files import decode, read_bytes
from ..formats import read_e3c
from ..formats.corpora import corpus_paths, read_corpus
from ..training.prepare import SPLITS, Placed, labelled, write_splits

_E3C_DEV_DOCUMENTS = 6
# THYME's own split, by the patient's number modulo 8.
_THYME_SPLITS = ("train",) * 4 + ("dev",) * 2 + ("test",) * 2


def prepare_clinical(
    output: Path,
    *,
    assets: Path | None,
    corpus: Path | None,
    labels: Sequence[Path],
    teacher: Language | None,
) -> dict[Path, int]:
    """No clinical corpus labels tense or aspect, so the `teacher` does, for training only."""
    placed = [item for path in labels for item in labelled(path)]
    if assets is not None:
        placed += _e3c(assets / "e3c")
    if corpus is not None:
        placed += _own(corpus)
    if teacher is not None:
        for record in tqdm([x for split, _, x in placed if split == "train"], "Tenses", unit="doc"):
            _add_tenses(teacher, record)
    return write_splits(output, placed, replacing=("e3c", "own"))


def _e3c(folder: Path) -> Iterator[Placed]:
    listing = folder / "train_test_split.txt"
    train = sorted(re.findall(r"EN\d+", decode(read_bytes(listing), listing)), key=_digest)
    files = sorted((folder / "layer1").glob("EN*.xml"))
    if not files:
        raise FormatError(folder / "layer1", None, "the folder holds no English E3C document")
    splits = dict.fromkeys(train, "train") | dict.fromkeys(train[:_E3C_DEV_DOCUMENTS], "dev")
    for file in files:
        yield splits.get(file.stem, "test"), "e3c", read_e3c(file)


def _own(corpus: Path) -> Iterator[Placed]:
    for file in corpus_paths(corpus, None):
        folders = [part.lower() for part in file.relative_to(corpus).parts[:-1]]
        named = next((folder for folder in folders if folder in SPLITS), None)
        for record in read_corpus(file, None):
            yield named or _split_of(record), "own", record


def _split_of(record: Record) -> str:
    if patient := re.match(r"ID(\d+)_", record.id):
        return _THYME_SPLITS[int(patient[1]) % 8]
    return (("train",) * 8 + ("dev", "test"))[_digest(record.id or record.text)[0] % 10]


def _digest(name: str) -> bytes:
    return hashlib.sha256(name.encode()).digest()


def _add_tenses(teacher: Language, record: Record) -> None:
    doc = teacher.make_doc(record.text)
    give_spans(doc, record)
    doc = teacher(doc)
    for event in record.events or ():
        if span := covering_span(doc, event):
            found = attributes.stored(span, store.EVENTS)
            event.tense = event.tense or found.get("tense")
            event.aspect = event.aspect or found.get("aspect")
