"""An event with its subject and object, read off a Universal Dependencies tree."""

from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..annotations import attributes, store
from ..annotations.sections import StoredSection, is_quote_mark, sent_by, span_at
from ..lang.dependencies import AUXILIARIES, OBJECTS, SUBJECTS
from ..lang.words import NEGATIONS, RELATIVE_PRONOUNS
from .domains import domains
from .terse_lines import terse_clause

_VERB_PARTS = (*AUXILIARIES, "compound:prt", "prt", "iobj", "dative", "neg")
_NEGATIONS = NEGATIONS | {"longer"}
# What would turn a phrase into a sentence of its own.
_DIGRESSIONS = ("acl", "advcl", "relcl", "appos", "parataxis", "ccomp", "dep", "list", "discourse")
_MAX_PHRASE = 14
_MAX_CLIMB = 8


class Clause(NamedTuple):
    text: str
    subject: Span | None = None
    object: Span | None = None


def clause_of(event: Span, times: Set[int], statuses: Mapping[int, str]) -> Clause:
    """`times` holds the tokens of time expressions, and `statuses` the heads of all events."""
    if clause := fixed_wording(event, times, statuses):
        return clause
    clause = _clause_in_tree(event, times, statuses)
    has_subject, is_bare = clause.subject is not None, clause.text == event.text
    line = terse_clause(event, statuses, has_subject=has_subject, is_bare=is_bare)
    return clause._replace(text=_join(line)) if line else clause


def fixed_wording(event: Span, times: Set[int], statuses: Mapping[int, str]) -> Clause | None:
    """For an event that is not read off a tree: a message's sending, or a domain's own phrase."""
    if message := sent_by(event):
        return _sending(event.doc, message)
    if not event.root.dep_:
        return Clause(_join([*event]))
    for domain in domains():
        if phrase := domain.phrase(event, times, statuses):
            return Clause(_join(phrase))
    return None


def _sending(doc: Doc, message: StoredSection) -> Clause:
    author, recipients = (x and span_at(doc, x) for x in (message.author_at, message.recipients_at))
    whom = f" to {message.recipients}" if message.recipients else ""
    return Clause(f"{message.author} wrote{whom}", author, recipients)


def _clause_in_tree(event: Span, times: Set[int], statuses: Mapping[int, str]) -> Clause:
    head, found = event.root, attributes.stored(event, store.EVENTS)
    if head.dep_ == "cop":
        head = head.head
    # The event tagger sees more context than the parser, and is the better judge of a verb.
    is_finite = found.get("tense") in ("PAST", "PRESENT", "FUTURE")
    is_verb = head.pos_ in ("VERB", "AUX") or (is_finite and not _child(head, ("cop", "det")))
    is_predicate = is_verb or _child(head, ("cop",)) is not None
    if head.dep_ in ("amod", "compound") and not (is_finite or _child(head, SUBJECTS)):
        head, is_predicate = head.head, False
    if not is_predicate:
        return Clause(_join(sorted({*event, *_phrase(head, times)})))
    doer, done = _subject(head) or (_noun_before(head) if is_finite else None), _object(head)
    if done is not None and done.i in times and not _child(done, ("det", "nummod")):
        done = None
    subject, object_ = (_phrase(token, times) if token else None for token in (doer, done))
    opening = [token for token in subject or () if token not in event]
    chain = [head]
    while chain[0].dep_ == "xcomp" and len(chain) < 3:
        chain.insert(0, chain[0].head)
    # In "refused to sign", the row of "refused" says it all.
    if len(chain) > 1 and statuses.get(head.head.i, statuses.get(head.i)) != statuses.get(head.i):
        words = {*event, *_verb_group(head, True), *(object_ or ())}
        return Clause(_join(sorted(words)), subject, object_)
    words = {*event, *(word for verb in chain for word in _verb_group(verb, verb != chain[0]))}
    words |= {word for verb in chain[:-1] if (x := _object(verb)) for word in _phrase(x, times)}
    if head.dep_ == "conj" and not _child(head, SUBJECTS) and head.tag_ in ("VB", "VBN", "VBG"):
        words |= {child for child in head.head.lefts if child.dep_.startswith("aux")}
    if not is_verb:
        words |= {*_phrase(head, times), *(x for x in head.lefts if x.dep_ == "case")}
    words |= {*(object_ or ())}
    # In "began to paint", the row of "paint" says it all.
    sequel = _child(head, ("xcomp",))
    if sequel is None or statuses.get(sequel.i) != statuses.get(head.i):
        words |= {*_complement(head, times, has_object=len(object_ or ()) > 1)}
    rest = sorted(
        words - {*opening},
        key=lambda token: (token.i < head.i and token in (object_ or ()), token.i),
    )
    return Clause(_join(opening + rest), subject, object_)


