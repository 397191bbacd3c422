"""How many of a corpus's words, events and mentions have a vector."""

from collections import Counter
from dataclasses import dataclass, field

from spacy.tokens import Doc, Span

from ..annotations import store
from ..annotations.heads import semantic_head

GROUPS = ("nouns", "verbs", store.EVENTS, store.MENTIONS)
_GROUP_OF_TAG = {"NOUN": "nouns", "VERB": "verbs"}


@dataclass
class Coverage:
    totals: Counter[str] = field(default_factory=Counter)
    covered: Counter[str] = field(default_factory=Counter)
    # The lemmas of the nouns and verbs that have no vector.
    missing: Counter[str] = field(default_factory=Counter)

    def add(self, doc: Doc) -> None:
        """Mentions that are pronouns are left out, since no graph could cover them."""
        for token in doc:
            if group := _GROUP_OF_TAG.get(token.pos_):
                is_covered = self._count(group, doc[token.i : token.i + 1])
                self.missing[token.lemma_.lower()] += not is_covered
        for group in (store.EVENTS, store.MENTIONS):
            for span in store.spans_of(doc, group):
                if semantic_head(span).pos_ != "PRON":
                    self._count(group, span)

    def _count(self, group: str, span: Span) -> bool:
        is_covered = bool(span._.kg_vector.any())
        self.totals[group] += 1
        self.covered[group] += is_covered
        return is_covered

    def share(self, group: str) -> float:
        return self.covered[group] / max(self.totals[group], 1)
