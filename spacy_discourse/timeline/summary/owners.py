"""The owner that a bridge gives a part: "the warehouse" for "the roof"."""

import re
from bisect import bisect_left
from math import inf

from spacy.tokens import Token

from ...annotations import store
from ...annotations.entities import entity_of
from ...lang.names import DETERMINERS, PRONOUNS

# The least score of each kind of bridge that gives an owner.
_SURE = {"entity-meronomy": 0.85, "entity-property": 0.85, "entity-associative": 0.9}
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
    if rows[at]["score"] < _SURE.get(rows[at]["kind"], inf) or is_described:
        return None
    whole = store.unpack_span(doc, rows[at]["antecedent"])
    entity = entity_of(whole)
    first, *rest = (name := entity.name if entity else whole.text).split()
    if noun.pos_ != "NOUN" or len(rest) >= _LONGEST_OWNER or _POSSESSIVE.search(name):
        return None
    if whole.root.pos_ == "NOUN" and whole.root.lower_ in map(str.lower, [first, *rest][:-1]):
        return None  # An ending cannot follow "the hearing last Thursday".
    if first.lower() in DETERMINERS or first.lower() in PRONOUNS:
        return " ".join(["the", *rest]) if rest else None
    return name if first[0].isupper() and whole.root.pos_ == "PROPN" else None
