"""Cutting plain text into sentences, with no trained model."""

import re
import threading
from functools import cache

import spacy
from spacy.language import Language

_BLANK_LINE = re.compile(r"\n\s*\n")
# A memory zone keeps the vocabulary from growing, and holds one thread at a time.
_LOCK = threading.Lock()


def split_sentences(text: str) -> list[str]:
    """A line break inside a sentence is a space, and a blank line ends one."""
    paragraphs = (" ".join(part.split()) for part in _BLANK_LINE.split(text))
    nlp = _splitter()
    with _LOCK, nlp.memory_zone():
        return [x.text for paragraph in paragraphs if paragraph for x in nlp(paragraph).sents]


@cache
def _splitter() -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    # The limit protects a parser's memory, and there is no parser here.
    nlp.max_length = 10**9
    return nlp
