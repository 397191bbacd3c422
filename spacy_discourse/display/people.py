"""The names in the page's filter by person."""

from collections.abc import Iterator, Sequence

from ..annotations.entities import has_entities
from ..annotations.types import Entity
from ..lang.names import PRONOUNS
from ..timeline.people import everyone_in, fullest_names
from ..timeline.rows import Row
from .entries import one_line

_KINDS = ("person", "organization")


def people_of(rows: Sequence[Row]) -> list[set[str]]:
    """For each row, the named people and organisations that take part in it or claim it."""
    casts = [[x for x in _cast(row) if x.name.lower() not in PRONOUNS] for row in rows]
    fullest = fullest_names(entity for cast in casts for entity in cast)
    return [{one_line(fullest[x.name]) for x in cast if x.name in fullest} for cast in casts]


def _cast(row: Row) -> Iterator[Entity]:
    if row.claimed_by:
        yield row.claimed_by
    if has_entities(row.event.doc):
        yield from (entity for entity in everyone_in(row) if entity.kind in _KINDS)
    else:
        spans = filter(None, (row.subject, row.object))
        yield from (Entity(span.text) for span in spans if all(x.pos_ == "PROPN" for x in span))
