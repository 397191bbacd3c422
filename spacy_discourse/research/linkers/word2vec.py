"""Static word vectors by word2vec, for a domain that has no published ones."""

from collections.abc import Iterable
from pathlib import Path

import numpy
import spacy
from spacy.vectors import Vectors

from ...errors import DiscourseError

# A small corpus needs many passes, and a large one few.
_WORDS_TO_SEE = 3_000_000


def train_vectors(texts: Iterable[str], output: Path, *, width: int) -> int:
    """Save a blank pipeline with the vectors of the lower-cased words, and return their number."""
    from gensim.models import Word2Vec

    nlp = spacy.blank("en")
    docs = [[x.lower_ for x in nlp.make_doc(text) if not x.is_space] for text in texts]
    runs = [words[i : i + 1000] for words in docs for i in range(0, len(words), 1000)]
    if not runs:
        raise DiscourseError("The texts hold no words.")
    words = sum(map(len, runs))
    epochs = min(max(_WORDS_TO_SEE // words, 3), 50)
    # One worker, so that the result repeats.
    model = Word2Vec(
        runs, vector_size=width, min_count=1 + (words > 100_000), sg=1, epochs=epochs, workers=1
    )
    rows = model.wv.vectors - model.wv.vectors.mean(axis=0)
    rows *= width**0.5 / 2 / numpy.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-6)
    keys = [nlp.vocab.strings.add(word) for word in model.wv.index_to_key]
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings, data=rows, keys=keys)
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
    return len(keys)
