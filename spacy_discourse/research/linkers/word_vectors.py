"""Token vectors from spaCy's own table, for the models that use no transformer."""

from collections.abc import Callable
from typing import Any

import numpy
from spacy.tokens import Doc
from thinc.api import Model

from ...errors import DiscourseError
from ...models.head import Tok2Vec


def build_word_vectors_v1() -> Tok2Vec:
    """Each word's vector, or else that of its lower case, or else zeros. They do not learn.

    Returns:
        A `tok2vec` layer, which gives (tokens, width) for each Doc.
    """
    return Model("word_vectors", _forward)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    return [model.ops.asarray(_vectors_of(doc)) for doc in docs], lambda _: []


def _vectors_of(doc: Doc) -> Any:
    vocab = doc.vocab
    if not vocab.vectors_length:
        raise DiscourseError(
            "The pipeline has no word vectors. Set initialize.vectors to a pipeline that has some: "
            "`spacy init vectors` makes one from word2vec, GloVe or fastText."
        )
    rows = [vocab.get_vector(x.orth if vocab.has_vector(x.orth) else x.lower) for x in doc]
    return numpy.array(rows, "float32").reshape(len(doc), vocab.vectors_length)
