"""For each event, whether it happened, how the author stands to it, and who says so."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from . import store
from .event_rows import row_of, with_events
from .layer import RowLayer
from .record import ClaimRecord, Extent, Record, Stance

FIELD = "claims"


class Claim(NamedTuple):
    """What `claim_detector` says of one event.

    Attributes:
        stance: As in `ClaimRecord`.
        source: The word that heads whoever says so. None for the author, or if nobody is named.
        happened: The probability that, by that account, it has happened.
        planned: The probability that it is planned or due, if it has not.
        actual: The event's own `actual` at the time. If that has changed since, a user set it.
    """

    stance: Stance
    source: Span | None
    happened: float
    planned: float
    actual: bool = True


def get_claim(event: Span) -> Claim | None:
    row = row_of(event, FIELD)
    return None if row is None else _unpack(event.doc, row)


def set_claims(doc: Doc, claims: Iterable[tuple[Span, Claim]]) -> None:
    """The events are in reading order."""
    store.write(doc, FIELD, [_pack(event, claim) for event, claim in claims])


def _pack(event: Span, claim: Claim) -> dict[str, Any]:
    row = claim._asdict() | {"event": store.offsets(event)}
    del row["source"]
    return row | ({"source": store.pack_span(claim.source)} if claim.source else {})


def _unpack(doc: Doc, row: dict[str, Any]) -> Claim:
    source = store.unpack_span(doc, row["source"]) if "source" in row else None
    return Claim(row["stance"], source, row["happened"], row["planned"], row["actual"])


def _export_claim(event: Span, claim: Claim) -> ClaimRecord:
    source = claim.source and Extent(start=claim.source.start_char, end=claim.source.end_char)
    return ClaimRecord(
        start=event.start_char,
        end=event.end_char,
        happened=claim.happened > 0.5,
        planned=claim.happened <= 0.5 < claim.planned,
        stance=claim.stance,
        source=source or "nobody",
        score=round(claim.happened, 3),
    )


def _export(doc: Doc, record: Record) -> list[ClaimRecord] | None:
    if store.read(doc, FIELD) is None:
        return None
    return [_export_claim(event, _unpack(doc, row)) for event, row in with_events(doc, FIELD)]


LAYER = RowLayer(name=FIELD, export=_export, spans=["event", "source"])
