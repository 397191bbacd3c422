"""One timeline from many documents. Only dates order the events of different ones."""

import heapq
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from spacy.tokens import Doc

from ..errors import DiscourseError
from .rows import Row, Rows
from .timeline import Timeline

Source = Doc | Rows


class MergedTimeline(Rows):
    """The rows of several documents, with the questions that take dates."""

    def __init__(self, rows: list[Row], sorted_by: list[datetime]) -> None:
        self._rows, self._sorted_by = rows, sorted_by


def merge_timelines(sources: Iterable[Source] | Mapping[Any, Source]) -> MergedTimeline:
    """Make one timeline of several documents.

    Every document keeps its own order, and only dates order one against another. Those without a
    single date come last. Events are not matched across documents.

    Args:
        sources: Docs or timelines, in a list or in a dict by name. Each row's `source` is its
            document's key, or else its position.

    Returns:
        A sequence of rows, with `before`, `after`, `during`, `between` and `to_records`.

    Raises:
        DiscourseError: An item is neither a Doc nor a timeline.
    """
    runs = []
    for name, source in sources.items() if isinstance(sources, Mapping) else enumerate(sources):
        if not isinstance(source, Source):
            raise DiscourseError(f"Expected a list or dict of Docs or timelines, not {source!r}.")
        timeline = Timeline(source) if isinstance(source, Doc) else source
        named = [replace(row, source=name) if row.source is None else row for row in timeline]
        runs.append(zip(timeline._sorted_by, named, [None, *named], strict=False))
    merged = MergedTimeline([], [])
    above = None
    for moment, row, own_above in heapq.merge(*runs, key=lambda entry: entry[0]):
        tie_break = row.tie_break
        if above is not None and above is not own_above:
            tie_break = not (above.latest and row.earliest and above.latest < row.earliest)
        merged._rows.append(replace(row, tie_break=tie_break))
        merged._sorted_by.append(moment)
        above = row
    return merged
