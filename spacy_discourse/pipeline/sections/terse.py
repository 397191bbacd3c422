"""What a line of a log reports. It may lack a subject, an auxiliary or even a verb."""

from spacy.tokens import Span, Token

from ...annotations import attributes, store
from ...lang.dependencies import AUXILIARIES, SUBJECTS
from ...lang.words import MODALS
from ..neighbours import words_before
from ..syntax import connective, path_to_root

# How a clause hangs from another that it is no part of.
_BESIDE = ("conj", "parataxis", "list", "appos", "dep", "ROOT")
# Where the auxiliary is left out, the parser takes "Release reverted" for a noun phrase.
_REDUCED = ("acl", "amod", "compound", "advcl", "xcomp", "ccomp", "flat")
_PAST = ("VBD", "VBN")
_SUPPOSING = ("to", "if", "unless", "whether")
_TERSE = 12


def is_reported(event: Span) -> bool:
    """Whether its sentence tells of it as news, and not as a cause, a plan or a thing referred to."""
    head = event.root.head if event.root.dep_ == "cop" else event.root
    tense = attributes.stored(event, store.EVENTS).get("tense")
    if tense == "FUTURE" or _is_elsewhen(head):
        return False
    for token in path_to_root(head):
        if token.dep_ not in _BESIDE and not _is_reduced(token):
            return False
        if token != head and token.dep_ != "ROOT" and connective(token) in _SUPPOSING:
            return False
    return not (head.dep_ == "conj" and head.tag_ in ("VB", "VBN") and _is_elsewhen(head.head))


def predicate_of(sentence: Span, *, or_noun: bool) -> Token | None:
    """The word that says what happened, in a sentence in which the tagger found no event."""
    words = [x for x in sentence if x.is_alpha]
    if not words or sentence.text.rstrip().endswith("?"):
        return None
    root = sentence.root
    past = (x for x in (root, *words[:_TERSE]) if _is_past(x) and x.pos_ != "AUX")
    found = next((x for x in past if x == root or _is_reduced(x)), None)
    if found is None and or_noun:
        found = root if root.is_alpha else next((x for x in words if not x.is_stop), None)
    return found if found and not _is_elsewhen(found) else None


def is_clipped(event: Span) -> bool:
    """As "Drained the node" and "Root cause identified" are."""
    head = event.root
    has_helper = any(child.dep_ in AUXILIARIES for child in head.children)
    has_subject = any(child.dep_ in SUBJECTS for child in head.children)
    return _is_past(head) and not has_helper and (not has_subject or head.tag_ == "VBN")


def _is_past(token: Token) -> bool:
    return token.tag_ in _PAST or (token.lower_.endswith("ed") and token.lower_[-3:] != "eed")


def _is_reduced(token: Token) -> bool:
    """A participle that follows its noun, in a clause that has no other verb."""
    if token.dep_ not in _REDUCED or not _is_past(token) or connective(token):
        return False
    head = token.head
    has_verb = head.pos_ in ("VERB", "AUX") or any(x.dep_ == "cop" for x in head.children)
    before = words_before(token.doc[token.i : token.i + 1], 1)
    opens = token.is_sent_start or any(x.text in (",", ";", "-") for x in before)
    return (not has_verb and head.i < token.i) or (opens and token.dep_ != "acl")


def _is_elsewhen(verb: Token) -> bool:
    helpers = {child.lower_ for child in verb.children if child.dep_ in AUXILIARIES}
    return bool(helpers & {*MODALS, "had", "'d"}) or connective(verb) in _SUPPOSING
