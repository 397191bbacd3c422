"""Whether the names that a summary puts for pronouns are right."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotations.entities import sure_name
from ..annotations.gold import covering_span
from ..annotations.record import Record
from ..lang.names import DETERMINERS, PRONOUNS


class Judged(NamedTuple):
    """One pronoun. `is_right` is None if it was left as it is."""

    pronoun: Span
    # Whether the gold gives its entity any mention that is a noun phrase.
    has_name: bool
    is_right: bool | None


def judge_pronouns(doc: Doc, gold: Record, persons: Collection[str]) -> Iterator[Judged]:
    """Each personal or possessive pronoun of these forms, reflexives aside.

    A name is right if its words stand in a gold mention of the pronoun's entity, and take in that
    mention's head or the name joined to it. A name for a pronoun that refers to nothing is wrong.
    Where the gold labels only some mentions, only those pronouns are judged.
    """
    entity_at, phrases = {}, defaultdict(list)
    for mention in gold.mentions or ():
        entity_at[mention.offsets] = mention.entity_key
        span = covering_span(doc, mention)
        if (
            span
            and span.root.lower_ not in PRONOUNS
            and span.root.tag_.startswith(("NN", "CD", "JJ"))
        ):
            phrases[mention.entity_key].append(span)
    for token in doc:
        if PRONOUNS.get(token.lower_) in persons and not token.lower_.endswith(("self", "selves")):
            entity = entity_at.get((token.idx, token.idx + len(token)))
            if entity is not None or gold.has_whole("mentions"):
                name, right = sure_name(token), phrases.get(entity or "", ())
                is_right = None if name is None else any(_names(name, span) for span in right)
                yield Judged(doc[token.i : token.i + 1], bool(right), is_right)


def _names(name: str, mention: Span) -> bool:
    """So "Moore" does not name "Moore's office", nor "Ann" name "Ann and Bo"."""
    head = mention.root
    inside = [child for child in head.rights if child.i < mention.end]
    heads = [head, *(child for child in inside if child.dep_ in ("flat", "appos"))]
    conjuncts = [child for child in inside if child.dep_ == "conj"]
    words = _words(name)
    return (
        words in _words(mention.text)
        and any(_words(x.text) in words for x in heads)
        and all(_words(x.text) in words for x in conjuncts)
    )


def _words(text: str) -> str:
    words = (word for word in re.findall(r"\w+", text.casefold()) if word not in DETERMINERS)
    return f" {' '.join(words)} "
