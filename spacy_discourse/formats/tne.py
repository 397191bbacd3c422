"""TNE (Elazar et al. 2022): noun phrases joined by the preposition that the text leaves unsaid."""

import gzip
import zlib
from pathlib import Path

from pydantic import BaseModel

from ..annotations.record import BridgeRecord, MentionRecord, Record
from ..errors import FormatError
from ..files import decode, located, read_bytes

# The others ("in", "about", "near") also hold between things that need no antecedent.
_BRIDGING_PREPOSITIONS = {"of", "member(s) of"}


class _Phrase(BaseModel):
    id: str
    first_char: int
    last_char: int


class _Relation(BaseModel):
    anchor: str
    complement: str
    preposition: str


class _Entity(BaseModel):
    id: str
    members: list[str]


class _Document(BaseModel):
    id: str
    text: str
    nps: list[_Phrase] | dict[str, _Phrase]
    np_relations: list[_Relation]
    coref: list[_Entity]


def read_tne(path: Path | str) -> list[Record]:
    """Read TNE. Its "of" links from an entity's first mention back become bridges.

    Args:
        path: A gzipped JSONL file.

    Returns:
        A record for each document. Its mentions and bridges are `partial`.

    Raises:
        FormatError: The file cannot be read as TNE.
    """
    try:
        lines = decode(gzip.decompress(read_bytes(path)), path).split("\n")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise FormatError(path, None, "this is not a whole gzip file") from None
    records = []
    for number, line in enumerate(lines, start=1):
        if line.strip():
            with located(path, number):
                records.append(_record(_Document.model_validate_json(line)))
    return records


def _record(document: _Document) -> Record:
    phrases = document.nps.values() if isinstance(document.nps, dict) else document.nps
    entities = {member: entity.id for entity in document.coref for member in entity.members}
    mentions = [
        MentionRecord(id=x.id, start=x.first_char, end=x.last_char, entity=entities.get(x.id))
        for x in sorted(phrases, key=lambda phrase: phrase.first_char)
    ]
    # Of each entity, the first mention, since any of its mentions is as right an antecedent.
    firsts = {x.entity_key: x for x in reversed(mentions)}
    first_of = {x.id: firsts[x.entity_key] for x in mentions}
    pairs = set()
    for link in document.np_relations:
        if unknown := {link.anchor, link.complement} - first_of.keys():
            raise ValueError(f"a link names {min(unknown)!r}, and no phrase has that id")
        anaphor, antecedent = first_of[link.anchor], first_of[link.complement]
        is_backward = anaphor.id == link.anchor and antecedent.start < anaphor.start
        if is_backward and link.preposition in _BRIDGING_PREPOSITIONS:
            pairs.add((anaphor.id, antecedent.id))
    return Record(
        id=document.id,
        text=document.text,
        mentions=mentions,
        bridges=[BridgeRecord(anaphor=a, antecedent=b) for a, b in sorted(pairs)],
        partial=["mentions", "bridges"],
    )
