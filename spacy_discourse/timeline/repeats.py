"""Which mentions tell of one event, by rule, for Docs on which no matcher has run."""

from collections.abc import Callable, Iterator, Mapping

from spacy.tokens import Span

from ..annotations.sections import section_of, sent_by
from ..lang.words import ARTICLES, PERSONAL_PRONOUNS
from .clauses import Clause
from .status import status_of

_PRONOUNS = PERSONAL_PRONOUNS | {"that"}
_FILLERS = ARTICLES | {"this", "has", "have", "had"}
_STEM = 5
_RECENT_GROUPS = 20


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
        first, second = events[a], events[b]
        if status_of(first) != status_of(second) or _is_another(second):
            return False
        if _are_apart(first, second):
            return False
        if "NOUN" in (first.root.pos_, second.root.pos_):
            refers_back = _refers_back(first, second, clauses[a], clauses[b])
            return refers_back and relation(a, b) == "SIMULTANEOUS"
        if not _says_the_same(clauses[a], clauses[b]):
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


def _are_apart(first: Span, second: Span) -> bool:
    """Each line of a log has its own event, and each message its own sending."""
    a, b = section_of(first), section_of(second)
    is_logged = a and b and a != b and a.is_record and b.is_record
    return bool(is_logged or sent_by(first) or sent_by(second))


def _is_another(event: Span) -> bool:
    """People say things many times, and "again" says so outright."""
    words = {word.lower_ for word in event.root.children}
    return event.label_ == "REPORTING" or not words.isdisjoint(("again", "another", "second"))


def _refers_back(first: Span, second: Span, a: Clause, b: Clause) -> bool:
    """As "the blast" does to "a blast", and "the explosion" to "exploded"."""
    is_definite = any(word.lower_ in ("the", "this") for word in second.root.lefts)
    return is_definite and (first.root.pos_ != second.root.pos_ or _words(a) == _words(b))


def _says_the_same(a: Clause, b: Clause) -> bool:
    """Of the same people and things, which a pronoun leaves open."""
    return a.subject is not None and _words(a) == _words(b) and _PRONOUNS.isdisjoint(_words(a))


def _words(clause: Clause) -> list[str]:
    return [word for word in clause.text.lower().split() if word not in _FILLERS]
