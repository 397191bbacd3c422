"""Keeps quantized graphs on disk, since building one takes seconds."""

import os
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

# Part of each cached graph's name. Raise it when quantize.py would write another graph.
GRAPH_VERSION = 2


def cached_graph(key: str, build: Callable[[], bytes]) -> bytes:
    """The graph stored under `key`. One that is missing or damaged is built and stored."""
    name = f"encoder-v{GRAPH_VERSION}-{key}.int8"
    # RuntimeError is for a user with no home folder.
    with suppress(OSError, RuntimeError):
        if graph := _read_checked(_cache_folder() / name):
            return graph
    graph = build()
    # With nowhere to write, the graph is only built again next time.
    with suppress(OSError, RuntimeError):
        _write_checked(_cache_folder() / name, graph)
    return graph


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
