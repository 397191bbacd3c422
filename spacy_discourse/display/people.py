"""The names in the page's filter by person."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..annotations.entities import has_entities
from ..lang.names import PRONOUNS, name_words
from ..timeline.participants import participants
from ..timeline.rows import Row
from .entries import one_line

_KINDS = ("person", "organization")


def people_of(rows: Sequence[Row]) -> list[set[str]]:
    """For each row, the named people and organisations that take part in it or claim it."""
    found = [{one_line(name) for name in _names(row) if _is_name(name)} for row in rows]
    fuller = _fuller_names({name for names in found for name in names})
    return [{fuller.get(name, name) for name in names} for names in found]


def _names(row: Row) -> Iterator[str]:
    if row.claimed_by:
        yield row.claimed_by.name
    if has_entities(row.event.doc):
        yield from (entity.name for entity in participants(row) if entity.kind in _KINDS)
    else:
        spans = filter(None, (row.subject, row.object))
        yield from (span.text for span in spans if all(x.pos_ == "PROPN" for x in span))


def _is_name(name: str) -> bool:
    return name.lower() not in PRONOUNS and name.split()[-1][0].isupper() if name.strip() else False


def _fuller_names(names: set[str]) -> dict[str, str]:
    """ "Mr Marsh" is listed as "Colin Marsh", unless there is also an Ann Marsh."""
    words = {name: set(name_words(name)) for name in names}
    holders = defaultdict(list)
    for name in names:
        for word in words[name]:
            holders[word].append(name)
    fuller = {}
    for name in (x for x in names if words[x]):
        rarest = min((holders[word] for word in words[name]), key=len)
        others = [other for other in rarest if words[name] < words[other]]
        if len(others) == 1:
            fuller[name] = others[0]
    return fuller
