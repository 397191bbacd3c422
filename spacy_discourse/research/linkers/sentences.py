"""A parsed Doc's words by sentence, for the models that read them in order."""

import numpy
from spacy.attrs import IS_SPACE, SENT_START
from spacy.tokens import Doc


def sentence_words(doc: Doc, heads: numpy.ndarray) -> tuple[numpy.ndarray, numpy.ndarray]:
    """The index of each token that is a word or among `heads`, and the number of its sentence."""
    is_word = doc.to_array(IS_SPACE) == 0
    is_word[heads] = True
    words = numpy.flatnonzero(is_word)
    return words, numpy.cumsum(doc.to_array(SENT_START) == 1)[words]
