"""Model-labelled folders of texts, in which the mentions of one event share a name."""

import re
from pathlib import Path

from ..annotations.record import ChainRecord, Record
from .dated_texts import _read_texts

_MARK = re.compile(r"\{([^{}|]+)(?:\|([^{}|]+))?\}")


def read_same_events(path: Path | str) -> list[Record]:
    """Read texts whose events are marked `{word|name}`, or `{word}` if they are mentioned once.

    A text's id is its folder's name, a hyphen and a number.
    """
    unlabelled = {"events": None, "event_dates": None}
    return [record.model_copy(update=unlabelled) for record in _read_texts(path, _add_line)]


def _add_line(record: Record, line: str) -> None:
    *pieces, rest = _MARK.split(line)
    if re.search(r"[{}]", "".join(pieces[::3]) + rest):
        raise ValueError("a brace is not part of a {word} or {word|name} mark")
    record.collection = record.id.rpartition("-")[0]
    record.event_chains = record.event_chains or []
    for plain, word, name in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        record.text += plain + word
        start, end = len(record.text) - len(word), len(record.text)
        chain = f"{record.collection}-{name}" if name else f"{record.id}-{start}"
        record.event_chains.append(ChainRecord(start=start, end=end, chain=chain))
    record.text += rest + "\n"
