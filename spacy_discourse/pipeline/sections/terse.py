"""What a line of a log reports. It may lack a subject, an auxiliary or even a verb.

The parser is often wrong about such lines, so these tests go by function words where they can.
"""

from spacy.tokens import Span, Token

from ...annotations import attributes, store
from ...lang.dependencies import AUXILIARIES, SUBJECTS
from ...lang.words import MODALS
from ..neighbours import words_before
from ..syntax import connective, path_to_root

_PAST = ("VBD", "VBN")
_SUPPOSING = ("to", "if", "unless", "whether")
_MEANWHILE = ("", "when", "while", "as", "so", "then", "but", "and")
_CLAUSE_ENDS = (",", ";", ":", "-", "–", "—", "and", "but", "then")
_UNREAL = ("if", "unless", "once", "when", "until", "no", "not", "never")
_TERSE = 12


def is_reported(event: Span) -> bool:
    """Whether its sentence tells of it as news, and not as a cause, a plan or a thing named."""
    head = event.root.head if event.root.dep_ == "cop" else event.root
    found = attributes.stored(event, store.EVENTS)
    if found.get("tense") == "FUTURE" or _is_elsewhen(head) or _is_named(head, found.get("tense")):
        return False
    if head.dep_ == "conj" and head.tag_ in ("VB", "VBN") and _is_elsewhen(head.head):
        return False
    return not any(map(_is_subordinate, path_to_root(head)))


def predicate_of(sentence: Span, *, or_noun: bool) -> Token | None:
    """The word that says what happened, in a sentence in which the tagger found no event."""
    words = [x for x in sentence if x.is_alpha]
    if not words or sentence.text.rstrip().endswith("?"):
        return None
    root = sentence.root
    past = (x for x in (root, *words[:_TERSE]) if _is_past(x) and x.pos_ != "AUX")
    found = next((x for x in past if x.dep_ != "amod" or _opens_clause(x)), None)
    if found is None and or_noun:
        found = root if root.is_alpha else next((x for x in words if not x.is_stop), None)
    return found if found and not _is_elsewhen(found) else None


def is_clipped(event: Span) -> bool:
    """As "Drained the node" and "Root cause identified" are."""
    head = event.root
    has_helper = any(child.dep_ in AUXILIARIES for child in head.children)
    has_subject = any(child.dep_ in SUBJECTS for child in head.children)
    return _is_past(head) and not has_helper and (not has_subject or head.tag_ == "VBN")


def is_telegraphic(event: Span) -> bool:
    """Whether it is the participle of a short sentence that has no other verb."""
    word, doc = event.root, event.doc
    if not _is_past(word) or (word.dep_ == "amod" and not _opens_clause(word)):
        return False
    near = doc[max(word.i - _TERSE, 0) : word.i + _TERSE]
    starts = [token.i for token in near if token.is_sent_start]
    start = max((i for i in starts if i <= word.i), default=None)
    end = min((i for i in starts if i > word.i), default=len(doc))
    if start is None or end - start > _TERSE:
        return False
    others = [token for token in doc[start:end] if token != word]
    return not any(x.pos_ in ("VERB", "AUX") or x.lower_ in (*_UNREAL, "?") for x in others)


def _is_past(token: Token) -> bool:
    return token.tag_ in _PAST or (token.lower_.endswith("ed") and token.lower_[-3:] != "eed")


def _opens_clause(token: Token) -> bool:
    before = words_before(token.doc[token.i : token.i + 1], 1)
    return bool(token.is_sent_start) or all(x.lower_ in (*_CLAUSE_ENDS, "*", "•") for x in before)


def _is_named(word: Token, tense: str | None) -> bool:
    """As "the deploy" and "the failed disk" are, which may be of any time."""
    if tense in ("PAST", "PRESENT") and word.dep_ != "amod" or _opens_clause(word):
        return False
    if word.pos_ == "VERB" and word.dep_ != "amod":
        return False
    noun = word.head if word.dep_ in ("amod", "compound") else word
    is_definite = any(x.lower_ == "the" or x.dep_ == "nmod:poss" for x in noun.lefts)
    return is_definite or noun.dep_.startswith(("obj", "obl", "nmod"))


def _is_subordinate(token: Token) -> bool:
    if token.dep_ == "advcl":
        return connective(token) not in _MEANWHILE
    if token.dep_ == "ccomp":
        between = token.doc[token.head.i + 1 : min(token.i, token.head.i + _TERSE)]
        return token.head.i < token.i and not any(x.text in _CLAUSE_ENDS for x in between)
    if token.dep_ == "acl":
        return any(x.lower_ in ("the", "a", "an") for x in token.head.lefts)
    return "relcl" in token.dep_


def _is_elsewhen(verb: Token) -> bool:
    helpers = {child.lower_ for child in verb.children if child.dep_ in AUXILIARIES}
    is_supposed = verb.pos_ in ("VERB", "AUX", "ADJ") and connective(verb) in _SUPPOSING
    return is_supposed or bool(helpers & {*MODALS, "had", "'d"})
