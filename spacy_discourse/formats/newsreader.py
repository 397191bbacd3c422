"""SemEval-2015 TimeLine (Minard et al. 2015): the dated events of some people and products."""

import re
import warnings
from pathlib import Path

from ..annotations.record import EventDateRecord, Extent, Record
from ..errors import FormatError
from ..files import located, numbered_lines
from .cat import CatDocument, read_cat
from .datelines import day_of
from .detokenize import Detokenized, detokenize
from .event_dates import known_part, when_between


def read_timelines(texts: Path | str, timelines: Path | str) -> list[Record]:
    """Read the articles, each with the dates that the timelines give to its events.

    Args:
        texts: The folder of articles in CAT XML. Each opens with its headline and its date.
        timelines: The folder of timelines. A row holds a rank, a date and the event's mentions.
    """
    articles = {re.split(r"\D", path.name)[0]: path for path in _files(texts, ".xml")}
    documents = {name: read_cat(path) for name, path in articles.items()}
    joined = {name: detokenize(x.sentences, {1, 2}) for name, x in documents.items()}
    dates: dict[str, dict[tuple[int, int], EventDateRecord]] = {name: {} for name in articles}
    for path in _files(timelines, ".txt"):
        for number, line in _rows(path):
            with located(path, number):
                value, mentions = _parse_row(line)
                date = when_between(value, value) if value else None
            for name, sentence, words in mentions:
                extent = name in documents and _find(documents[name], joined[name], sentence, words)
                if not extent:
                    message = f"{path}, line {number}: skipped {words!r}, which is not in the text"
                    warnings.warn(message, stacklevel=2)
                elif date or extent.offsets not in dates[name]:
                    dates[name][extent.offsets] = EventDateRecord(**dict(extent), date=date)
    records = []
    for name, path in articles.items():
        with located(path, None):
            dateline = " ".join(word for x in documents[name].sentences[1:2] for word in x)
            records.append(
                Record(
                    id=f"timeline-{name}",
                    text=joined[name].text,
                    dct=day_of(dateline),
                    event_dates=[date for _, date in sorted(dates[name].items())],
                )
            )
    return records


def _files(folder: Path | str, suffix: str) -> list[Path]:
    files = sorted(x for x in Path(folder).glob("[!.]*") if x.suffix.lower() == suffix)
    if not files:
        raise FormatError(folder, None, f"the folder holds no {suffix} file")
    return files


def _rows(path: Path) -> list[tuple[int, str]]:
    """Without the first line, if that names whose timeline it is."""
    rows = [(number, line) for number, line in numbered_lines(path) if line.strip()]
    if not rows:
        raise FormatError(path, None, "the file is empty")
    return rows if re.match(r"\s*\d+\s+\S+\s+\d+-\d+-", rows[0][1]) else rows[1:]


def _parse_row(line: str) -> tuple[str, list[tuple[str, int, str]]]:
    cells = line.split()
    mentions = [re.fullmatch(r"(\d+)-(\d+)-(.+)", cell) for cell in cells[2:]]
    if not mentions or not all(mentions):
        raise ValueError("expected a rank, a date, and mentions as document-sentence-word")
    return known_part(cells[1]), [(x[1], int(x[2]), x[3]) for x in mentions if x]


def _find(document: CatDocument, joined: Detokenized, sentence: int, words: str) -> Extent | None:
    """Where a sentence has these words. Of several places, one that is marked as an event."""
    wanted = words.lower().split("_")
    tokens = [x.lower() for found in document.sentences[sentence : sentence + 1] for x in found]
    starts = [i for i in range(len(tokens)) if tokens[i : i + len(wanted)] == wanted]
    if not starts:
        # A particle may stand apart from its verb, as in "took the wraps off".
        return _find(document, joined, sentence, wanted[0]) if len(wanted) > 1 else None
    marked = {position for x in document.markables.values() for position in x.tokens}
    start = min(starts, key=lambda i: (sentence, i) not in marked)
    return joined.extent(sentence, start, start + len(wanted) - 1)
