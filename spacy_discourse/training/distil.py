"""Has a large pipeline label what a corpus leaves unlabelled, for a small one to learn from."""

from pathlib import Path

from spacy.language import Language
from tqdm import tqdm

from ..annotations.gold import to_record
from ..annotations.record import Record
from ..formats import read_jsonl, write_jsonl
from ..formats.jsonl import corpus_files
from ..temporal.schemes import TIMEML

_TEMPORAL = ["event_tagger", "timex_normalizer", "temporal_linker"]
_BRIDGING = ["mention_detector", "bridging_resolver"]


def distil(teacher: Language, corpus: Path, output: Path) -> None:
    """Copy the corpus to `output`. Its layers stay as they are, unless its mentions are partial."""
    output.mkdir(parents=True, exist_ok=True)
    for file in corpus_files(corpus):
        records = tqdm(read_jsonl(file), file.stem, unit="doc")
        write_jsonl(output / file.name, [_completed(teacher, record) for record in records])


def _completed(teacher: Language, record: Record) -> Record:
    has_events = record.events is not None or record.timexes is not None
    has_mentions = record.has_whole("mentions")
    if has_events and has_mentions:
        return record
    doc = teacher.make_doc(record.text)
    doc._.dct = record.dct
    found = to_record(teacher(doc, disable=_TEMPORAL * has_events + _BRIDGING * has_mentions))
    if not has_events:
        record.events, record.timexes, record.tlinks = found.events, found.timexes, found.tlinks
        # The teacher gives only the links that it is sure of, which says nothing about VAGUE.
        for link in record.tlinks or ():
            link.scheme = TIMEML.name
    if not has_mentions:
        record.mentions, record.bridges = found.mentions, found.bridges
        record.partial = [layer for layer in record.partial or () if layer == "tlinks"] or None
    return record
