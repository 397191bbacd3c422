"""A record's links in THYME's terms, whatever their scheme."""

from collections.abc import Iterator
from functools import cache

from ..annotations.record import DCT, Record
from ..temporal.schemes import THYME, VAGUE, Scheme, get_scheme, translate

# THYME's DocTimeRel. Any other relation to the time of writing is OVERLAP.
_DOC_TIME_RELS = {
    "BEFORE": "BEFORE",
    "AFTER": "AFTER",
    "CONTAINS": "BEFORE/OVERLAP",
    "ENDS_ON": "BEFORE/OVERLAP",
}


@cache
def nearest_label(label: str, source: Scheme, target: Scheme) -> str:
    """The narrowest label of `target` that `label` entails, or else one that it stands for."""
    if source is target:
        return label
    entailed = [x for x in target.labels if source.shapes[label] <= target.shapes[x]]
    if entailed:
        return min(entailed, key=lambda x: len(target.shapes[x]))
    options = translate(label, source, target)
    return label if label in options else options[0]


def thyme_links(record: Record) -> Iterator[tuple[str, str, str]]:
    """Source, one of the six relations, and target. None reaches the time of writing."""
    for source, label, target in _translated(record):
        if DCT in (source, target):
            continue
        if label in THYME.turned:
            yield target, THYME.inverse[label], source
        else:
            yield source, label, target


def relations_to_writing(record: Record) -> dict[str, str]:
    """By the id of an event or time."""
    relations: dict[str, str] = {}
    for source, label, target in _translated(record):
        if target == DCT:
            relations.setdefault(source, label)
        elif source == DCT:
            relations.setdefault(target, THYME.inverse[label])
    return relations


def doc_time_rel(relation: str | None) -> str | None:
    return None if relation is None else _DOC_TIME_RELS.get(relation, "OVERLAP")


def _translated(record: Record) -> Iterator[tuple[str, str, str]]:
    for link in record.tlinks or ():
        if link.relation != VAGUE:
            label = nearest_label(link.relation, get_scheme(link.scheme), THYME)
            yield link.source, label, link.target