def _child(head: Token, labels: tuple[str, ...]) -> Token | None:
    return next((child for child in head.children if child.dep_ in labels), None)


def _subject(verb: Token) -> Token | None:
    """Its own, or the one that it shares with the clause that it hangs from."""
    for _ in range(_MAX_CLIMB):
        own = _child(verb, SUBJECTS)
        is_relative = "relcl" in verb.dep_ and (own is None or own.lower_ in RELATIVE_PRONOUNS)
        if is_relative or (own is None and verb.dep_ == "acl" and verb.tag_ in ("VBN", "VBG")):
            return verb.head
        is_conjoined_noun = verb.dep_ in ("obj", "obl", "nmod") and verb.pos_ != "VERB"
        if own is not None or not (verb.dep_ in ("conj", "xcomp", "advcl") or is_conjoined_noun):
            return own
        verb = verb.head
    return None


def _noun_before(verb: Token) -> Token | None:
    """For a verb that the parser left without a subject."""
    words = [
        token for token in verb.doc[max(verb.i - 2, verb.sent.start) : verb.i] if token.is_alpha
    ]
    return words[-1] if words and words[-1].pos_ in ("NOUN", "PROPN", "PRON") else None


def _object(verb: Token) -> Token | None:
    own = _child(verb, OBJECTS)
    return (
        verb.head
        if own is not None and own.lower_ in RELATIVE_PRONOUNS and "relcl" in verb.dep_
        else own
    )


def _verb_group(verb: Token, is_infinitive: bool) -> Iterator[Token]:
    yield verb
    for child in verb.children:
        is_marker = is_infinitive and child.dep_ == "mark"
        if child.dep_ in _VERB_PARTS or child.lower_ in _NEGATIONS or is_marker:
            yield from child.subtree if child.dep_ == "iobj" else [child]


def _complement(verb: Token, times: Set[int], *, has_object: bool) -> Iterator[Token]:
    """What a verb needs besides an object: "moved to Paris", "wants to travel"."""
    for child in verb.rights:
        if child.dep_ == "xcomp" and child.i not in times:
            yield from _verb_group(child, True)
            if done := _child(child, OBJECTS):
                yield from _phrase(done, times)
            return
        marker = _child(child, ("case",))
        is_goal = marker is not None and marker.lower_ == "to"
        if (has_object and not is_goal) or child.i in times:
            continue
        if child.dep_ == "advmod" and child.i <= verb.i + 2:
            yield child
        if not child.dep_.startswith("obl"):
            continue
        if marker is not None and marker.lower_ not in ("before", "after", "during", "until"):
            phrase = _phrase(child, times)
            yield from verb.doc[min(marker.i, phrase.start) : phrase.end]
            return


def _phrase(head: Token, times: Set[int]) -> Span:
    """The words around a head, as far as they run without a digression."""
    doc = head.doc
    own_skips = (*SUBJECTS, *_VERB_PARTS, "case", "mark", "cc", "advmod", "obl")
    kept = {head.i}
    frontier = [head]
    while frontier and len(kept) < _MAX_PHRASE:
        parent = frontier.pop(0)
        for child in parent.children:
            is_date = child.i in times and child.i > parent.i and parent.i not in times
            is_clause = child.dep_.startswith(_DIGRESSIONS) or (
                child.dep_ == "conj" and child.pos_ in ("VERB", "AUX")
            )
            is_own = parent == head and child.dep_.startswith(own_skips)
            if not (is_date or is_clause or is_own):
                kept.add(child.i)
                frontier.append(child)
    start, end = head.i, head.i + 1
    while start > 0 and (start - 1 in kept or _is_gap(doc[start - 1])):
        start -= 1
    while end < len(doc) and (end in kept or _is_gap(doc[end])):
        end += 1
    while start < head.i and (doc[start].is_punct or _is_gap(doc[start])):
        start += 1
    while end > head.i + 1 and (
        doc[end - 1].is_punct or _is_gap(doc[end - 1]) or doc[end - 1].dep_ == "cc"
    ):
        end -= 1
    return doc[start:end]


def _is_gap(token: Token) -> bool:
    return token.is_space or is_quote_mark(token)


def _join(tokens: list[Token]) -> str:
    """Neighbours keep their spacing."""
    text, tokens = "", [token for token in tokens if not is_quote_mark(token)]
    for before, token in zip([None, *tokens], tokens, strict=False):
        is_glued = before is not None and before.i + 1 == token.i and not before.whitespace_
        text += token.text if is_glued else f" {token.text}"
    return " ".join(text.split())
