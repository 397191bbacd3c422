"""Lends PyTorch's matrix product to Thinc's own layers. On some CPUs it outruns BLIS's."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy
import torch
from thinc.api import Model, NumpyOps

from .shim import one_thread


class _TorchProducts(NumpyOps):  # type: ignore[misc,valid-type]
    def gemm(
        self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False
    ) -> Any:
        a, b = (torch.from_numpy(numpy.require(array, requirements="W")) for array in (x, y))
        into = None if out is None else torch.from_numpy(out)
        return torch.mm(a.T if trans1 else a, b.T if trans2 else b, out=into).numpy()


_OPS = _TorchProducts()


@contextmanager
def multiply_with_torch(model: Model) -> Iterator[None]:
    layers = {layer: layer.ops for layer in model.walk() if type(layer.ops) is NumpyOps}
    for layer in layers:
        layer.ops = _OPS
    try:
        with one_thread():
            yield
    finally:
        for layer, ops in layers.items():
            layer.ops = ops
