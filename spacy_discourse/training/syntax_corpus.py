"""Examples for the tagger, lemmatizer and parser, from the `tokens` layer of JSONL records."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..annotations.trees import syntax_examples
from ..formats.jsonl import corpus_files, read_jsonl

Augmenter = Callable[[Language, Example], Iterable[Example]]


def build_syntax_corpus_v1(
    path: Path | None,
    sentences: int = 8,
    augmenter: Augmenter | None = None,
    more: Path | None = None,
) -> Callable[[Language], Iterator[Example]]:
    """Runs of `sentences` sentences, so that the parser learns where they end.

    Args:
        path: A JSONL file, or a folder of them.
        sentences: How many sentences make an Example.
        augmenter: One of spaCy's augmenters, to apply to each.
        more: Another file or folder, to read after `path`.
    """

    def read(nlp: Language) -> Iterator[Example]:
        files = corpus_files(path) + (corpus_files(more) if more else [])
        records = (record for file in files for record in read_jsonl(file))
        for example in syntax_examples(nlp, records, sentences):
            yield from augmenter(nlp, example) if augmenter else [example]

    return read
