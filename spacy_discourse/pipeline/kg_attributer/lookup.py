"""Finds a Doc's words and multi-word entries in one table, and picks their senses."""

from collections.abc import Iterator, Set
from typing import NamedTuple

import numpy
from spacy.tokens import Doc, Span, Token

from ...annotations.vectors import MAX_ENTRY_TOKENS
from ...knowledge.lines import entry_key
from ...knowledge.table import VectorTable, quantise

# WordNet lists "he" as helium and "in" as the inch.
_CONTENT_WORDS = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}
_LETTERS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
# Lesk reads this many sentences on each side of the entry's own, as Pandit (2021) does.
_CONTEXT_SENTENCES = 2


class Match(NamedTuple):
    span: Span
    row: numpy.ndarray
    sense: str | None = None


def look_up(doc: Doc, table: VectorTable, senses: str) -> Iterator[Match]:
    contexts = _contexts(doc) if table.senses and senses == "lesk" else []
    for span, keys in _entries(doc, table.openings):
        key = next((key for key in map(entry_key, keys) if key in table.index), None)
        if key is None:
            continue
        if table.senses is None or senses == "word":
            yield Match(span, table.rows[table.index[key]])
            continue
        options = table.senses.of(table.index[key], _LETTERS.get(span.root.pos_))
        if senses == "average":
            yield Match(span, quantise(table.senses.average(options)[None])[0])
        else:
            # The entry's own words would favour the senses whose examples repeat them.
            own = {*key.split("_"), *(token.lower_ for token in span)}
            best = table.senses.lesk(options, contexts[span.start] - own)
            yield Match(span, table.senses.rows[best], table.senses.names[best])


def _contexts(doc: Doc) -> list[set[str]]:
    """For each token, the words and lemmas of the sentences around it."""
    sentences = list(doc.sents) if doc.has_annotation("SENT_START") else [doc[:]]
    words = [{x for t in sentence for x in (t.lower_, t.lemma_.lower())} for sentence in sentences]
    contexts = []
    for i, sentence in enumerate(sentences):
        near = words[max(0, i - _CONTEXT_SENTENCES) : i + _CONTEXT_SENTENCES + 1]
        contexts += [set().union(*near)] * len(sentence)
    return contexts


def _entries(doc: Doc, openings: Set[str]) -> Iterator[tuple[Span, list[str]]]:
    """Each stretch that could be an entry, with its spellings from the most to the least likely."""
    tokens = list(doc)
    for i, first in enumerate(tokens):
        if first.pos_ in _CONTENT_WORDS:
            yield doc[i : i + 1], [*_phrasal_verbs(first), first.lemma_, first.text]
        if first.pos_ == "DET" or first.is_space or first.is_punct:
            continue
        inner = first.whitespace_
        for last in tokens[i + 1 : i + MAX_ENTRY_TOKENS]:
            starts = first.text + inner, first.lemma_ + inner
            if inner[-1:].isspace() and openings.isdisjoint(map(entry_key, starts)):
                break
            if not last.is_space and {first.pos_, last.pos_} & _CONTENT_WORDS:
                ends = [
                    (first.text, last.text),
                    (first.text, last.lemma_),
                    (first.lemma_, last.text),
                ]
                yield doc[i : last.i + 1], [start + inner + end for start, end in ends]
            inner += last.text_with_ws


def _phrasal_verbs(verb: Token) -> list[str]:
    return [f"{verb.lemma_} {child.text}" for child in verb.rights if child.dep_.endswith("prt")]
