"""Plain paragraphs, put after sentences that make them someone's claim or the author's finding.

The texts that hold real claims are too few to show that the frame decides, and not the story.
"""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from ..annotations.record import ClaimRecord, Extent, Record
from ..files import located, read_bytes

_FEWEST_EVENTS, _MOST_CHARACTERS = 3, 450
_PARAGRAPH = re.compile(r"^(?:\d+\. )?([A-Z].*\.)$", re.MULTILINE)


class _Frames(BaseModel, extra="forbid"):
    version: Literal[1]
    parties: list[str]
    # "@" stands for a party.
    claims: list[str]
    facts: list[str]


class _Paragraph(NamedTuple):
    text: str
    claims: list[ClaimRecord]


def frame_claims(records: Iterable[Record], frames: Path) -> Iterator[Record]:
    """Make texts of three paragraphs each, from those that the author wholly vouches for."""
    with located(frames, None):
        known = _Frames.model_validate_json(read_bytes(frames))
    paragraphs = [x for record in records for x in _plain_paragraphs(record)]
    chance = random.Random(0)
    chance.shuffle(paragraphs)
    for i in range(0, len(paragraphs) - 2, 3):
        yield _framed(f"framed-{i // 3}", paragraphs[i : i + 3], known, chance)


def _plain_paragraphs(record: Record) -> Iterator[_Paragraph]:
    for line in _PARAGRAPH.finditer(record.text):
        start, end = line.span(1)
        own = [_moved(x, -start) for x in record.claims or () if start <= x.start < end]
        is_plain = all(claim.stance == "vouched" for claim in own)
        if is_plain and len(own) >= _FEWEST_EVENTS and end - start <= _MOST_CHARACTERS:
            yield _Paragraph(line[1], own)


def _framed(
    name: str, paragraphs: Sequence[_Paragraph], frames: _Frames, chance: random.Random
) -> Record:
    text, claims = "", []
    for paragraph in paragraphs:
        kind = chance.choice(["claim", "claim", "fact", "unframed"])
        changes: dict[str, object] = {}
        if kind == "claim":
            party = chance.choice(frames.parties)
            before, _, after = chance.choice(frames.claims).partition("@")
            opening = before + party
            text += opening[0].upper() + opening[1:]
            source = Extent(start=len(text) - len(party.split()[-1]), end=len(text))
            changes = {"stance": "alleged", "source": source}
            text += after + chance.choice([" ", " ", "\n\n"])
        elif kind == "fact":
            text += chance.choice(frames.facts) + chance.choice([" ", " ", "\n\n"])
        claims += [_moved(x, len(text)).model_copy(update=changes) for x in paragraph.claims]
        text += paragraph.text + "\n\n"
    return Record(id=name, text=text.rstrip(), claims=claims)


def _moved(claim: ClaimRecord, shift: int) -> ClaimRecord:
    return claim.model_copy(update={"start": claim.start + shift, "end": claim.end + shift})
