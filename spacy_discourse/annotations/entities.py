"""`doc._.entities`, and their clusters in `doc.spans["coref_clusters_N"]`."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, overload

from spacy.tokens import Doc, Span, Token

from ..errors import DiscourseError
from . import store
from .layer import Extension, RowLayer
from .record import EntityRecord, Record
from .types import Entity

# The entities in the order of their first mentions, and all mentions in the order of their heads.
_ENTITIES, _REFERENCES = "entities", "references"
_CLUSTER = re.compile(r"coref_clusters_\d+")

_Row = dict[str, Any]
_Offsets = tuple[int, int]


class _Mentions(Sequence[Span]):
    """Makes each Span when it is read, so that looking up a much-mentioned entity stays quick."""

    def __init__(self, doc: Doc, rows: Sequence[_Row]) -> None:
        self._doc, self._rows = doc, rows

    @overload
    def __getitem__(self, index: int) -> Span: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Span, ...]: ...
    def __getitem__(self, index: int | slice) -> Span | tuple[Span, ...]:
        if isinstance(index, slice):
            return tuple(_Mentions(self._doc, self._rows[index]))
        return store.unpack_span(self._doc, (*self._rows[index]["span"], "", "", ""))

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, _Mentions):
            return self._doc is other._doc and (
                self._rows is other._rows or self._rows == other._rows
            )
        return isinstance(other, Sequence) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self._rows[0]["span"]))

    def __repr__(self) -> str:
        return repr(tuple(self))


def has_entities(doc: Doc) -> bool:
    """Whether anything has looked for them."""
    return store.read(doc, _ENTITIES) is not None


def get_entities(doc: Doc) -> list[Entity]:
    """In the order of their first mentions. Those that are mentioned once are among them."""
    store.check_kept(doc, _ENTITIES, "coref_clusters_1")
    return [_unpack(doc, row) for row in store.read(doc, _ENTITIES, ())]


def set_entities(
    doc: Doc,
    entities: Iterable[Entity],
    sure_names: Mapping[_Offsets, str] | None = None,
    speakers: Mapping[_Offsets, _Offsets] | None = None,
) -> None:
    """Store the entities, and replace the clusters.

    Args:
        doc: The Doc that their mentions are in.
        entities: Each has a mention, and no two share one.
        sure_names: By a pronoun's offsets, the name that may be put for it.
        speakers: By the offsets of a "we", those of a mention of whoever says it.
    """
    rows = []
    references: dict[tuple[int, int], dict[str, Any]] = {}
    for entity in entities:
        spans = {store.offsets(span): span for span in entity.mentions}
        if not spans or any(offsets in references for offsets in spans):
            raise DiscourseError(f"The entity {entity.name!r} needs mentions that no other has.")
        ordered = sorted(spans, key=_reading_order)
        mentions = [{"span": offsets} for offsets in ordered]
        rows.append(
            {"span": ordered[0], "name": entity.name, "kind": entity.kind, "mentions": mentions}
        )
        for offsets, span in spans.items():
            references[offsets] = {"span": offsets, "head": _extent(span.root), "first": ordered[0]}
    for offsets, name in (sure_names or {}).items():
        references[offsets]["name"] = name
    for offsets, speaker in (speakers or {}).items():
        references[offsets]["speaker"] = references[speaker]["first"]
    store.write(doc, _ENTITIES, sorted(rows, key=_first_mention))
    by_head = sorted(references.values(), key=lambda x: (x["head"], x["span"][1] - x["span"][0]))
    store.write(doc, _REFERENCES, by_head)
    _write_clusters(doc)


def entity_of(words: Span | Token) -> Entity | None:
    """The entity of the mention that these words are, or that they head."""
    return _look_up(words, "first")


def speaker_of(words: Span | Token) -> Entity | None:
    """Who says this "we". The group that it stands for is an entity of its own."""
    return _look_up(words, "speaker")


def sure_name(token: Token) -> str | None:
    """The name to put for a pronoun, with no possessive ending. None unless it is sure."""
    return (_reference(token) or {}).get("name")


def _look_up(words: Span | Token, key: str) -> Entity | None:
    first = (_reference(words) or {}).get(key)
    if first is None:
        return None
    rows = store.read(words.doc, _ENTITIES)
    return _unpack(words.doc, rows[bisect_left(rows, _reading_order(first), key=_first_mention)])


def _reference(words: Span | Token) -> _Row | None:
    """Of mentions with one head, as "Ann" and "Ann and Bo" are, the longest that fits the words."""
    if not has_entities(words.doc):
        return None
    if isinstance(words, Span):
        if not len(words):
            return None
        head, (start, end) = words.root, store.offsets(words)
    else:
        head, (start, end) = words, _extent(words)
    for row in _headed_within(words.doc, start, end):
        if tuple(row["span"]) == (start, end):
            return row
    rows = _headed_within(words.doc, *_extent(head))
    if not rows and head.dep_ == "flat":  # The head of "Ilse Varga" is "Ilse".
        rows = _headed_within(words.doc, *_extent(head.head))
    inside = [row for row in rows if start <= row["span"][0] and row["span"][1] <= end]
    return inside[-1] if inside else next(iter(rows), None)


def _headed_within(doc: Doc, start: int, end: int) -> Sequence[_Row]:
    rows = store.read(doc, _REFERENCES, ())
    low, high = (bisect_left(rows, char, key=lambda row: row["head"][0]) for char in (start, end))
    return rows[low:high]


def _unpack(doc: Doc, row: _Row) -> Entity:
    return Entity(row["name"], row["kind"], _Mentions(doc, row["mentions"]))


def _extent(token: Token) -> _Offsets:
    return token.idx, token.idx + len(token)


def _reading_order(offsets: Sequence[int]) -> _Offsets:
    return offsets[0], -offsets[1]


def _first_mention(row: _Row) -> _Offsets:
    return _reading_order(row["span"])


def _write_clusters(doc: Doc) -> None:
    for name in [name for name in doc.spans if _CLUSTER.fullmatch(name)]:
        del doc.spans[name]
    clusters = (row["mentions"] for row in store.read(doc, _ENTITIES) if len(row["mentions"]) > 1)
    for number, mentions in enumerate(clusters, start=1):
        doc.spans[f"coref_clusters_{number}"] = list(_Mentions(doc, mentions))


def by_id(doc: Doc) -> dict[str, Entity]:
    """The entities by the ids that a record gives them."""
    return {f"n{i}": entity for i, entity in enumerate(get_entities(doc), start=1)}


def _export(doc: Doc, record: Record) -> list[EntityRecord] | None:
    if not has_entities(doc):
        return None
    return [EntityRecord(id=key, name=x.name, kind=x.kind) for key, x in by_id(doc).items()]


class _EntityLayer(RowLayer):
    def realign(self, doc: Doc) -> None:
        if has_entities(doc):
            _write_clusters(doc)


LAYER = _EntityLayer(
    name=_ENTITIES,
    extensions=[Extension(Doc, "entities", get_entities, set_entities)],
    export=_export,
    spans=["span"],
    nested=["mentions"],
)
LAYERS = (LAYER, RowLayer(name=_REFERENCES, spans=["span", "head", "first", "speaker"]))
