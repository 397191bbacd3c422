"""Puts the rows of several documents in one order."""

import heapq
from collections.abc import Sequence
from dataclasses import replace

from .rows import Placed


def interleave(runs: Sequence[Sequence[Placed]]) -> list[Placed]:
    merged: list[Placed] = []
    above = None
    pairs = (zip(run, [None, *run], strict=False) for run in runs)
    for placed, own_above in heapq.merge(*pairs, key=lambda pair: pair[0].moment):
        row = placed.row
        if above is not None and above is not own_above:
            is_later = above.row.latest and row.earliest and above.row.latest < row.earliest
            row = replace(row, tie_break=not is_later)
        merged.append(Placed(row, placed.moment))
        above = placed
    return merged
