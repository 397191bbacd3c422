"""THYME's layout: a folder for each text, with Anafora's XML and the text."""

from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc

from ...annotations.gold import to_record
from ...errors import DiscourseError
from ...files import ways_of_counting
from ...formats.anafora_writer import to_anafora
from .common import WriteOptions


def write(doc: Doc, name: str, options: WriteOptions) -> tuple[bytes, bytes]:
    """The XML and the text."""
    record = to_record(doc).model_copy(update={"id": name})
    return to_anafora(record).encode(), record.text.encode()


def save(folder: Path, files: Sequence[bytes]) -> None:
    """Write both files, but never replace a text that other labels count the characters of."""
    folder.mkdir(exist_ok=True)
    (xml_file, text_file), (xml, text) = _paths(folder), files
    is_labelled = any(file != xml_file for file in folder.glob("*.xml"))
    if not (is_labelled and text_file.exists()):
        text_file.write_bytes(text)
    elif text.decode() not in ways_of_counting(text_file):
        raise DiscourseError(f"{text_file} is another text, with labels. Name another output.")
    xml_file.write_bytes(xml)


def load(folder: Path) -> list[bytes]:
    """The files that `save` wrote."""
    return [file.read_bytes() for file in _paths(folder)]


def _paths(folder: Path) -> tuple[Path, Path]:
    return folder / f"{folder.name}.Temporal-Relation.system.completed.xml", folder / folder.name
