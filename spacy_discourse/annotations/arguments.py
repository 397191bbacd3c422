"""The words of an argument, from its head word and the tree."""

from spacy.tokens import Span, Token

from ..lang.dependencies import AUXILIARIES, SUBJECTS

# A clause's parts, which hang on the noun or the adjective in "she was mayor in 1990".
_CLAUSE_PARTS = (*SUBJECTS, *AUXILIARIES, "csubj", "mark", "advcl", "obl", "advmod")
_ASIDES = ("acl", "advcl", "appos", "relcl")
_LEAD_INS = ("case", "mark", "cc", "punct")


def is_clause(head: Token) -> bool:
    is_predicate = any(x.dep_ in ("cop", "nsubj", "csubj") for x in head.children)
    return is_predicate or (head.pos_ in ("VERB", "AUX") and head.dep_ != "amod")


def preposition_of(head: Token) -> str:
    return next((x.lower_ for x in head.lefts if x.dep_ == "case"), "")


def argument_span(head: Token, predicate: Token) -> Span:
    """The phrase around the head, without its preposition, its asides and the predicate."""
    doc, start, end = head.doc, head.left_edge.i, head.right_edge.i + 1
    way_down = {predicate.i, *(token.i for token in predicate.ancestors)}
    is_phrase = not is_clause(head) or (head.i in way_down and head.pos_ != "VERB")
    for child in head.children:
        is_foreign = child.i in way_down or child.dep_ == "parataxis"
        if is_foreign or (is_phrase and _is_outside_phrase(child)):
            if child.i < head.i:
                start = max(start, min(child.right_edge.i + 1, head.i))
            else:
                end = min(end, max(child.left_edge.i, head.i + 1))
    while start < head.i and (doc[start].is_space or _leads_in(doc[start], head)):
        start += 1
    while end > head.i + 1 and _trails(doc[end - 1], doc[start:end]):
        end -= 1
    return doc[start:end]


def _is_outside_phrase(child: Token) -> bool:
    head, first = child.head, child.left_edge
    is_part = child.dep_.startswith(_CLAUSE_PARTS) or (child.dep_ == "conj" and is_clause(child))
    if is_part and any(x.dep_ == "cop" for x in head.children):
        return True
    is_set_off = first.is_punct or child.doc[max(first.i - 1, 0)].text == ","
    is_name = child.dep_ == "appos" and child.pos_ == "PROPN" and head.pos_ != "PROPN"
    return child.dep_.startswith(_ASIDES) and is_set_off and not is_name


def _leads_in(token: Token, head: Token) -> bool:
    marker = token.head if token.dep_ == "fixed" else token
    is_infinitive = token.lower_ == "to" and token.dep_ == "mark"
    return marker.head == head and marker.dep_ in _LEAD_INS and not is_infinitive


def _trails(token: Token, span: Span) -> bool:
    if token.text == ")":
        return all(other.text != "(" for other in span)
    return token.is_space or token.dep_ == "punct" or token.tag_ == "POS"
