"""The owner that a bridge gives a part: "the warehouse" for "the roof"."""

import re
from bisect import bisect_left

from spacy.tokens import Token

from ...annotations import store
from ...annotations.entities import entity_of
from ...lang.names import DETERMINERS, PRONOUNS

_KINDS = ("entity-meronomy", "entity-property", "entity-associative")
_LEAST_SCORE = 0.8
_LONGEST_OWNER = 4
_POSSESSIVE = re.compile(r"['’]s?(\s|$)")


def owner_of(article: Token) -> str | None:
    """For the "the" that opens a bridge's anaphor. None unless the bridge is sure."""
    doc, noun = article.doc, article.head
    rows = store.read(doc, "bridges", ())
    # The resolver stores them in reading order.
    at = bisect_left(rows, article.idx, key=lambda row: row["anaphor"][0])
    if at == len(rows) or rows[at]["anaphor"][0] != article.idx:
        return None
    is_described = any(x.dep_.startswith(("nmod", "acl")) for x in noun.children)
    if rows[at]["kind"] not in _KINDS or rows[at]["score"] < _LEAST_SCORE or is_described:
        return None
    whole = store.unpack_span(doc, rows[at]["antecedent"])
    entity = entity_of(whole)
    first, *rest = (name := entity.name if entity else whole.text).split()
    if noun.pos_ != "NOUN" or len(rest) >= _LONGEST_OWNER or _POSSESSIVE.search(name):
        return None
    if first.lower() in DETERMINERS or first.lower() in PRONOUNS:
        return " ".join(["the", *rest]) if rest else None
    return name if first[0].isupper() and whole.root.pos_ == "PROPN" else None
