"""One timeline from many documents. Only dates order the events of different ones."""

import heapq
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc

from .rows import Row, Rows
from .timeline import Timeline

Source = Doc | Timeline


class MergedTimeline(Rows):
    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows


def merge_timelines(sources: Iterable[Source] | Mapping[Any, Source]) -> MergedTimeline:
    """Each row's `source` is its key in the mapping, or else its Doc's position.

    Every document keeps its own order. Those without a single date come last.
    """
    named = sources.items() if isinstance(sources, Mapping) else enumerate(sources)
    timelines = {name: Timeline(x) if isinstance(x, Doc) else x for name, x in named}
    runs = [
        [(moment, name, i, row) for i, (moment, row) in enumerate(timeline._guessed)]
        for name, timeline in timelines.items()
    ]
    rows: list[Row] = []
    for _, name, i, row in heapq.merge(*runs, key=lambda entry: entry[0]):
        above = rows[-1] if rows else None
        if above is not None and not (i and above.source == name):
            is_later = above.latest and row.earliest and above.latest < row.earliest
            row = replace(row, tie_break=not is_later)
        rows.append(replace(row, source=name))
    return MergedTimeline(rows)
