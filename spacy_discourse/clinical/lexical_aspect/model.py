"""Logistic regression over hashed cues, with one output for each aspectual feature."""

from collections.abc import Callable
from typing import Any

import numpy
from spacy.strings import hash_string  # type: ignore[attr-defined]
from thinc.api import Model, chain
from thinc.layers import SparseLinear_v2
from thinc.types import Floats2d


def build_lexical_aspect_v1(rows: int = 24576) -> Model[list[list[str]], Floats2d]:
    """Three logistic regressions over one table of hashed features.

    Args:
        rows: The size of the table.

    Returns:
        A model from each verb's features to the logits of stative, telic and punctual, of shape
        (verbs, 3).
    """
    hashing: Model = Model("hash_cues", _hash_cues, attrs={"dropout_rate": 0.0})
    return chain(hashing, SparseLinear_v2(nO=3, length=rows))


def _hash_cues(model: Model, verbs: list[list[str]], is_train: bool) -> tuple[tuple, Callable]:
    keys: Any = numpy.array([hash_string(cue) for cues in verbs for cue in cues], "uint64")
    lengths: Any = numpy.array([len(cues) for cues in verbs], "int32")
    values = model.ops.get_dropout_mask(keys.shape, model.attrs["dropout_rate"] if is_train else 0)
    return (model.ops.asarray(keys), values, model.ops.asarray(lengths)), lambda gradient: []
