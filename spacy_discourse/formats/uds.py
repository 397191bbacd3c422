"""Whether the events of the English Web Treebank happened, from UDS (Rudinger et al. 2018)."""

import json
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..annotations.record import ClaimRecord, EventRecord, Record
from ..errors import FormatError
from ..files import located, numbered_lines, read_bytes
from .attribution import TreeStances

_RATINGS = "2.0/raw/sentence/annotations/factuality.zip"


def add_uds(records: Sequence[Record], folder: Path, treebank: Iterable[Path]) -> None:
    """Give each record UDS's predicates as its `events` and `claims`.

    `happened` is set where two raters agree. The stance is read off the tree.

    Args:
        records: The treebank's documents, with their tokens.
        folder: UDS's `data` folder.
        treebank: The documents' files, which name their sentences.
    """
    ratings = _read_ratings(folder)
    by_id = {record.id: record for record in records}
    for path in treebank:
        words = list(_words(path))
        # A sentence's id is its document's, and a number.
        record = by_id.get(words[0][0].rpartition("-")[0]) if words else None
        if record is None or record.tokens is None:
            continue
        stances = TreeStances(record.text, record.tokens)
        record.claims, record.events = [], []
        for index, (sentence, number) in enumerate(words):
            if votes := ratings.get(sentence, {}).get(number):
                token = record.tokens[index]
                is_agreed = len(votes) > 1 and len(set(votes)) == 1
                happened = bool(votes[0]) if is_agreed else None
                claim = ClaimRecord(start=token.start, end=token.end, happened=happened)
                stances.label(claim, index)
                record.claims.append(claim)
                record.events.append(EventRecord(id=f"e{index}", start=token.start, end=token.end))
        record.tokens = None


def _read_ratings(folder: Path) -> dict[str, dict[int, list[int]]]:
    """By the sentence's id in the treebank, and then by the word's number."""
    with located(folder / "ud_ids.json", None):
        sentences = json.loads(read_bytes(folder / "ud_ids.json"))
    try:
        with zipfile.ZipFile(folder / _RATINGS) as archive:
            graphs = json.loads(archive.read("factuality.json"))["data"]
    except (OSError, zipfile.BadZipFile, KeyError, ValueError) as error:
        raise FormatError(folder / _RATINGS, None, f"cannot read its ratings: {error}") from None
    ratings: dict[str, dict[int, list[int]]] = defaultdict(dict)
    for graph, nodes in graphs.items():
        for node, labels in nodes.items():
            votes = list(labels["factuality"]["factual"]["value"].values())
            ratings[sentences[graph]["sentence_id"]][int(node.rpartition("-")[2])] = votes
    return ratings


def _words(path: Path) -> Iterator[tuple[str, int]]:
    sentence = ""
    for _, line in numbered_lines(path):
        if line.startswith("# sent_id"):
            sentence = line.partition("=")[2].strip()
        elif (number := line.partition("\t")[0]).isdecimal():
            yield sentence, int(number)
