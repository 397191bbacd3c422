"""Crowdsourced temporal dependency graphs (Yao et al. 2020): each event's reference time."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

from ..annotations.record import EventDateRecord, Record
from ..errors import FormatError
from ..files import columns, located, numbered_lines
from .datelines import day_of
from .detokenize import Detokenized, detokenize
from .event_dates import Relation

_HEADER = re.compile(
    r'filename:<doc id="(?P<id>\w+)".* title="(?P<title>.*)">'
    r"<paragraph:(?P<paragraphs>[\d_]*)>:SNT_LIST"
)
_RELATIONS: dict[str, Relation] = {
    "included": "within",
    "overlap": "overlap",
    "before": "before",
    "after": "after",
}

_Lines = Sequence[tuple[int, str]]


def read_tdg(path: Path | str) -> list[Record]:
    """Read a file of articles. Each text opens with its title and its date.

    Only main events are labelled, so there is no `events` layer. The times have no values, so
    `event_dates` holds each event's `time` and `relation`.
    """
    documents: list[list[tuple[int, str]]] = []
    for number, line in numbered_lines(path):
        if line.startswith("filename:") or (line.strip() and not documents):
            documents.append([])
        if line.strip():
            documents[-1].append((number, line))
    if not documents:
        raise FormatError(path, None, "the file is empty")
    return [_read_document(path, lines) for lines in documents]


def _read_document(path: Path | str, lines: _Lines) -> Record:
    (number, first), *body = lines
    header = _HEADER.fullmatch(first.strip())
    edges = next((i for i, (_, line) in enumerate(body) if line.strip() == "EDGE_LIST"), 0)
    if header is None or not edges:
        raise FormatError(path, number, "expected a filename: header, sentences and an EDGE_LIST")
    # The title comes first, so a sentence's index is one more than its number in the file.
    sentences = [[html.unescape(header["title"])]]
    sentences += [line.replace("\xa0", " ").split(" ") for _, line in body[:edges]]
    paragraphs = {1, 2, *(int(n) + 1 for n in header["paragraphs"].split("_") if n)}
    joined = detokenize(sentences, paragraphs)
    with located(path, body[0][0]):
        dct = day_of(body[0][1])
    dates = _read_edges(path, body[edges + 1 :], joined)
    with located(path, number):
        return Record(id=f"tdg-{header['id']}", text=joined.text, dct=dct, event_dates=dates)


def _read_edges(path: Path | str, lines: _Lines, joined: Detokenized) -> list[EventDateRecord]:
    times = {line.split("\t")[0] for _, line in lines if "\tTimex\t" in line}
    dates: dict[str, EventDateRecord] = {}
    for number, line in lines:
        with located(path, number):
            child, kind, parent, relation = columns(line, 4)
            if kind != "Event" or parent not in times or child in dates:
                continue
            if relation not in _RELATIONS:
                raise ValueError(f"{relation!r} is not one of {', '.join(_RELATIONS)}")
            event, time = (joined.extent(*_position(node)) for node in (child, parent))
            dates[child] = EventDateRecord(
                start=event.start,
                end=event.end,
                time="dct" if parent.startswith("0_") else time,
                relation=_RELATIONS[relation],
            )
    return sorted(dates.values(), key=lambda date: date.offsets)


def _position(node: str) -> tuple[int, int, int]:
    if not re.fullmatch(r"\d+_\d+_\d+", node):
        raise ValueError(f"expected sentence_first_last, found {node!r}")
    sentence, first, last = map(int, node.split("_"))
    return sentence + 1, first, last
