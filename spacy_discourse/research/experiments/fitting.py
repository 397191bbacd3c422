"""Components that read the features that a Lab put in `doc.tensor`, for `training.fitting`."""

from collections.abc import Mapping, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import fix_random_seed

from ...pipeline.head_pipe import HeadPipe
from ...training.fitting import LoadVectors, cached_vectors_layer


def make_pipe(nlp: Language, factory: str, config: Mapping[str, Any]) -> Any:
    """The factory's component, which `initialize` then makes ready."""
    return nlp.create_pipe(factory, config=dict(config))


def initialize(pipe: HeadPipe, examples: Sequence[Example], seed: int) -> None:
    """Give the head new random weights, and have it read `doc.tensor` in place of its tok2vec."""
    fix_random_seed(seed)
    pipe.model.layers[0] = cached_vectors_layer(_tensor_of, examples[0].predicted.tensor.shape[1])
    pipe.initialize(lambda: examples)


def _tensor_of(doc: Doc) -> LoadVectors | None:
    tensor: Any = doc.tensor
    return (lambda: tensor) if tensor.size else None
