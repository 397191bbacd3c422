"""`token._.kg_vector` and `span._.kg_vector`.

A Doc keeps the few rows of the table that its words match, so it needs no pipeline later.
"""

from collections.abc import Mapping

import numpy
from spacy.tokens import Doc, Span, Token

from . import store
from .heads import semantic_head

FIELD = "kg"
MAX_ENTRY_TOKENS = 4


def set_vectors(doc: Doc, matches: Mapping[tuple[int, int], int], table: numpy.ndarray) -> None:
    """`matches` gives the row of the int8 `table` for each stretch of characters that has one."""
    rows = {row: i for i, row in enumerate(dict.fromkeys(matches.values()))}
    stored = {
        "width": table.shape[1],
        "rows": table[list(rows)].tobytes(),
        "matches": {store.offset_key(*offsets): rows[row] for offsets, row in matches.items()},
    }
    store.write(doc, FIELD, stored)


def vector_width(doc: Doc) -> int | None:
    """None where no attributer has run."""
    stored = store.read(doc, FIELD)
    return None if stored is None else stored["width"]


def get_token_vector(token: Token) -> numpy.ndarray | None:
    return _first_match(token.doc, [token.doc[token.i : token.i + 1]])


def get_span_vector(span: Span) -> numpy.ndarray | None:
    """The vector of the longest entry in the span that holds its semantic head."""
    if not len(span):
        return _first_match(span.doc, [])
    head = semantic_head(span).i
    entries = [
        span.doc[start : start + length]
        for length in range(min(MAX_ENTRY_TOKENS, len(span)), 0, -1)
        for start in range(max(span.start, head - length + 1), min(head, span.end - length) + 1)
    ]
    return _first_match(span.doc, entries)


def _first_match(doc: Doc, entries: list[Span]) -> numpy.ndarray | None:
    stored = store.read(doc, FIELD)
    if stored is None:
        return None
    width = stored["width"]
    for entry in entries:
        row = stored["matches"].get(store.offset_key(*store.offsets(entry)))
        if row is not None:
            vector = numpy.frombuffer(stored["rows"], "int8", width, row * width).astype("float32")
            return vector / max(numpy.linalg.norm(vector), 1)
    return numpy.zeros(width, "float32")
