"""Runs the backbone's layers in int8 on ONNX Runtime, from a graph that is built once."""

import os
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy

# Part of each cached graph's name. Raise it when quantize.py would write another graph.
GRAPH_VERSION = 1

# A forked child must neither use nor free its parent's sessions, whose threads it lacks.
_INHERITED: list[Any] = []


class Int8Encoder:
    def __init__(self, build: Callable[[], bytes], key: str | None) -> None:
        """`key` names the weights in the cache; None keeps the graph off the disk."""
        self._build, self._key = build, key
        self._running: dict[tuple[int, int], Any] = {}
        self._process = os.getpid()

    def map(
        self, windows: Iterable[numpy.ndarray], *, at_once: int, threads_each: int
    ) -> Iterator[numpy.ndarray]:
        """Each window is a call of its own, so that no scale depends on another text."""
        if self._process != os.getpid():
            _INHERITED.append(self._running)
            self._running, self._process = {}, os.getpid()
        if (at_once, threads_each) not in self._running:
            session = _open_session(self._graph, threads_each)
            self._running[at_once, threads_each] = session, ThreadPoolExecutor(at_once)
        session, pool = self._running[at_once, threads_each]
        return pool.map(lambda rows: session.run(None, {"embedded": rows})[0][0], windows)

    @cached_property
    def _graph(self) -> bytes:
        if self._key is None:
            return self._build()
        graph = None
        with suppress(OSError, RuntimeError):
            graph = _read_checked(_cache_folder() / self._file_name)
        if graph is None:
            graph = self._build()
            # With nowhere to write, the graph is only built again next time.
            with suppress(OSError, RuntimeError):
                _write_checked(_cache_folder() / self._file_name, graph)
        return graph

    @property
    def _file_name(self) -> str:
        return f"encoder-v{GRAPH_VERSION}-{self._key}.int8"


def _open_session(graph: bytes, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would spin on the cores that the heads need next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Memory patterns are kept for each length of input, and lengths keep changing.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _cache_folder() -> Path:
    if named := os.environ.get("SPACY_DISCOURSE_CACHE"):
        return Path(named)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spacy-discourse"


def _checksum(graph: bytes) -> bytes:
    return zlib.crc32(graph).to_bytes(4)


def _read_checked(path: Path) -> bytes | None:
    with path.open("rb") as file:
        checksum, graph = file.read(4), file.read()
    return graph if graph and checksum == _checksum(graph) else None


def _write_checked(path: Path, graph: bytes) -> None:
    """Whole or not at all, since several processes may start at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch) / path.name
        draft.write_bytes(_checksum(graph) + graph)
        draft.replace(path)
