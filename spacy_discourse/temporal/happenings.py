"""What an event mention tells of: whether it happened, and whether it was mentioned before."""

from collections.abc import Callable, Iterator, Mapping

from spacy.tokens import Span

from ..annotations import attributes, store
from .clauses import Clause
from .rows import ACTUAL

_PLANNING = (
    "plan",
    "intend",
    "schedul",
    "agree",
    "promis",
    "decid",
    "arrang",
    "going",
    "set",
    "due",
)
_PRONOUNS = {"he", "she", "it", "they", "him", "her", "them", "this", "that"}
_STEM = 5
_RECENT_GROUPS = 20


def status_of(event: Span) -> str:
    found = attributes.stored(event, store.EVENTS)
    tense, head = found.get("tense"), event.root
    if found.get("negated"):
        return "negated"
    if tense == "FUTURE":
        return "planned"
    if found.get("actual", True):
        return "planned" if found.get("doc_time") == "AFTER" and tense != "PAST" else ACTUAL
    is_planned = head.dep_ == "xcomp" and head.head.lower_.startswith(_PLANNING)
    return "planned" if is_planned else "hypothetical"


def group_mentions(
    events: Mapping[int, Span],
    clauses: Mapping[int, Clause],
    relation: Callable[[int, int], str | None],
    share_a_day: Callable[[int, int], bool],
) -> Iterator[list[int]]:
    """Two mentions are one event if they use one word, and their times and roles agree.

    A missed repeat costs a row, and a wrong one hides an event, so the test is strict.
    """

    def is_repeat(a: int, b: int) -> bool:
        roles = [(_role(x), _role(y)) for x, y in zip(clauses[a][1:], clauses[b][1:], strict=True)]
        is_noun = "NOUN" in (events[a].root.pos_, events[b].root.pos_)
        if status_of(events[a]) != status_of(events[b]) or events[b].label_ == "REPORTING":
            return False
        if any(word.lower_ in ("again", "another", "second") for word in events[b].root.children):
            return False
        if is_noun:
            both = events[a].root.pos_ == events[b].root.pos_
            agree = clauses[a].text.lower().split()[1:] == clauses[b].text.lower().split()[1:]
            is_definite = any(word.lower_ in ("the", "this") for word in events[b].root.lefts)
            return is_definite and (agree or not both) and relation(a, b) == "SIMULTANEOUS"
        if any(x != y or x in _PRONOUNS for x, y in roles) or not roles[0][0]:
            return False
        if clauses[a].text.lower().split()[-1] != clauses[b].text.lower().split()[-1]:
            return False
        order = relation(a, b)
        return order == "SIMULTANEOUS" or (order is None and share_a_day(a, b))

    by_stem: dict[str, list[list[int]]] = {}
    for node, span in events.items():
        groups = by_stem.setdefault((span.root.lemma_ or span.text).lower()[:_STEM], [])
        for group in groups[-_RECENT_GROUPS:]:
            if is_repeat(group[0], node) and relation(group[-1], node) in (None, "SIMULTANEOUS"):
                group.append(node)
                break
        else:
            groups.append([node])
    return (group for groups in by_stem.values() for group in groups)


def _role(span: Span | None) -> str:
    words = [token.lower_ for token in span or () if not token.is_space]
    return " ".join(word for word in words if word not in ("a", "an", "the"))
