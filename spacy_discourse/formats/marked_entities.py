"""Texts whose mentions are marked in place, as assets/README.md describes."""

import re
from pathlib import Path

from ..annotations.record import MentionRecord, Record
from .dated_texts import read_marked_texts

_KINDS = {"p": "person", "o": "organization", "l": "place", "t": "object", "a": "abstract"}
_MARK = re.compile(rf"(\{{|\|[{''.join(_KINDS)}]\d+\}})")


def read_marked_entities(path: Path | str) -> list[Record]:
    """Read texts in which some entities have every mention marked, as in `{{her|p1} son|p2}`."""
    return read_marked_texts(path, _parse_header, _add_line, "legal-001")


def _parse_header(line: str) -> Record:
    return Record(id=line[4:].strip(), text="", partial=["mentions"])


def _add_line(record: Record, line: str) -> None:
    mentions = record.mentions = record.mentions or []
    starts = []
    for piece in _MARK.split(line):
        if piece == "{":
            starts.append(len(record.text))
        elif "}" not in piece:
            record.text += piece
        elif starts and _MARK.fullmatch(piece):
            mention = MentionRecord(
                id=f"m{len(mentions)}", start=starts.pop(), end=len(record.text)
            )
            mention.entity, mention.label = piece[1:-1], _KINDS[piece[1]]
            mentions.append(mention)
        else:
            raise ValueError("a closing brace is not part of a mark such as {she|p1}")
    if starts:
        raise ValueError("a mark is not closed on its line")
    record.text += "\n"
