"""Turn E3C, THYME or a user's clinical labels into train, dev and test folders of JSONL."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.util import registry
from tqdm import tqdm

from ..annotations import attributes, store
from ..annotations.gold import covering_span, give_spans
from ..annotations.record import Record
from ..files import decode, read_bytes
from ..formats.corpora import corpus_paths, read_corpus
from ..training.declarations import (
    SPLITS,
    Document,
    Split,
    SplitRecord,
    Splitter,
    load_corpora,
    output_names,
    read_corpora,
)
from ..training.prepare import split_labels, write_splits

_DEFAULT_CONFIG = Path(__file__).with_name("corpora.cfg")
# THYME's own split, by the patient's number modulo 8.
_THYME_SPLITS = ("train",) * 4 + ("dev",) * 2 + ("test",) * 2


def prepare_clinical(
    output: Path,
    *,
    assets: Path | None,
    corpus: Path | None,
    labels: Sequence[Path],
    teacher: Language | None,
    config: Path | None = None,
) -> dict[Path, int]:
    """Write `output/SPLIT/CORPUS.jsonl`.

    Args:
        output: The folder to write.
        assets: The folder of the declared corpora. With None, they are left out.
        corpus: A folder of Anafora, brat or JSONL files. It becomes the corpus `own`.
        labels: JSONL files, or folders of them. They become the corpus `sample`.
        teacher: Adds tense and aspect to the training set, since no clinical corpus labels them.
        config: Declares the corpora. By default, the corpora.cfg beside this module.

    Returns:
        How many documents each file holds.
    """
    declared = load_corpora(config or _DEFAULT_CONFIG)
    records = [item for path in labels for item in split_labels(path)]
    if assets is not None:
        records += read_corpora(declared, assets)
    if corpus is not None:
        records += _own(corpus)
    if teacher is not None:
        for record in tqdm([x.record for x in records if x.split == "train"], "Tenses", unit="doc"):
            _add_tenses(teacher, record)
    return write_splits(output, records, replacing=[*output_names(declared), "own"])


@registry.misc("spacy-discourse.E3CSplit.v1")
def build_e3c_split_v1(listing: str, dev: int) -> Splitter:
    """E3C's own split, with dev drawn from its training documents by the hash of their name.

    Args:
        listing: The file that names the training documents, relative to the assets.
        dev: How many to draw.
    """

    def split(documents: Sequence[Document], assets: Path) -> Iterator[Split]:
        path = assets / listing
        train = sorted(re.findall(r"EN\d+", decode(read_bytes(path), path)), key=_digest)
        for file, _ in documents:
            yield "dev" if file.stem in train[:dev] else "train" if file.stem in train else "test"

    return split


def _own(corpus: Path) -> Iterator[SplitRecord]:
    for file in corpus_paths(corpus, None):
        folders = [part.lower() for part in file.relative_to(corpus).parts[:-1]]
        named = next((folder for folder in folders if folder in SPLITS), None)
        for record in read_corpus(file, None):
            yield SplitRecord(named or _split_of(record), "own", record)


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
