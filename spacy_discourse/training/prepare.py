"""Turn the assets into train, dev and test folders of JSONL."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product
from pathlib import Path
from typing import Any

from ..formats import (
    Record,
    add_matres,
    add_tddiscourse,
    add_timebank_dense,
    read_conllu,
    read_jsonl,
    read_timeml,
    read_webanno,
    write_jsonl,
)
from ..formats.jsonl import corpus_files
from ..temporal.schemes import INTERVAL
from .curation import curate
from .model_labels import read_model_labels

SPLITS = ("train", "dev", "test")
_EXTENDED = "extended"
_OUR_CORPORA = ("dense", "gum", "newswire", "platinum")

_DENSE_TEST = {
    "APW19980227.0489",
    "APW19980227.0494",
    "APW19980308.0201",
    "APW19980418.0210",
    "CNN19980126.1600.1104",
    "CNN19980213.2130.0155",
    "NYT19980402.0453",
    "PRI19980115.2000.0186",
    "PRI19980306.2000.1675",
}
_DENSE_DEV = {
    "APW19980227.0487",
    "CNN19980223.1130.0960",
    "NYT19980212.0019",
    "PRI19980216.2000.0170",
    "ed980111.1130.0089",
}
_EXTRA_DEV_DOCUMENTS = 20
_SAMPLE_SPLITS = ("train",) * 7 + ("dev", "train", "test")

# The split, the corpus's name, and a document.
Placed = tuple[str, str, Record]


def prepare(
    output: Path, *, assets: Path | None, labels: Sequence[Path], model_labels: Path | None = None
) -> dict[Path, int]:
    """Write `output/SPLIT/CORPUS.jsonl`, and return how many documents each file holds.

    Each of `labels` is a JSONL or CoNLL-U file, or a folder of JSONL. They become `sample`.
    With `model_labels`, `output/extended` holds the training set again, with those added.
    """
    placed = [item for path in labels for item in labelled(path)]
    if assets is not None:
        placed += [*_newswire(assets), *_gum(assets)]
    if model_labels is not None:
        placed += list(_model_labelled(model_labels, placed))
    # A file of this name is ours only where model labels were prepared.
    genres = ["genres"] if (output / _EXTENDED).is_dir() else []
    return write_splits(output, placed, replacing=[*_OUR_CORPORA, *genres])


def write_splits(
    output: Path, placed: Iterable[Placed], replacing: Sequence[str]
) -> dict[Path, int]:
    # Every split exists, however few the records, and nothing is left from an earlier run.
    files: dict[Path, list[Record]] = {output / split / "sample.jsonl": [] for split in SPLITS}
    for split, corpus in product((*SPLITS, _EXTENDED), (*replacing, "sample")):
        (output / split / f"{corpus}.jsonl").unlink(missing_ok=True)
    for split, corpus, record in placed:
        files.setdefault(output / split / f"{corpus}.jsonl", []).append(record)
    for path, records in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_jsonl(path, records)
    return {path: len(records) for path, records in sorted(files.items())}


def labelled(path: Path) -> Iterator[Placed]:
    for file in corpus_files(path):
        for i, record in enumerate((read_conllu if file.suffix == ".conllu" else read_jsonl)(file)):
            yield _SAMPLE_SPLITS[i % len(_SAMPLE_SPLITS)], "sample", record


def _model_labelled(folder: Path, placed: Sequence[Placed]) -> Iterator[Placed]:
    """A public text keeps its split. One record holds all its training labels, to be read once."""
    public = {record.id: record for _, corpus, record in placed if corpus != "sample"}
    splits = {record.id: split for split, corpus, record in placed if corpus != "sample"}
    added: dict[str, dict[str, Any]] = defaultdict(dict)
    for file in corpus_files(folder):
        for i, record in enumerate(read_model_labels(file, public)):
            split = splits.get(record.id, _SAMPLE_SPLITS[i % len(_SAMPLE_SPLITS)])
            if split != "train":
                # Pairs of which only the starts are ordered would make a figure of their own.
                record.tlinks = [x for x in record.tlinks or () if x.scheme == INTERVAL.name]
                yield split, "genres", record
            elif record.id in public:
                added[record.id] |= {name: x for name, x in record if x is not None}
            else:
                yield _EXTENDED, "genres", record
    for split, corpus, record in placed:
        if split == "train":
            lacking = {k: x for k, x in added[record.id].items() if getattr(record, k) is None}
            yield _EXTENDED, corpus, record.model_copy(update=lacking)


def _newswire(assets: Path) -> Iterator[Placed]:
    root = assets / "tempeval3"
    tbaq = [read_timeml(p) for p in sorted(root.glob("Training/TBAQ-cleaned/*/*.tml"))]
    platinum = [read_timeml(p) for p in sorted(root.glob("Evaluation/te3-platinum/*.tml"))]
    for name in ("timebank", "aquaint", "platinum"):
        add_matres(tbaq + platinum, assets / "matres" / f"{name}.txt")
    add_timebank_dense(tbaq, root / "TimebankDense.full.txt")
    for name in ("Train", "Dev", "Test"):
        add_tddiscourse(tbaq, assets / "tddiscourse" / f"TDDMan{name}.tsv")
    dev = _DENSE_DEV | _draw_dev(tbaq)
    for record in tbaq:
        _forget_corrupt_polarity(record)
        if record.id in _DENSE_TEST:
            yield "test", "dense", record
        elif record.id in dev:
            yield "dev", "newswire", record
        else:
            curate(record)
            yield "train", "newswire", record
    for record in platinum:
        yield "test", "platinum", record


def _draw_dev(records: Iterable[Record]) -> set[str]:
    """Documents that MATRES labels and TimeBank-Dense does not, drawn by the hash of their id."""
    names = [
        record.id
        for record in records
        if {link.scheme for link in record.tlinks or ()} & {"matres", "tbdense"} == {"matres"}
    ]
    names.sort(key=lambda name: hashlib.sha256(name.encode()).digest())
    return set(names[:_EXTRA_DEV_DOCUMENTS])


def _forget_corrupt_polarity(record: Record) -> None:
    """Some AQUAINT documents mark nearly every event as negated."""
    events = record.events or []
    if 2 * sum(bool(event.negated) for event in events) > len(events):
        for event in events:
            event.negated = None


def _gum(assets: Path) -> Iterator[Placed]:
    for split in SPLITS:
        for path in sorted((assets / "gumbridge" / split).glob("*.tsv")):
            if "_reddit_" in path.name:  # Distributed without their words.
                continue
            record = read_webanno(path)
            treebank = assets / "gum" / "dep" / f"{path.stem}.conllu"
            if treebank.exists():
                (parsed,) = read_conllu(treebank)
                _respace(record, parsed.text)
                record.tokens, record.dates, record.dct = parsed.tokens, parsed.dates, parsed.dct
            else:
                _respace(record, _detokenize(record.text))
            yield split, "gum", record


def _detokenize(text: str) -> str:
    text = re.sub(r" (?=[.,;:!?%)\]”](?: |$)|(?:n['’]t|['’](?:s|m|d|re|ve|ll))\b)", "", text)
    return re.sub(r"(?<=[(\[“$]) ", "", text)


def _respace(record: Record, text: str) -> None:
    """Move a record's mentions to a text with the same words and other spacing."""
    old = [i for i, char in enumerate(record.text) if not char.isspace()]
    new = [i for i, char in enumerate(text) if not char.isspace()]
    before, after = "".join(record.text.split()), "".join(text.split())
    if before == after:
        moved = dict(zip(old, new, strict=True))
    else:
        # The two releases differ in a few typos; a changed stretch maps to its replacement.
        moved = {
            old[i]: new[min(j1 + i - i1, max(j2 - 1, 0))]
            for _, i1, i2, j1, j2 in SequenceMatcher(None, before, after).get_opcodes()
            for i in range(i1, i2)
        }
    for mention in record.mentions or ():
        mention.start, mention.end = moved[mention.start], moved[mention.end - 1] + 1
    record.text = text
