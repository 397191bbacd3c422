"""The command for people with texts."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..errors import DiscourseError
from ..io.registry import WRITERS, choose_writer, either, readable_formats
from .choices import Format, InputFormat, Status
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
    dct: Annotated[
        str | None, Option(help="When the texts were written. A record's own date wins.")
    ] = None,
    anchor: Annotated[
        list[str] | None, Option(metavar="NAME=DATE", help="A date that the texts count from.")
    ] = None,
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="How to read 01/02/2024.")
    ] = None,
    include: Annotated[
        list[Status] | None, Option(help="Put these events on the timeline too.")
    ] = None,
    input_format: Annotated[
        InputFormat | None, Option(help="By default, the suffix and the content.")
    ] = None,
    text_field: Annotated[
        str | None, Option(help="The key or column of the text. Default: text.")
    ] = None,
    date_field: Annotated[str | None, Option(help="That of its date. Default: dct, date.")] = None,
    id_field: Annotated[str | None, Option(help="That of its name. Default: id.")] = None,
    encoding: Annotated[str | None, Option(help="If not UTF-8, UTF-16 or Windows-1252.")] = None,
    pipeline: Annotated[str, Option(help="An installed pipeline, or a folder.")] = "en_discourse",
    backbone: Annotated[str | None, Option(help="A folder that holds the backbone.")] = None,
    evidence: Annotated[
        Path | None, Option(metavar="INDEX", help="Explain bridges with this index's lines.")
    ] = None,
    gpu_id: Annotated[int, Option(help="The GPU to use; -1 for the CPU.")] = -1,
    ray: Annotated[bool, Option("--ray", help="Run on a local Ray.")] = False,
    ray_address: Annotated[str | None, Option(help="Run on this Ray cluster.")] = None,
    actors: Annotated[int | None, Option(min=1, help="On Ray; by default, one a core.")] = None,
) -> None:
    """Find what happened and when, in texts of up to 1,000,000 characters."""
    from ..io.readers.common import Fields
    from ..io.run import RayOptions, annotate_files
    from ..io.sources import SourceReader, read_anchors
    from ..io.worker import Worker
    from ..io.writers.common import WriteOptions
    from ..timex.creation_time import read_date

    writer = choose_writer(kind and kind.value, output, with_evidence=evidence is not None)
    fields = Fields(text_field, date_field, id_field)
    default_date = None if dct is None else read_date(dct, day_first)
    anchors = read_anchors(dict(map(_name_and_date, anchor or ())), day_first)
    reader = SourceReader(fields, input_format, encoding, default_date, day_first, anchors)
    statuses = sorted(status.value for status in include or ())
    index = str(evidence.absolute()) if evidence else None
    load = partial(load_annotator, pipeline, backbone, day_first=day_first, evidence=index)
    worker = Worker(load, gpu_id, writer, WriteOptions(statuses))
    # Progress files store this list, so its order stays.
    extras = sorted(f"{name}={value}" for name, value in anchors.items())
    extras += [index] if index else []
    settings = json.dumps([pipeline, dct, day_first, writer, statuses, *extras])
    on_ray = RayOptions(ray_address, actors) if ray or ray_address else None
    if annotate_files(inputs, output, reader=reader, worker=worker, settings=settings, ray=on_ray):
        raise Exit(1)


def _name_and_date(anchor: str) -> tuple[str, str]:
    name, _, value = anchor.partition("=")
    if not name.strip() or not value.strip():
        raise DiscourseError(f"Write --anchor like surgery=2024-03-22, not {anchor!r}.")
    return name, value
