"""Model-labelled claims and key events, in the forms that assets/README.md describes."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ..annotations.dct import parse_dct
from ..annotations.record import ClaimRecord, EventRecord, Extent, Record, SalienceRecord, Stance
from ..errors import FormatError
from ..files import located, numbered_lines
from ..lang.speech import FUTURE_WORDS
from .attribution import vouch_if_plain
from .dated_texts import read_dated_texts, text_checksum

_MARK = re.compile(
    r"\{(?P<key>\*?)(?P<flag>[!>]?)(?P<event>[^{}]+)\}|\[(?P<stance>[ard])(?P<of>\d?) "
    r"|(?P<closing>\])|(?P<source>\w+)(?P<ending>'s|s?'|)\^(?P<number>\d)|(?P<stray>[{}\[^])"
)
_STANCES: dict[str, Stance] = {"r": "reported", "a": "alleged", "d": "denied"}


class _Labels(BaseModel, extra="forbid"):
    version: Literal[1]
    id: str
    checksum: str
    claims: list[tuple[int, int, Stance, tuple[int, int] | None]] | None = None
    events: list[tuple[int, int, bool]] | None = None


def read_marked_claims(path: Path | str) -> list[Record]:
    """Read texts in which events, claims and their sources are marked."""
    (_, version), *lines = numbered_lines(path)
    if version.strip() != "version 1":
        raise FormatError(path, 1, f"expected 'version 1', found {version[:40]!r}")
    heads = [i for i, (_, line) in enumerate(lines) if line.startswith("=== ")]
    records = []
    for head, end in zip(heads, [*heads[1:], len(lines)], strict=False):
        number, header = lines[head]
        with located(path, number):
            _, name, dct = header.split()
            record = _parse("\n".join(line for _, line in lines[head + 1 : end]).rstrip())
            record.id, record.dct = name, None if dct == "-" else parse_dct(dct).isoformat()
            records.append(record)
    return records


def _parse(marked: str) -> Record:
    text, at = "", 0
    scopes: list[tuple[Stance, str]] = []
    claims: list[tuple[ClaimRecord, str]] = []
    sources: dict[str, list[Extent]] = {}
    key_events = []
    for mark in _MARK.finditer(marked):
        text += marked[at : mark.start()]
        word, at = mark["event"] or mark["source"] or "", mark.end()
        start, end = len(text), len(text) + len(word)
        text += word + (mark["ending"] or "")
        if mark["stray"] or (mark["closing"] and not scopes):
            raise ValueError(f"a stray {mark[0]!r} follows {text[-30:]!r}")
        if mark["stance"]:
            scopes.append((_STANCES[mark["stance"]], mark["of"]))
        elif mark["closing"]:
            scopes.pop()
        elif mark["source"]:
            sources.setdefault(mark["number"], []).append(Extent(start=start, end=end))
        else:
            stance, number = scopes[-1] if scopes else ("vouched", "")
            flags = {"happened": not mark["flag"], "planned": mark["flag"] == ">"}
            claims.append((ClaimRecord(start=start, end=end, stance=stance, **flags), number))  # type: ignore[arg-type]
            key_events += [SalienceRecord(start=start, end=end)] if mark["key"] else []
    if scopes:
        raise ValueError("a claim is never closed")
    for claim, number in claims:
        if number and number not in sources:
            raise ValueError(f"no word is marked as source {number}")
        claim.source = _nearest(sources[number], claim) if number else "nobody"
        # What is only denied has not happened by anyone's account, and yet may have.
        claim.happened = None if claim.stance == "denied" else claim.happened
    found = [claim for claim, _ in claims]
    return Record(text=text + marked[at:], events=_events(found), claims=found, salience=key_events)


def _nearest(mentions: Sequence[Extent], claim: Extent) -> Extent:
    """A source is more often named before its claim than after."""
    return min(mentions, key=lambda x: max(claim.start - x.start, 2 * (x.start - claim.start)))


def _events(extents: Sequence[Extent]) -> list[EventRecord]:
    return [EventRecord(id=f"e{i}", start=x.start, end=x.end) for i, x in enumerate(extents)]


def read_dated_claims(path: Path | str) -> list[Record]:
    """Read dated texts for their key events, and for what their marks imply of claims."""
    records = read_dated_texts(path)
    for record in records:
        record.claims = list(_implied_claims(record))
        keys = [x for x in record.event_dates or () if x.key]
        record.salience = [SalienceRecord(start=x.start, end=x.end) for x in keys]
        record.event_dates = None
    return records


def _implied_claims(record: Record) -> Iterator[ClaimRecord]:
    """They mark what is still to come like what has happened, but for its date."""
    today = record.dct and record.dct[:10]
    for event, dated in zip(record.events or (), record.event_dates or (), strict=True):
        claim = ClaimRecord(start=event.start, end=event.end)
        day = dated.date and dated.date.start and dated.date.start[:10]
        line = record.text[record.text.rfind("\n", 0, event.start) + 1 : event.start]
        if event.actual is False:
            claim.happened, claim.planned = False, None if dated.date else False
        elif today and day and day != today:
            claim.happened, claim.planned = day < today, day > today
        elif FUTURE_WORDS.isdisjoint(re.findall(r"['’]?\w+", line.lower())):
            claim.happened = True if record.text[event.start : event.end].endswith("ed") else None
        vouch_if_plain(record.text, claim)
        yield claim


def add_labels_apart(records: Sequence[Record], path: Path) -> None:
    """Add the claims or the key events that a JSONL file gives these public texts."""
    by_id = {record.id: record for record in records}
    for number, row in numbered_lines(path):
        with located(path, number):
            labels = _Labels.model_validate_json(row) if row.strip() else None
            if labels and labels.id in by_id:
                _add(by_id[labels.id], labels)


def _add(record: Record, labels: _Labels) -> None:
    if text_checksum(record.text) != labels.checksum:
        raise ValueError(f"these labels were made for another text of {labels.id}")
    record.event_dates = None
    if labels.claims is not None:
        record.claims = [
            ClaimRecord(
                start=start,
                end=end,
                stance=stance,
                source=Extent(start=source[0], end=source[1]) if source else "nobody",
            )
            for start, end, stance, source in labels.claims
        ]
        record.events = _events(record.claims)
    if labels.events is not None:
        record.events = _events([Extent(start=a, end=b) for a, b, _ in labels.events])
        record.salience = [SalienceRecord(start=a, end=b) for a, b, key in labels.events if key]
