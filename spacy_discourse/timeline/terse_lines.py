"""The words of a row that comes from a terse line, such as "Root cause identified"."""

from collections.abc import Container

from spacy.tokens import Span, Token

from ..annotations.sections import HEADING, LINE, section_of

_EDGES = {*"-*•–—|.,:!#", "**", "##", "and", "but", "then"}
# Where to cut a line that tells of several events, the widest cut first.
_CUTS = ({";", "|"}, {";", "|", ",", ":", "-", "–", "—", "(", ")", "and", "but", "then"})
_LONGEST = 16


def terse_clause(
    event: Span, events: Container[int], *, has_subject: bool, is_bare: bool
) -> list[Token]:
    """The parser makes little of a log's grammar, so a short clause there is kept whole.

    `events` holds the heads of all events. `is_bare` if the tree gives only the event's word.
    Empty if the tree should be trusted.
    """
    section = section_of(event)
    if section is None or section.kind not in (HEADING, LINE):
        return []
    if has_subject and not section.is_record:
        return []
    for cuts in _CUTS:
        words = _clause(event, cuts)
        if words and not any(x.i in events and _is_rival(x, event) for x in words):
            # In "Raj read the page and left", only the tree knows who left.
            return [] if has_subject and words[0] == event[0] else words
    words = _clause(event, _CUTS[0])
    return words if is_bare and words[:1] == [event[0]] else []


def _is_rival(other: Token, event: Span) -> bool:
    """Of a clause's events, its verb or else the first gets the whole of it."""
    if other in event:
        return False
    is_verb = other.pos_ == "VERB" and other.dep_ != "amod"
    is_main = event.root.pos_ == "VERB" and event.root.dep_ not in ("ccomp", "advcl")
    return is_verb or (other.i < event.start and not is_main)


def _clause(event: Span, cuts: set[str]) -> list[Token]:
    doc, start, end = event.doc, event.start, event.end

    def is_cut(token: Token) -> bool:
        is_hyphen = token.text == "-" and not token.whitespace_
        return token.text in cuts and not is_hyphen

    while start and not doc[start].is_sent_start and not is_cut(doc[start - 1]):
        start -= 1
        if end - start > _LONGEST:
            return []
    while end < len(doc) and not doc[end].is_sent_start and not is_cut(doc[end]):
        end += 1
        if end - start > _LONGEST:
            return []
    while start < event.start and (doc[start].is_space or doc[start].text in _EDGES):
        start += 1
    while end > event.end and (doc[end - 1].is_space or doc[end - 1].text in _EDGES):
        end -= 1
    return list(doc[start:end])
