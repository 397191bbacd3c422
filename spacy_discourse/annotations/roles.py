"""Who did what: each event's PropBank arguments, and the five roles that rows show."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from ..lang.verbs import GIVING, MOVING, TELLING
from ..lang.words import RELATIVE_PRONOUNS
from . import store
from .arguments import argument_span, is_clause, preposition_of
from .layer import Layer, Part, shift_keys
from .record import ArgumentRecord, PredicateRecord, Record

FIELD = "roles"
ROLES = ("agent", "patient", "recipient", "place", "content")

# PropBank numbers a verb's third and later arguments as its own meaning requires.
_OBLIQUE = ("ARG2", "ARG3", "ARG4", "ARGM-GOL", "ARGM-DIR")
_PLACING = ("in", "at", "inside", "near", "onto", "aboard")


class Argument(NamedTuple):
    label: str
    head: Token


def set_arguments(doc: Doc, arguments: Mapping[Span, Iterable[Argument]]) -> None:
    """Replace those of every event. They count from its start, so only the keys ever shift."""
    table = {
        store.offset_key(*store.offsets(event)): [
            (label, head.idx - event.start_char, len(head)) for label, head in own
        ]
        for event, own in arguments.items()
    }
    store.write(doc, FIELD, table)


def get_arguments(event: Span) -> list[Argument]:
    """In reading order. Empty if no labeller has run."""
    stored = store.read(event.doc, FIELD, {}).get(store.offset_key(*store.offsets(event)), ())
    starts = [(label, event.start_char + shift, length) for label, shift, length in stored]
    return [Argument(label, _covering(event.doc, x, x + length)[0]) for label, x, length in starts]


def get_roles(event: Span) -> dict[str, Span]:
    """The event's agent, patient, recipient, place and content, as far as the text gives them."""
    arguments = get_arguments(event)
    if not arguments:
        return {}
    predicate = event.root
    heads: dict[str, Token] = {}
    for argument in sorted(arguments):
        if role := _role(argument, predicate):
            heads.setdefault(role, _antecedent(argument.head))
    return {role: argument_span(heads[role], predicate) for role in ROLES if role in heads}


def _role(argument: Argument, predicate: Token) -> str | None:
    label, head = argument
    verb, preposition = predicate.lemma_.lower(), preposition_of(head)
    if label == "ARG0":
        return "agent"
    # A relative clause may hang on a noun that heads a clause: "he is the man who left".
    is_above = head.is_ancestor(predicate) and head.pos_ != "VERB"
    if label in ("ARG1", "ARG2") and is_clause(head) and not is_above:
        return "content"
    is_bare = not preposition and head.dep_ != "xcomp" and head.pos_ in ("NOUN", "PROPN", "PRON")
    if head.dep_ == "iobj" and head.head == predicate:
        return "recipient"
    if label in ("ARG1", "ARGM-PRR"):
        return "patient"
    if label == "ARGM-LOC":
        return "place"
    if label not in _OBLIQUE:
        return None
    if (verb in GIVING or verb in TELLING) and (preposition == "to" or is_bare):
        return "recipient"
    is_goal = verb in MOVING and (preposition in ("to", "into") or is_bare)
    return "place" if is_goal or (preposition in _PLACING and head.pos_ == "PROPN") else None


def _antecedent(head: Token) -> Token:
    is_relative = head.lower_ in RELATIVE_PRONOUNS and head.head.dep_ == "acl:relcl"
    return head.head.head if is_relative else head


def _covering(doc: Doc, start: int, end: int) -> Span:
    return store.unpack_span(doc, (start, end, "", "", ""))


def _export(doc: Doc, record: Record) -> list[PredicateRecord] | None:
    if (table := store.read(doc, FIELD)) is None:
        return None
    return [
        PredicateRecord(
            start=start,
            end=end,
            arguments=[
                ArgumentRecord(start=start + shift, end=start + shift + length, label=label)
                for label, shift, length in own
            ],
        )
        for (start, end), own in zip(map(store.key_offsets, table), table.values(), strict=True)
    ]


class _RoleLayer(Layer):
    def merge(self, parts: Sequence[Part]) -> Any:
        tables = [shift_keys(table, shift) for table, shift in self.stored(parts)]
        return {key: own for table in tables for key, own in table.items()} if tables else None

    def realign(self, doc: Doc) -> None:
        if (table := store.read(doc, FIELD)) is None:
            return
        moved = {}
        for key, own in table.items():
            start, end = store.key_offsets(key)
            event = _covering(doc, start, end)
            moved[store.offset_key(*store.offsets(event))] = [
                (label, shift + start - event.start_char, length) for label, shift, length in own
            ]
        store.write(doc, FIELD, moved)


LAYER = _RoleLayer(name=FIELD, export=_export)
