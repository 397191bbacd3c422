"""Our own corpus format: one `Record` a line. docs/formats.md describes it."""

from collections.abc import Iterable
from pathlib import Path

from ..annotations.record import Record
from ..errors import DiscourseError
from ..files import located, numbered_lines
from ..temporal.schemes import check_label, get_scheme
from ..timex.iso import parse_dct


def read_jsonl(path: Path | str) -> list[Record]:
    """Read records that `write_jsonl`, `convert` or `annotate` wrote.

    Args:
        path: A file with a JSON object on each line.

    Returns:
        The records, in order.

    Raises:
        FormatError: The file cannot be read as records.
    """
    records = []
    for number, line in numbered_lines(path):
        if line.strip():
            with located(path, number):
                record = Record.model_validate_json(line)
                if record.dct is not None:
                    parse_dct(record.dct)
                for link in record.tlinks or ():
                    check_label(link.relation, get_scheme(link.scheme))
            records.append(record)
    return records


def corpus_files(path: Path | None) -> list[Path]:
    """The file itself, or a folder's JSONL files."""
    if path is None:
        raise DiscourseError("A corpus has no path. Set paths.train and paths.dev.")
    files = sorted(Path(path).glob("*.jsonl")) if Path(path).is_dir() else [Path(path)]
    if not files:
        raise DiscourseError(f"{path} holds no .jsonl file.")
    return files


def read_folder(path: Path | None) -> list[Record]:
    return [record for file in corpus_files(path) for record in read_jsonl(file)]


def write_jsonl(path: Path | str, records: Iterable[Record]) -> None:
    """Save records as JSONL, the format that training and evaluation read.

    Args:
        path: The file, which is replaced if it exists.
        records: Each becomes a line.
    """
    lines = [record.model_dump_json(exclude_none=True) + "\n" for record in records]
    Path(path).write_text("".join(lines), encoding="utf-8")
