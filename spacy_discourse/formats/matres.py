"""MATRES: the order of start points, between verbs on the main axis."""

from collections.abc import Iterable
from pathlib import Path

from ..annotations.record import Record
from ..files import columns
from ..temporal.schemes import MATRES, check_label
from .pair_tables import add_pairs


def add_matres(records: Iterable[Record], path: Path | str) -> None:
    """Add MATRES's links to the documents that it names, and set their events' `actual`.

    Args:
        records: From `read_timeml`. They are changed in place.
        path: The tab-separated file of pairs. Rows about other documents are passed over.

    Raises:
        FormatError: The file cannot be read as MATRES.
    """
    records = list(records)
    add_pairs(records, path, MATRES, _parse_row, _instance_ids)
    for record in records:
        _mark_main_axis(record)


def _parse_row(line: str) -> tuple[str, str, str, str]:
    name, _, _, source, target, relation = columns(line, 6)
    check_label(relation, MATRES)
    return name, f"ei{source}", f"ei{target}", relation


def _instance_ids(record: Record) -> dict[str, str]:
    return {name: event.id for event in record.events or () for name in event.instances or ()}


def _mark_main_axis(record: Record) -> None:
    """A paired verb is actual. An unpaired one is not, if a pair spans it or ends in its sentence.

    Elsewhere a verb may be unpaired only for want of a neighbour, so it stays unlabelled.
    """
    events = {event.id: event for event in record.events or ()}
    pairs = [
        (events[link.source], events[link.target])
        for link in record.tlinks or ()
        if link.scheme == MATRES.name
    ]
    paired = {event.id for pair in pairs for event in pair}
    starts = [sorted((a.start, b.start)) for a, b in pairs]
    for event in events.values():
        if event.id in paired:
            event.actual = True
        elif event.pos == "VERB" and any(
            first < event.start < last or _same_sentence(record.text, last, event.start)
            for first, last in starts
        ):
            event.actual = False


def _same_sentence(text: str, start: int, end: int) -> bool:
    return start < end and not any(mark in text[start:end] for mark in ".?!\n")
