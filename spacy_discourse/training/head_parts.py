"""Trains one part of a head, and keeps the weights of the rest."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import DiscourseError
from ..pipeline.head_pipe import HeadPipe


def copy_weights(old: HeadPipe, new: HeadPipe, part: str, *, with_part: bool) -> None:
    """Give a component its predecessor's labels and weights.

    Args:
        old: The trained component.
        new: Its successor, whose architecture may differ in the one part.
        part: The name of a child of the new component's PyTorch module.
        with_part: Copy that part's weights too, and do not start it afresh.

    Raises:
        DiscourseError: There is no such part, or a weight that is to be copied does not fit.
    """
    source, target = _shim_of(old), _shim_of(new)
    new.cfg = copy.deepcopy(old.cfg)
    target.build(copy.deepcopy(source.cfg))
    parts = [name for name, x in target.module.named_children() if list(x.parameters())]
    if part not in parts:
        raise DiscourseError(f"head.part is {part!r}. {new.name}'s model has {', '.join(parts)}.")
    trained = source.module.state_dict()
    for name, tensor in target.module.state_dict().items():
        if with_part or not _is_in(name, part):
            if name not in trained or trained[name].shape != tensor.shape:
                raise DiscourseError(
                    f"The trained {new.name} has no weights that fit {name}. Check "
                    "head.component.model, and leave head.warm_start false for a new part."
                )
            tensor.copy_(trained[name])


@contextmanager
def training_only(pipe: HeadPipe, part: str | None) -> Iterator[None]:
    """In this context only that part has gradients; with None, all do. Save the head after it."""
    named = _shim_of(pipe).module.named_parameters()
    fixed = [x for name, x in named if part and x.requires_grad and not _is_in(name, part)]
    for parameter in fixed:
        parameter.requires_grad_(False)
    try:
        yield
    finally:
        for parameter in fixed:
            parameter.requires_grad_(True)


def _is_in(weight: str, part: str) -> bool:
    return weight.partition(".")[0] == part


def _shim_of(pipe: HeadPipe) -> Any:
    return pipe.model.shims[0]
