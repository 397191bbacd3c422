"""Runs workers as the actors of a Ray Dataset. Needs the `ray` extra.

This process alone reads and writes, so the cluster needs no shared disk. Ray hands each block's
results over once, however often a dead actor makes it run the block again.
"""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import pyarrow
import ray
import ray.data

from ..errors import DiscourseError
from ..timex.iso import parse_dct
from .sources import Text
from .worker import Result, Worker, batches

# So that a text that kills every actor ends the run, and does not loop for ever.
_RETRIES = 5
_RESULTS = pyarrow.schema(
    dict.fromkeys((*Result._fields, "fatal"), pyarrow.string())
    | {"files": pyarrow.list_(pyarrow.binary())}
)


class Annotator:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def __call__(self, block: pyarrow.Table) -> pyarrow.Table:
        rows = block.to_pylist()
        texts = [Text(**row | {"dct": row["dct"] and parse_dct(row["dct"])}) for row in rows]
        try:
            results, fatal = self._worker.annotate(texts), ""
        except (DiscourseError, OSError) as error:
            results, fatal = [Result("", "", [])], str(error)
        return pyarrow.Table.from_pylist(
            [x._asdict() | {"fatal": fatal} for x in results], _RESULTS
        )


def annotate_on_ray(
    worker: Worker, texts: Iterable[Text], address: str | None, actors: int | None
) -> Iterator[Result]:
    """In the order of the texts. With no address, on a new local Ray."""
    _connect(address)
    try:
        # Ray spills what its memory cannot hold to disk.
        blocks = [ray.put(_block(batch)) for batch in batches(texts)]
        if blocks:
            yield from _results(_annotated(blocks, worker, actors))
    except ray.exceptions.RayError as error:
        raise DiscourseError(f"Ray gave up: {str(error).strip().splitlines()[-1]}") from error
    finally:
        ray.shutdown()


def _connect(address: str | None) -> None:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    local: dict[str, Any] = {"include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    try:
        ray.init(
            address or "local",
            logging_level=logging.ERROR,
            log_to_driver=False,
            **({} if address else local),
        )
    except (ConnectionError, ValueError) as error:
        raise DiscourseError(f"Cannot reach Ray at {address or 'this machine'}: {error}") from error
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = False
    context.execution_options.preserve_order = True


def _block(texts: list[Text]) -> pyarrow.Table:
    schema = pyarrow.schema(
        {name: pyarrow.int64() if name == "line" else pyarrow.string() for name in Text._fields}
    )
    rows = [x._asdict() | {"dct": x.dct and x.dct.isoformat(), "path": str(x.path)} for x in texts]
    return pyarrow.Table.from_pylist(rows, schema)


def _annotated(blocks: list[Any], worker: Worker, actors: int | None) -> ray.data.Dataset:
    on_gpu = worker.gpu_id >= 0
    available = int(ray.cluster_resources().get("GPU" if on_gpu else "CPU", 0))
    if on_gpu and not available:
        raise DiscourseError("--gpu-id was given, and Ray has no GPU.")
    most = min(actors or max(available, 1), len(blocks))
    return ray.data.from_arrow_refs(blocks).map_batches(
        Annotator,
        # Ray shows each actor one GPU.
        fn_constructor_args=[replace(worker, gpu_id=min(worker.gpu_id, 0))],
        compute=ray.data.ActorPoolStrategy(
            min_size=1, max_size=most, initial_size=max(min(most, available), 1)
        ),
        batch_size=None,
        batch_format="pyarrow",
        num_cpus=1,
        num_gpus=int(on_gpu),
        max_task_retries=_RETRIES,
    )


def _results(dataset: ray.data.Dataset) -> Iterator[Result]:
    blocks: Iterable[Any] = dataset.iter_batches(batch_size=None, batch_format="pyarrow")
    for block in blocks:
        for row in block.to_pylist():
            if fatal := row.pop("fatal"):
                raise DiscourseError(fatal)
            yield Result(**row)
