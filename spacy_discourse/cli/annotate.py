"""The command for people with texts."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..io.registry import WRITERS, choose_writer, either, readable_formats
from . import reading
from .choices import Format, Status
from .loading import load_annotator

_TO_FOLDERS = either(name for name, writer in WRITERS.items() if writer.file_per_text)


def annotate(
    inputs: Annotated[
        list[Path], Argument(help=f"Files of {readable_formats()}; folders; - for standard input.")
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", help=f"A file; for {_TO_FOLDERS}, also a folder."),
    ] = None,
    kind: Annotated[
        Format | None, Option("--format", help="By default the output's suffix, or else table.")
    ] = None,
    dct: reading.Dct = None,
    anchor: reading.Anchors = None,
    day_first: reading.DayFirst = None,
    include: Annotated[
        list[Status] | None, Option(help="Put these events on the timeline too.")
    ] = None,
    input_format: reading.Kind = None,
    text_field: reading.TextField = None,
    date_field: reading.DateField = None,
    id_field: reading.IdField = None,
    encoding: reading.Encoding = None,
    pipeline: reading.Pipeline = "en_discourse",
    backbone: reading.Backbone = None,
    evidence: Annotated[
        Path | None, Option(metavar="INDEX", help="Explain bridges with this index's lines.")
    ] = None,
    gpu_id: reading.GpuId = -1,
    ray: Annotated[bool, Option("--ray", help="Run on a local Ray.")] = False,
    ray_address: Annotated[str | None, Option(help="Run on this Ray cluster.")] = None,
    actors: Annotated[int | None, Option(min=1, help="On Ray; by default, one a core.")] = None,
) -> None:
    """Find what happened and when, in texts of up to 1,000,000 characters."""
    from ..io.run import RayOptions, annotate_files
    from ..io.worker import Worker
    from ..io.writers.common import WriteOptions

    writer = choose_writer(kind and kind.value, output, with_evidence=evidence is not None)
    fields = text_field, date_field, id_field
    reader = reading.source_reader(fields, input_format, encoding, dct, day_first, anchor)
    statuses = sorted(status.value for status in include or ())
    index = str(evidence.absolute()) if evidence else None
    load = partial(load_annotator, pipeline, backbone, day_first=day_first, evidence=index)
    worker = Worker(load, gpu_id, writer, WriteOptions(statuses))
    # Progress files store this list, so its order stays.
    extras = sorted(f"{name}={value}" for name, value in reader.anchors.items())
    extras += [index] if index else []
    settings = json.dumps([pipeline, dct, day_first, writer, statuses, *extras])
    on_ray = RayOptions(ray_address, actors) if ray or ray_address else None
    if annotate_files(inputs, output, reader=reader, worker=worker, settings=settings, ray=on_ray):
        raise Exit(1)
