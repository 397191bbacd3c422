"""The encoder for `precision = "int8"`: ONNX Runtime, on a CPU."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

import numpy
import torch

from ..shim import one_thread
from .backbone import Backbone
from .graph_cache import cached_graph
from .interface import LayerOutputs, Pieces

# ONNX Runtime reports usage to Microsoft unless this is set when it is imported. Worker processes
# inherit the variable.
_NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"
_STARTED_WITH_TELEMETRY = "onnxruntime" in sys.modules and os.environ.get(_NO_TELEMETRY) != "1"
os.environ[_NO_TELEMETRY] = "1"

# A forked child must neither use nor free its parent's sessions, whose threads it lacks.
_INHERITED: list[Any] = []


class OnnxEncoder:
    """An `Encoder` that works in other threads, so that the heads can run meanwhile.

    Args:
        backbone: The model to quantize. Its embeddings still run in PyTorch.
        tokenize: Turns the calibration text into a window.
        cache_key: Names the weights in the cache on disk. None keeps the graph off the disk.
    """

    def __init__(
        self, backbone: Backbone, tokenize: Callable[[str], Pieces], cache_key: str | None
    ) -> None:
        self._backbone, self._tokenize, self._cache_key = backbone, tokenize, cache_key
        self._sessions: dict[tuple[int, int], tuple[Any, ThreadPoolExecutor]] = {}
        self._process = os.getpid()

    @torch.no_grad()
    def encode(
        self, windows: Sequence[Pieces], *, with_frozen: bool = False, is_streamed: bool = False
    ) -> Iterator[LayerOutputs]:
        threads = torch.get_num_threads()
        # A thread for each window does more in all, but a lone window is done sooner with all.
        at_once = threads if is_streamed or len(windows) > 2 * threads else 1
        names = ["top", "frozen"] if with_frozen else ["top"]
        with one_thread():
            session, pool = self._session(at_once, threads // at_once)

            def run(embedded: numpy.ndarray) -> list[numpy.ndarray]:
                return session.run(names, {"embedded": embedded})

            results = pool.map(run, (self._backbone.embed(pieces).numpy() for pieces in windows))
        return (LayerOutputs(*(torch.from_numpy(x[0]) for x in arrays)) for arrays in results)

    def _session(self, at_once: int, threads_each: int) -> tuple[Any, ThreadPoolExecutor]:
        if self._process != os.getpid():
            _INHERITED.append(self._sessions)
            self._sessions, self._process = {}, os.getpid()
        key = at_once, threads_each
        if key not in self._sessions:
            session = _open_session(self._graph, threads_each)
            self._sessions[key] = session, ThreadPoolExecutor(at_once)
        return self._sessions[key]

    @cached_property
    def _graph(self) -> bytes:
        if self._cache_key is None:
            return self._quantize()
        graph = cached_graph(self._cache_key, self._quantize)
        self._backbone.unload_frozen()
        return graph

    def _quantize(self) -> bytes:
        # onnx is slow to import, and a cached graph does not need it.
        from .quantize import CALIBRATION_TEXT, quantize_backbone

        return quantize_backbone(self._backbone, self._tokenize(CALIBRATION_TEXT))


def _open_session(graph: bytes, threads: int) -> Any:
    import onnxruntime

    # For an import that came before ours, and for the Windows builds that ignore the variable.
    onnxruntime.disable_telemetry_events()
    if _STARTED_WITH_TELEMETRY:
        warnings.warn(
            "onnxruntime was imported with its telemetry on, and may have reported its start to "
            f"Microsoft. Its optional events are now off. To stop them all, set {_NO_TELEMETRY}=1 "
            "before importing it.",
            RuntimeWarning,
            stacklevel=1,
        )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would spin on the cores that the heads need next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Memory patterns are kept for each length of input, and lengths keep changing.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
