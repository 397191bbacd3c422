"""A pipeline that gives graph vectors and nothing more, with no transformer component."""

from pathlib import Path

import spacy
from spacy.language import Language

_SYNTAX = {
    "paragraphs",
    "tok2vec",
    "tagger",
    "morphologizer",
    "parser",
    "attribute_ruler",
    "lemmatizer",
}


def syntax_pipeline(source: Language) -> Language:
    nlp = spacy.blank(source.lang or "en", vocab=source.vocab)
    nlp.tokenizer = source.tokenizer
    for name in source.pipe_names:
        if name in _SYNTAX:
            nlp.add_pipe(name, source=source)
    return nlp


def attributer_pipeline(source: Language, tables: list[Path], senses: str) -> Language:
    """The source's heads are left out: they learned to read other vectors."""
    nlp = syntax_pipeline(source)
    attributer = nlp.add_pipe("discourse_kg_attributer", "kg_attributer", config={"senses": senses})
    attributer.initialize(table=tables)  # type: ignore[attr-defined]
    return nlp
