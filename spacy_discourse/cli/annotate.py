"""The command for people with texts."""

import codecs
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

from tqdm import tqdm
from typer import Argument, Exit, Option

from ..errors import DiscourseError, FormatError
from .choices import Format, InputFormat, Status


def annotate(
    inputs: Annotated[
        list[Path], Argument(help="Text, JSONL or CSV files, folders, or - for standard input.")
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A file; for TimeML or HTML of many texts, a folder."),
    ] = None,
    kind: Annotated[
        Format | None, Option("--format", help="By default the output's suffix, or else table.")
    ] = None,
    dct: Annotated[str | None, Option(help="When the texts without a date were written.")] = None,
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
) -> None:
    """Find what happened and when, in texts of up to 1,000,000 characters."""
    from ..display.text import printable
    from ..formats.sources import KINDS, SourceReader
    from ..formats.text_tables import Fields
    from ..formats.written_dates import read_date
    from .outputs import SUFFIXES, Output
    from .worker import Worker

    _check(inputs, output, encoding)
    kind = kind or SUFFIXES.get(output.suffix.lower() if output else "", Format.table)
    fields = Fields(text_field, date_field, id_field)
    default_date = None if dct is None else read_date(dct, day_first)
    reader = SourceReader(fields, input_format, encoding, default_date, day_first)
    first_kind = input_format or KINDS.get(inputs[0].suffix.lower(), InputFormat.text)
    is_single = len(inputs) == 1 and first_kind == InputFormat.text and not inputs[0].is_dir()
    worker = Worker(pipeline, backbone, day_first, kind, [*(include or ())], titled=not is_single)
    failures = 0
    # A bar would garble results that go to the same terminal.
    is_quiet = is_single or (output is None and sys.stdout.isatty())
    with closing(Output(kind, output, is_single=is_single)) as sink:
        for text in tqdm(reader.read(inputs, skip=output), unit=" texts", disable=is_quiet or None):
            result = text if isinstance(text, FormatError) else worker.annotate(text)
            if isinstance(result, FormatError):
                failures += 1
                tqdm.write(f"Error: {printable(str(result))}", file=sys.stderr)
            elif not isinstance(text, FormatError):
                sink.write(text.id, result)
    if failures:
        raise Exit(1)


def _check(inputs: list[Path], output: Path | None, encoding: str | None) -> None:
    for path in inputs:
        if output and output.is_file() and path.is_file() and output.samefile(path):
            raise DiscourseError(f"{output} is an input. Name another output.")
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise DiscourseError(f"{encoding!r} is not the name of an encoding.") from None
