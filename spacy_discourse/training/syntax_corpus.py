"""Examples for the tagger, lemmatizer and parser, from the `tokens` layer of JSONL records."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..annotations.trees import syntax_examples
from ..formats.jsonl import read_folder

Augmenter = Callable[[Language, Example], Iterable[Example]]


def build_syntax_corpus_v1(
    path: Path | None, sentences: int = 8, augmenter: Augmenter | None = None
) -> Callable[[Language], Iterator[Example]]:
    """Runs of `sentences` sentences, so that the parser learns where they end."""

    def read(nlp: Language) -> Iterator[Example]:
        for example in syntax_examples(nlp, read_folder(path), sentences):
            yield from augmenter(nlp, example) if augmenter else [example]

    return read
