"""The FAISS index under an `Index`: exact, or compressed."""

from math import isqrt
from typing import Any

import numpy

from ._faiss import faiss

# FAISS wants this many vectors for each centre that it learns.
_PER_CENTRE = 39
_CODE_VALUES = 256
_DIMENSIONS_PER_BYTE = 4
_CELLS_SEARCHED = 128


def sample_size(entries: int) -> int:
    """How many vectors `empty_index` needs to compress so many."""
    return min(entries, _PER_CENTRE * max(_cells(entries), _CODE_VALUES))


def empty_index(sample: numpy.ndarray, entries: int, *, compressed: bool) -> Any:
    width = sample.shape[1]
    if not compressed:
        return faiss.IndexFlatIP(width)
    if entries < _PER_CENTRE * _CODE_VALUES or width % _DIMENSIONS_PER_BYTE:
        # Too few to learn codes from. Half precision needs no learning.
        return faiss.index_factory(width, "SQfp16", faiss.METRIC_INNER_PRODUCT)
    layout = f"IVF{_cells(entries)},PQ{width // _DIMENSIONS_PER_BYTE}np"
    # On unit vectors distance ranks as the cosine does, and loses less to compression.
    index: Any = faiss.index_factory(width, layout, faiss.METRIC_L2)
    index.train(sample)
    index.nprobe = _CELLS_SEARCHED
    # Re-ranking reads the vectors back by their row.
    index.make_direct_map()
    return index


def cosines(index: Any, scores: numpy.ndarray) -> numpy.ndarray:
    """From what the index's search returned."""
    return (1 - scores / 2 if index.metric_type == faiss.METRIC_L2 else scores).clip(-1, 1)


def _cells(entries: int) -> int:
    return 2 * isqrt(entries)
