"""The primer: plentiful, rougher labels that a model reads once, before the real ones."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..annotations.record import Record
from ..errors import DiscourseError
from ..formats import read_timeml, read_tne, write_jsonl
from ..formats.jsonl import read_folder
from .curation import curate
from .pseudo_bridges import with_pseudo_bridges

# Every twelfth is about as much text as the newswire that people labelled.
_SILVER_STEP = 12
_SHARED_WORDS = 12


def prepare_primer(corpus: Path, assets: Path) -> dict[Path, int]:
    """Write `corpus/primer`, without any text that overlaps the corpus's dev or test set."""
    held_out = {
        run for split in ("dev", "test") for x in read_folder(corpus / split) for run in _runs(x)
    }
    sources: dict[str, Iterable[Record]] = {"tne": _tne(assets), "silver": _silver(assets)}
    (corpus / "primer").mkdir(exist_ok=True)
    counts = {}
    for name, records in sources.items():
        path = corpus / "primer" / f"{name}.jsonl"
        kept = [record for record in records if held_out.isdisjoint(_runs(record))]
        write_jsonl(path, kept)
        counts[path] = len(kept)
    return counts


def _runs(record: Record) -> Iterator[tuple[str, ...]]:
    words = record.text.lower().split()
    return zip(*(words[i:] for i in range(_SHARED_WORDS)), strict=False)


def _tne(assets: Path) -> Iterator[Record]:
    for name in ("dev-v1.1", "test", "ood"):
        yield from map(with_pseudo_bridges, read_tne(assets / "tne" / f"{name}.jsonl.gz"))


def _silver(assets: Path) -> Iterator[Record]:
    paths = sorted((assets / "tempeval3" / "Training").glob("TE3-Silver-data-*/*.tml"))
    if not paths:
        raise DiscourseError(
            f"{assets} lacks the silver newswire. Run `spacy project run check-assets`."
        )
    for record in map(read_timeml, paths[::_SILVER_STEP]):
        curate(record)
        yield record
