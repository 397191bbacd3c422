"""Whether a time expression lies behind or ahead, by the tense of the event that governs it."""

from collections.abc import Mapping

from spacy.tokens import Span, Token

from ..temporal.timex.resolve import FUTURE, PAST, UNKNOWN
from .syntax import connective, path_to_root

_AHEAD = {"will", "shall", "'ll", "’ll", "wo", "would", "can", "should", "must", "may", "might"}
_DONE = {"has", "have", "had", "'ve", "’ve", "was", "were", "did"}
# "Was postponed until Monday" looks ahead, whatever its tense.
_SCHEDULING = (
    *("postpon", "schedul", "reschedul", "adjourn", "delay", "defer", "slate", "plan"),
    *("set", "push", "put", "extend", "book", "arrang", "remand", "moved"),
)
_INTENDING = (
    "schedul",
    "slate",
    "plan",
    "set",
    "expect",
    "due",
    "hop",
    "intend",
    "going",
    "promis",
)
_TOWARDS = ("until", "till", "to", "for")
_AT = ("in", "on", "between", "from", "during", "at")
_TENSES = {"PAST": PAST, "FUTURE": FUTURE}


def direction_of(span: Span, tenses: Mapping[int, str | None]) -> int:
    """`tenses` holds the tense of each token that is in an event."""
    before = _word_before(span)
    if before in ("since", "ended", "due", "payable"):
        return PAST if before in ("since", "ended") else FUTURE
    if not span.doc.has_annotation("DEP"):
        return _by_nearest(span, tenses)
    preposition = before if before in _TOWARDS else connective(span.root)
    has_infinitive = False
    for token in path_to_root(span.root):
        if span.start <= token.i < span.end and token.head != token:
            continue
        is_intended = has_infinitive and token.lower_.startswith(_INTENDING)
        if is_intended or token.lower_ == "due":
            # "Had been due to end on Friday" tells of a plan that is over.
            return PAST if any(child.lower_ == "had" for child in token.children) else FUTURE
        if preposition in _TOWARDS and token.lower_.startswith(_SCHEDULING):
            return FUTURE
        if token.tag_ == "VB" and connective(token) == "to":
            has_infinitive = True
        elif (found := _of_clause(token, tenses.get(token.i))) is not None:
            return FUTURE if has_infinitive and found == UNKNOWN else found
    return _by_nearest(span, tenses)


def is_deadline(span: Span) -> bool:
    """Whether a length of time names a date, as in "will open in two weeks"."""
    is_counted = span[0].like_num or span[0].lower_ in ("a", "an", "about")
    return _word_before(span) == "in" and is_counted and direction_of(span, {}) == FUTURE


def dates_a_verb(span: Span) -> bool:
    """As against a noun or an infinitive, whose time the sentence's tense only hints at."""
    if not span.doc.has_annotation("DEP") or _word_before(span) == "since":
        return True
    if span.root.tag_ == "JJ" or _word_before(span) in ("by", "effective", "through"):
        return False
    head = span.root.head
    # The parser often hangs "in June" from the noun before it.
    is_adverbial = connective(span.root) in _AT or span.root.dep_ == "conj"
    while head.head != head and head.pos_ != "VERB" and (is_adverbial or head.like_num):
        head = head.head
    return head.tag_.startswith("VB") and connective(head) != "to"


def _word_before(span: Span) -> str:
    words = [token for token in span.doc[max(span.start - 2, 0) : span.start] if not token.is_space]
    return words[-1].lower_ if words else ""


def _of_clause(head: Token, tense: str | None) -> int | None:
    """None for a word that has no tense of its own."""
    helpers = [x for x in head.children if x.dep_ in ("aux", "aux:pass", "auxpass", "cop")]
    words = {helper.lower_ for helper in helpers}
    if words & _AHEAD and not (words & _DONE and "will" not in words):
        return FUTURE
    if connective(head) == "to":
        return None
    if words & _DONE or head.tag_ == "VBD":
        return PAST
    if tense in _TENSES:
        return _TENSES[tense]
    if head.tag_ == "VBN" and not helpers and head.dep_ != "amod":
        return None if head.dep_ == "conj" else PAST
    if helpers or head.tag_ in ("VBZ", "VBP"):
        return UNKNOWN
    return FUTURE if head.tag_ == "VB" and head.dep_ == "ROOT" else None


def _by_nearest(span: Span, tenses: Mapping[int, str | None]) -> int:
    has_sentences = span.doc.has_annotation("SENT_START")
    around = span.sent if has_sentences else span.doc[max(span.start - 15, 0) : span.end + 15]
    for token in sorted(around, key=lambda token: abs(token.i - span.start)):
        tense = tenses.get(token.i)
        if token.lower_ in ("will", "shall"):
            return FUTURE
        if tense in _TENSES or token.tag_ == "VBD":
            return _TENSES.get(tense or "", PAST)
    return UNKNOWN
