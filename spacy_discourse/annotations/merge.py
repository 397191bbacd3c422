"""Joining Docs. `Doc.from_docs` alone drops the span groups' attrs."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc

from ..errors import DiscourseError
from . import store, vectors
from .realign import realign_spans

_LINK_ENDS = ("source", "target", "anaphor", "antecedent")


def merge_docs(docs: Iterable[Doc]) -> Doc:
    """Concatenate Docs as `Doc.from_docs` does, keeping links, pins, attributes and graph vectors.

    `dct` is kept if all the Docs share it. If they do not, no one time of writing is left
    for `doc_time` to refer to, so both are cleared. `anchors` too are kept if shared.
    """
    parts = [realign_spans(doc) for doc in docs if len(doc)]
    if not parts:
        raise DiscourseError("merge_docs needs at least one Doc that is not empty.")
    # A DocBin drops the tensor, and spaCy cannot join a Doc that has one with one that has none.
    is_mixed = len({doc.tensor.shape[1:] for doc in parts}) > 1
    merged = Doc.from_docs(parts, exclude=["tensor"] if is_mixed else [])  # type: ignore[call-arg]
    dates = {store.read(doc, "dct") for doc in parts}
    if len(dates) == 1:
        store.write(merged, "dct", *dates)
    anchors = [store.read(doc, "anchors") or {} for doc in parts]
    if anchors[0] and all(own == anchors[0] for own in anchors):
        store.write(merged, "anchors", dict(anchors[0]))
    keep_derived = len(dates) == 1 and all(own == anchors[0] for own in anchors)
    first_token = 0
    for doc in parts:
        shift = merged[first_token].idx
        first_token += len(doc)
        _copy_attributes(
            doc, merged, shift, keep_doc_time=len(dates) == 1, keep_derived=keep_derived
        )
        _copy_links(doc, merged, shift)
        _copy_vectors(doc, merged, shift)
    return merged


def _shift_keys(table: dict[str, Any], shift: int) -> dict[str, Any]:
    return {
        store.offset_key(*(offset + shift for offset in store.key_offsets(key))): value
        for key, value in table.items()
    }


def _copy_attributes(
    doc: Doc, merged: Doc, shift: int, *, keep_doc_time: bool, keep_derived: bool
) -> None:
    for group in (store.EVENTS, store.TIMEXES):
        table = _shift_keys(store.read(doc, group, {}), shift)
        if group == store.EVENTS and not keep_doc_time:
            table = {key: {**value, "doc_time": None} for key, value in table.items()}
        if group == store.TIMEXES and not keep_derived:
            # With no date of writing or anchors left, the normalizer could not derive these again.
            table = {key: {**value, "derived": False} for key, value in table.items()}
        if table:
            earlier = store.read(merged, group, {})
            store.write(merged, group, earlier | table)


def _copy_links(doc: Doc, merged: Doc, shift: int) -> None:
    scheme = store.read(doc, "scheme")
    if scheme is not None:
        store.write(merged, "scheme", scheme)
    for field in ("tlinks", "bridges", "pins"):
        rows = store.read(doc, field)
        if rows is not None:
            earlier = store.read(merged, field, [])
            store.write(merged, field, earlier + [_shift_link(row, shift) for row in rows])


def _shift_link(row: dict[str, Any], shift: int) -> dict[str, Any]:
    ends = [end for end in _LINK_ENDS if end in row]
    row = row | {end: (*(x + shift for x in row[end][:2]), *row[end][2:]) for end in ends}
    if "runners_up" in row:
        row["runners_up"] = [_shift_link(other, shift) for other in row["runners_up"]]
    return row


def _copy_vectors(doc: Doc, merged: Doc, shift: int) -> None:
    own = store.read(doc, vectors.FIELD)
    if own is None:
        return
    empty = {"width": own["width"], "rows": b"", "matches": {}}
    joined = store.read(merged, vectors.FIELD, empty)
    if joined["width"] != own["width"]:
        raise DiscourseError("These Docs have graph vectors of different widths.")
    first_row = len(joined["rows"]) // own["width"]
    for key, row in _shift_keys(own["matches"], shift).items():
        joined["matches"][key] = first_row + row
    if "senses" in own:
        joined["senses"] = joined.get("senses", {}) | _shift_keys(own["senses"], shift)
    joined["rows"] += own["rows"]
    store.write(merged, vectors.FIELD, joined)
