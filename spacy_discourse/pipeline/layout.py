"""The stock tok2vec and parser, made blind to how a text was wrapped and which quotes it uses."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import Any

import numpy
from spacy.attrs import DEP, HEAD, NORM, SENT_START
from spacy.pipeline import DependencyParser, Tok2Vec
from spacy.tokens import Doc

from ..models.windows import STRAIGHT_QUOTES

_SHOUTED_WORDS = 5


def _words(doc: Doc) -> list[int]:
    return [token.i for token in doc if not token.is_space]


def _plain(doc: Doc) -> Doc:
    """The words alone, with single spaces, straight quotes and no shouting."""
    tokens = [token for token in doc if not token.is_space]
    gaps = [a.idx + len(a) < b.idx for a, b in pairwise(tokens)]
    words = _unshouted([token.text.translate(STRAIGHT_QUOTES) for token in tokens])
    plain = Doc(doc.vocab, words=words, spaces=[*gaps, False][: len(words)])
    if words:
        keys = [doc.vocab.strings.add(x.norm_.translate(STRAIGHT_QUOTES)) for x in tokens]
        norms: Any = numpy.array(keys, "uint64")
        plain.from_array([NORM], norms)
    return plain


def _unshouted(words: list[str]) -> list[str]:
    """A long run of capitals in lower case. The tagger would take it all for names."""
    plain = []
    for has_lower, group in groupby(words, key=lambda word: word != word.upper()):
        run = list(group)
        is_shouted = not has_lower and sum(word.isalpha() for word in run) >= _SHOUTED_WORDS
        plain += [word.lower() for word in run] if is_shouted else run
    return plain


class PlainTok2Vec(Tok2Vec):
    def predict(self, docs: Iterable[Doc]) -> list[Any]:
        docs = list(docs)
        vectors = []
        for doc, rows in zip(docs, super().predict([_plain(doc) for doc in docs]), strict=True):
            vectors.append(self.model.ops.alloc2f(len(doc), rows.shape[1]))
            vectors[-1][_words(doc)] = rows
        return vectors


class PlainParser(DependencyParser):
    def predict(self, docs: Iterable[Doc]) -> list[Doc]:  # type: ignore[override]
        copies = []
        for doc in [docs] if isinstance(docs, Doc) else docs:
            plain, words = _plain(doc), _words(doc)
            if words:
                starts: Any = doc.to_array(SENT_START)[words]
                plain.from_array([SENT_START], starts)
                plain[0].is_sent_start = True
            if doc.tensor.size:
                plain.tensor = doc.tensor[words]
            copies.append(plain)
        parsed = [plain for plain in copies if len(plain)]
        if parsed:
            super().set_annotations(parsed, super().predict(parsed))
        return copies

    def set_annotations(self, docs: Sequence[Doc], parses: Sequence[Doc]) -> None:  # type: ignore[override]
        for doc, plain in zip(docs, parses, strict=True):
            if len(doc):
                _copy_tree(plain, doc)


def _copy_tree(plain: Doc, doc: Doc) -> None:
    """Whitespace hangs from the word before it, or at the start from the first word."""
    words = numpy.array(_words(doc) or [0])
    own = numpy.arange(len(doc))
    heads = words[(numpy.searchsorted(words, own, side="right") - 1).clip(min=0)]
    labels = numpy.full(len(doc), doc.vocab.strings.add("dep"), "uint64")
    if len(plain):
        heads[words] = words[[token.head.i for token in plain]]
        labels[words] = plain.to_array(DEP)
    else:
        labels[0] = doc.vocab.strings.add("ROOT")
    tree: Any = numpy.stack([(heads - own).astype("uint64"), labels], axis=1)
    doc.from_array([HEAD, DEP], tree)
    # The tagger saw no vector for these.
    for token in doc if doc.has_annotation("TAG") else ():
        if token.is_space:
            token.tag_, token.pos_, token.lemma_ = "_SP", "SPACE", token.text
            token.set_morph(None)  # type: ignore[attr-defined]
