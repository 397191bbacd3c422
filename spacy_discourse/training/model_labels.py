"""Reads the labels that a language model made, from the form that assets/README.md describes."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

import spacy
from pydantic import BaseModel
from spacy.language import Language

from ..annotations import store
from ..annotations.gold import covering_span, give_spans
from ..annotations.record import (
    DCT,
    BridgeRecord,
    EventRecord,
    LinkRecord,
    MentionRecord,
    Record,
    TimexRecord,
)
from ..files import located, numbered_lines
from ..formats.dated_texts import text_checksum
from ..pipeline.temporal_linker.candidates import build_nearby_pairs_v1
from ..temporal.schemes import INTERVAL, MATRES, VAGUE
from .positions import Position, interval_relation, parse_position, start_order

_UNREAL, _NEGATED, _UNPLACED = "~", "!", "?"


class _Line(BaseModel, extra="forbid"):
    version: Literal[1]
    id: str
    # Labels on a public text hold its checksum instead.
    text: str | None = None
    checksum: str | None = None
    dct: str | None = None
    now: str | None = None
    events: list[tuple[int, int, str]] = []
    times: list[tuple[int, int, str, str]] = []
    mentions: list[tuple[int, int]] | None = None
    bridges: list[tuple[int, int]] = []


def read_model_labels(path: Path, public: Mapping[str, Record]) -> Iterator[Record]:
    """Lines that label a text which `public` lacks are left out."""
    for number, row in numbered_lines(path):
        if not row.strip():
            continue
        with located(path, number):
            line = _Line.model_validate_json(row)
            if line.text is None and line.id in public:
                line.text = public[line.id].text
                if text_checksum(line.text) != line.checksum:
                    raise ValueError(f"these labels were made for another text of {line.id}")
            if line.text is not None:
                layers = _temporal_layers(line) | _bridging_layers(line)
                record = Record(id=line.id, text=line.text, dct=line.dct, **layers)
                if line.now is not None:
                    record.tlinks = _links(record, line)
                yield record


def _bridging_layers(line: _Line) -> dict[str, Any]:
    if line.mentions is None:
        return {}
    mentions = [MentionRecord(id=str(i), start=a, end=b) for i, (a, b) in enumerate(line.mentions)]
    bridges = [BridgeRecord(anaphor=str(a), antecedent=str(b)) for a, b in line.bridges]
    return {"mentions": mentions, "bridges": bridges, "partial": ["mentions", "bridges"]}


def _temporal_layers(line: _Line) -> dict[str, Any]:
    if line.now is None:
        return {}
    events = [
        EventRecord(
            id=f"e{i}",
            start=start,
            end=end,
            actual=label not in (_UNREAL, _NEGATED),
            negated=None if label == _UNREAL else label == _NEGATED,
        )
        for i, (start, end, label) in enumerate(line.events)
    ]
    timexes = [
        TimexRecord(id=f"t{i}", start=start, end=end, label=kind)
        for i, (start, end, _, kind) in enumerate(line.times)
    ]
    return {"events": events, "timexes": timexes}


def _links(record: Record, line: _Line) -> list[LinkRecord]:
    names = [DCT, *(node.id for node in record.nodes)]
    labels = [line.now, *(x[2] for x in line.events), *(x[2] for x in line.times)]
    positions = {
        name: parse_position(label)
        for name, label in zip(names, labels, strict=True)
        if label is not None and label not in (_UNREAL, _NEGATED, _UNPLACED)
    }
    events = {event.id for event in record.events or ()}
    return [
        _link(a, b, positions, between_events=b in events)
        for a, b in _nearby_pairs(record)
        if a in positions and b in positions
    ]


def _link(a: str, b: str, positions: Mapping[str, Position], *, between_events: bool) -> LinkRecord:
    relation, scheme = interval_relation(positions[a], positions[b]), INTERVAL
    if relation == VAGUE and between_events:
        relation = start_order(positions[a], positions[b])
        scheme = INTERVAL if relation == VAGUE else MATRES
    return LinkRecord(source=a, target=b, relation=relation, scheme=scheme.name)


def _nearby_pairs(record: Record) -> Iterator[tuple[str, str]]:
    """Those that the linker is asked about, if it finds the same sentences."""
    doc = _sentence_splitter()(record.text)
    give_spans(doc, record)
    names = {store.offsets(span): x.id for x in record.nodes if (span := covering_span(doc, x))}
    for a, b in build_nearby_pairs_v1()(doc):
        yield names[store.offsets(a)], DCT if b is None else names[store.offsets(b)]


@cache
def _sentence_splitter() -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_paragraphs")
    nlp.add_pipe("sentencizer")
    return nlp
