"""The command for people with a text."""

import sys
from pathlib import Path
from typing import Annotated

import spacy
from spacy.language import Language
from typer import Argument, Option

from ..display.text import render_text
from ..errors import DiscourseError, FormatError
from ..formats.text import decode, read_bytes


def annotate(
    file: Annotated[Path, Argument(help="A text file in UTF-8, or - for standard input.")],
    pipeline: Annotated[str, Option(help="An installed pipeline, or a folder.")] = "en_discourse",
    backbone: Annotated[str | None, Option(help="A folder that holds the backbone.")] = None,
) -> None:
    """Print the events, times, temporal links and bridges of a text."""
    text = decode(sys.stdin.buffer.read() if str(file) == "-" else read_bytes(file), file)
    nlp = load_pipeline(pipeline, backbone)
    if len(text) > nlp.max_length:
        raise FormatError(file, None, f"{len(text)} characters; the limit is {nlp.max_length}")
    encoding = sys.stdout.encoding
    print(render_text(nlp(text)).encode(encoding, "replace").decode(encoding))


def load_pipeline(name: str, backbone: str | None = None) -> Language:
    if not spacy.util.is_package(name) and not Path(name, "config.cfg").exists():
        raise DiscourseError(
            f"{name!r} is neither an installed pipeline nor a pipeline's folder. "
            "To install en_discourse, run this in the repository: "
            "pip install . ./pipelines/en_discourse"
        )
    overrides = {"components.transformer.model.name": backbone} if backbone else {}
    return spacy.load(name, config=overrides)
