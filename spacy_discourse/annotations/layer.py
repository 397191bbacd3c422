"""What a layer of annotations is, and the usual ways to store one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from . import store
from .record import Record


class Extension(NamedTuple):
    """An attribute under `._`. Getters and setters are module-level functions, so they pickle."""

    owner: type[Doc] | type[Span] | type[Token]
    name: str
    getter: Callable[[Any], Any]
    setter: Callable[[Any, Any], None] | None = None


class Part(NamedTuple):
    """One of the Docs that are being merged."""

    doc: Doc
    # How many characters come before it in the merged Doc.
    shift: int


@dataclass(frozen=True, kw_only=True)
class Layer:
    """A kind of annotation. Subclasses say how it is stored, and so how it merges and realigns.

    Attributes:
        name: Its key in the store, and the field of `Record` that holds it, if one does.
        extensions: How users read and set it.
        export: Gives the value of that field for a Doc, or None if nothing has set the layer.
            It is also passed the record, which holds the layers before this one in the table.
    """

    name: str
    extensions: Sequence[Extension] = ()
    export: Callable[[Doc, Record], Any] | None = None

    def merge(self, parts: Sequence[Part]) -> Any:
        """What the merged Doc stores; None for nothing."""
        raise NotImplementedError

    def realign(self, doc: Doc) -> None:
        """Repair it after `Doc.retokenize`. What goes by characters alone needs no repair."""

    def stored(self, parts: Sequence[Part]) -> list[tuple[Any, int]]:
        """The value and the shift of each part that has the layer."""
        values = [(store.read(doc, self.name), shift) for doc, shift in parts]
        return [(value, shift) for value, shift in values if value is not None]


@dataclass(frozen=True, kw_only=True)
class DocValue(Layer):
    """One value for the whole Doc. A merged Doc keeps it if all its parts agree."""

    # Whether a part that lacks the value agrees with any.
    is_optional: bool = False

    def merge(self, parts: Sequence[Part]) -> Any:
        if self.is_optional:
            return next((value for value, _ in reversed(self.stored(parts))), None)
        return store.read(parts[0].doc, self.name) if agree(parts, self.name) else None


@dataclass(frozen=True, kw_only=True)
class SpanLayer(Layer):
    """The group `doc.spans[name]`, and a table of its spans' attributes by their offsets.

    Attributes:
        relative_to: The `DocValue`s that some attributes are relative to.
        detached: What those attributes become if the merged parts disagree on such a value.
    """

    relative_to: Sequence[str] = ()
    detached: dict[str, Any] | None = None

    def merge(self, parts: Sequence[Part]) -> Any:
        is_attached = all(agree(parts, name) for name in self.relative_to)
        changes = {} if is_attached else self.detached or {}
        merged = {
            key: attributes | changes
            for table, shift in self.stored(parts)
            for key, attributes in shift_keys(table, shift).items()
        }
        return merged or None

    def realign(self, doc: Doc) -> None:
        if self.name not in doc.spans:
            return
        members = store.members(doc, self.name)
        spans = [store.unpack_span(doc, member) for member in members]
        table = store.read(doc, self.name, {})
        for member, span in zip(members, spans, strict=True):
            if moved := table.pop(store.offset_key(*member[:2]), None):
                key = store.offset_key(*store.offsets(span))
                table[key] = table.get(key, {}) | moved
        attrs = doc.spans[self.name].attrs
        doc.spans[self.name] = spans
        doc.spans[self.name].attrs = attrs


@dataclass(frozen=True, kw_only=True)
class RowLayer(Layer):
    """A list of mappings that refer to spans, such as links.

    Attributes:
        spans: The keys that hold a span, from `store.pack_span`.
        nested: The keys that hold a list of such rows.
    """

    spans: Sequence[str]
    nested: Sequence[str] = ()

    def merge(self, parts: Sequence[Part]) -> Any:
        stored = self.stored(parts)
        return [self._shifted(x, shift) for rows, shift in stored for x in rows] if stored else None

    def _shifted(self, row: dict[str, Any], shift: int) -> dict[str, Any]:
        shifted = dict(row)
        for key in row.keys() & self.spans:
            shifted[key] = shift_span(row[key], shift)
        for key in row.keys() & self.nested:
            shifted[key] = [self._shifted(other, shift) for other in row[key]]
        return shifted


def agree(parts: Sequence[Part], name: str) -> bool:
    first, *others = (store.read(part.doc, name) or None for part in parts)
    return all(other == first for other in others)


def shift_span(packed: Sequence[Any], shift: int) -> tuple[Any, ...]:
    start, end, *rest = packed
    return start + shift, end + shift, *rest


def shift_keys(table: dict[str, Any], shift: int) -> dict[str, Any]:
    return {
        store.offset_key(*(offset + shift for offset in store.key_offsets(key))): value
        for key, value in table.items()
    }
