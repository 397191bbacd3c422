"""Examples for the tagger, lemmatizer and parser, from the `tokens` layer of JSONL records."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..annotations.record import Record, TokenRecord
from .corpus import read_folder

Augmenter = Callable[[Language, Example], Iterable[Example]]


def build_syntax_corpus_v1(
    path: Path | None, sentences: int = 8, augmenter: Augmenter | None = None
) -> Callable[[Language], Iterator[Example]]:
    """Runs of `sentences` sentences, so that the parser learns where they end."""

    def read(nlp: Language) -> Iterator[Example]:
        for record in read_folder(path):
            if not record.tokens:
                continue
            doc = _to_doc(nlp, record)
            for run in minibatch(doc.sents, sentences):
                reference = doc[run[0].start : run[-1].end].as_doc()
                example = Example(nlp.make_doc(reference.text), reference)
                yield from augmenter(nlp, example) if augmenter else [example]

    return read


def _to_doc(nlp: Language, record: Record) -> Doc:
    labelled = record.tokens or []
    tokens: list[TokenRecord] = []
    positions = []
    for i, token in enumerate(labelled):
        positions.append(len(tokens))
        tokens.append(token)
        end = labelled[i + 1].start if i + 1 < len(labelled) else token.end
        start = token.end + record.text.startswith(" ", token.end)
        if start < end:  # spaCy makes a token of any other whitespace.
            gap = record.text[start:end]
            tokens.append(
                TokenRecord(
                    start=start, end=end, lemma=gap, pos="SPACE", tag="_SP", head=i, dep="dep"
                )
            )
    return Doc(
        nlp.vocab,
        words=[record.text[token.start : token.end] for token in tokens],
        spaces=[record.text.startswith(" ", token.end) for token in tokens],
        lemmas=[token.lemma for token in tokens],
        pos=[token.pos for token in tokens],
        tags=[token.tag for token in tokens],
        morphs=[token.morph for token in tokens],
        heads=[positions[token.head] for token in tokens],
        deps=[token.dep for token in tokens],
    )
