"""The command for people with texts."""

import json
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..errors import DiscourseError
from .choices import Format, InputFormat, Status


def annotate(
    inputs: Annotated[
        list[Path], Argument(help="Text, JSONL, CSV or Parquet; folders; - for standard input.")
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A file; for TimeML, Anafora or HTML, also a folder."),
    ] = None,
    kind: Annotated[
        Format | None, Option("--format", help="By default the output's suffix, or else table.")
    ] = None,
    dct: Annotated[str | None, Option(help="When the texts without a date were written.")] = None,
    anchor: Annotated[
        list[str] | None, Option(metavar="NAME=DATE", help="A date that the texts count from.")
    ] = None,
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="How to read 01/02/2024.")
    ] = None,
    include: Annotated[
        list[Status] | None, Option(help="Put these events on the timeline too.")
    ] = None,
    input_format: Annotated[InputFormat | None, Option(help="By default, the suffix.")] = None,
    text_field: Annotated[str, Option(help="The key or column of the text.")] = "text",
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
    from ..io.outputs import SUFFIXES, open_output
    from ..io.run import Run
    from ..io.sources import KINDS, STDIN, SourceReader, read_anchors
    from ..io.text_tables import Fields
    from ..io.worker import Worker, batches
    from ..timex.creation_time import read_date

    _check(inputs, output, encoding)
    kind = kind or SUFFIXES.get(output.suffix.lower() if output else ".txt")
    if kind is None:
        raise DiscourseError(f"The suffix of {output} names no format. Give --format.")
    if evidence and kind not in (Format.table, Format.jsonl, Format.html):
        raise DiscourseError(f"{kind} has no place for --evidence. Write a table, JSONL or HTML.")
    fields = Fields(text_field, date_field, id_field)
    default_date = None if dct is None else read_date(dct, day_first)
    anchors = read_anchors(dict(map(_name_and_date, anchor or ())), day_first)
    reader = SourceReader(fields, input_format, encoding, default_date, day_first, anchors)
    first_kind = input_format or KINDS.get(inputs[0].suffix.lower(), InputFormat.text)
    is_single = len(inputs) == 1 and first_kind == InputFormat.text and not inputs[0].is_dir()
    statuses = [str(status) for status in include or ()]
    index = str(evidence.absolute()) if evidence else None
    worker = Worker(pipeline, backbone, gpu_id, day_first, kind, statuses, not is_single, index)
    if kind == Format.parquet:
        import_module("pyarrow")  # Missing it at the end would waste the run.
    extras = sorted(f"{name}={value}" for name, value in anchors.items())
    extras += [index] if index else []
    settings = json.dumps([pipeline, dct, day_first, kind, sorted(statuses), *extras])
    sink = open_output(kind, output, settings, is_single=is_single)
    # A bar would garble results that go to the same terminal.
    is_quiet = is_single or (output is None and sys.stdout.isatty())
    with Run(sink, is_quiet=is_quiet) as run:
        texts = run.to_do(reader.read(inputs, skip=output))
        if ray or ray_address:
            from ..io.on_ray import annotate_on_ray

            run.write(annotate_on_ray(worker, texts, ray_address, actors))
        else:
            # Whoever writes to a pipe may be waiting for each answer.
            groups = batches(texts, 1) if STDIN in inputs else batches(texts)
            run.write(result for batch in groups for result in worker.annotate(batch))
    if run.failures:
        raise Exit(1)


def _name_and_date(anchor: str) -> tuple[str, str]:
    name, _, value = anchor.partition("=")
    if not name.strip() or not value.strip():
        raise DiscourseError(f"Write --anchor like surgery=2024-03-22, not {anchor!r}.")
    return name, value


def _check(inputs: list[Path], output: Path | None, encoding: str | None) -> None:
    from ..io.progress import progress_path
    from ..io.sources import reads_from

    # What an unfinished run wrote into an input folder is ours.
    is_theirs = output and output.is_file() and not progress_path(output).exists()
    if output and is_theirs and any(reads_from(path, output) for path in inputs):
        raise DiscourseError(f"{output} is an input. Name another output, or delete it.")
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise DiscourseError(f"{encoding!r} is not the name of a text encoding.") from None
