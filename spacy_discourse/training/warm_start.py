"""Starts training from another pipeline's adapters and heads."""

from collections.abc import Callable

import spacy
from spacy.language import Language

from ..models.shim import ModuleShim


def build_warm_start_v1(pipeline: str | None) -> Callable[[Language], Language]:
    """For `initialize.after_init`. Copies the weights that fit, between components of one name.

    Args:
        pipeline: An installed pipeline, or a folder. None starts afresh.
    """

    def start(nlp: Language) -> Language:
        if pipeline is not None:
            source = dict(spacy.load(pipeline).components)
            for name, pipe in nlp.components:
                shims = [_shim_of(pipe), _shim_of(source.get(name))]
                if shims[0] is not None and shims[1] is not None:
                    shims[0].borrow_from(shims[1])
        return nlp

    return start


def _shim_of(pipe: object) -> ModuleShim | None:
    shims = getattr(getattr(pipe, "model", None), "shims", ())
    return next((shim for shim in shims if isinstance(shim, ModuleShim)), None)
