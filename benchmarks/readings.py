"""How rows read to a user, in the model-labelled texts and folders that nothing was tuned on.

python benchmarks/readings.py [PIPELINE] [--unjudged]
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import spacy
import srsly
import typer
from common import table
from spacy.language import Language

from spacy_discourse import read
from spacy_discourse.cli.reading import source_reader
from spacy_discourse.display.entries import Entry, place_of, quoted
from spacy_discourse.io.chronology.documents import Collector
from spacy_discourse.io.chronology.selection import Selection, make_chronology
from spacy_discourse.io.worker import Worker
from spacy_discourse.io.writers.common import WriteOptions
from spacy_discourse.timeline.rows import Row, Source
from spacy_discourse.timex.values import period_of

_READINGS = Path(__file__).parent.parent / "assets" / "model-labels" / "readings"
_VERSION = 1
_SAMPLE = 200
_UNJUDGED = "no verdict"
_WASTED = ("junk", "repeat", _UNJUDGED)


class Shown(NamedTuple):
    """What a verdict is about. Only a folder's rows are judged with their date."""

    text: str
    summary: str
    status: str
    claimant: str | None
    when: str | None


def shown(text: str, row: Row, when: str | None = None) -> Shown:
    claimant = None if row.claimed_by is None else row.claimed_by.name
    return Shown(text, row.summary, row.status, claimant, when)


def load(name: str) -> dict[str, Any]:
    content = srsly.read_json(_READINGS / name)
    if content["version"] != _VERSION:
        raise SystemExit(f"{name} has version {content['version']}, and not {_VERSION}.")
    return content


def sampled_rows(
    nlp: Language, written: dict[str, str | None]
) -> tuple[list[tuple[Shown, Row]], list[tuple[Shown, Row]]]:
    """Rows at even steps through all the texts, and those of them that are key events."""
    rows = []
    key: dict[object, tuple[Shown, Row]] = {}
    for name, dct in written.items():
        (doc,) = nlp.pipe(read(nlp, _READINGS / "texts" / name, dct=dct))
        timeline = doc._.timeline.including("alleged", "planned")
        rows += [(shown(name, row), row) for row in timeline]
        key |= {place_of(row.event): (shown(name, row), row) for row in timeline.key_events()}
    size = min(_SAMPLE, len(rows))
    sample = [rows[i * len(rows) // size] for i in range(size)]
    return sample, [key[at] for _, row in sample if (at := place_of(row.event)) in key]


def listed_entries(nlp: Language, folder: Path) -> list[Entry]:
    """What `chronology FOLDER --no-cache` lists."""
    reader = source_reader((None, None, None), None, None, None, None, None)
    collector = Collector(reader, Worker(lambda _: nlp, -1, "docbin", WriteOptions()))
    return make_chronology(collector.docs([folder]), Selection()).listed


def is_marked(source: Source, marks: dict[str, list[str]]) -> bool:
    """Whether its event overlaps the words in braces, in a mark like "the roof {fell}"."""
    event = source.event
    for mark in marks.get(source.document, ()):
        before, words, after = re.split("[{}]", mark)
        start = event.doc.text.index(before + words + after) + len(before)
        if event.start_char < start + len(words) and start < event.end_char:
            return True
    return False


def lies_within(entry: Entry, value: str) -> bool:
    date, period = entry.row.date, period_of(value)
    start, end = (date.start, date.end) if date else entry.extent
    return bool(period and start and end and period.start <= start and end <= period.end)


def share(name: str, hits: Iterable[bool]) -> Sequence[object]:
    counted = list(hits)
    return name, sum(counted), len(counted), f"{100 * sum(counted) / max(len(counted), 1):.1f}"


def main(
    pipeline: Annotated[str, typer.Argument()] = "en_discourse",
    unjudged: Annotated[bool, typer.Option(help="List the rows that have no verdict.")] = False,
) -> None:
    nlp, labels = spacy.load(pipeline), load("labels.json")
    verdicts = {
        Shown(*map(x.get, Shown._fields)): x["verdict"] for x in load("verdicts.json")["verdicts"]
    }
    sample, key = sampled_rows(nlp, labels["written"])
    listed, found, dated = [], [], []
    for name, events in labels["key_events"].items():
        entries = listed_entries(nlp, _READINGS / "folders" / name)
        listed += [(shown(name, x.row, x.row.when), x.row) for x in entries]
        for event in events:
            finders = [x for x in entries if any(is_marked(y, event["marks"]) for y in x.sources)]
            found.append(bool(finders))
            dated.append(any(lies_within(x, event["date"]) for x in finders))
    in_texts = [verdicts.get(x, _UNJUDGED) for x, _ in sample]
    seen = [x for x, _ in listed]
    in_folders = [
        "repeat" if x in seen[:i] else verdicts.get(x, _UNJUDGED) for i, x in enumerate(seen)
    ]
    figures = [
        share("Texts: rows true and readable", (x == "pass" for x in in_texts)),
        share("Texts: the key events among them", (verdicts.get(x) == "pass" for x, _ in key)),
        share("Folders: key events found", found),
        share("Folders: found and rightly dated", dated),
        share("Folders: rows that are junk or repeats", (x in _WASTED for x in in_folders)),
    ]
    print(table(["Figure", "Count", "Of", "%"], figures), end="\n\n")
    kinds = Counter(in_texts + in_folders).most_common()
    counts = [(x, in_texts.count(x), in_folders.count(x)) for x, _ in kinds]
    print(table(["Verdict", "Texts", "Folders"], counts))
    waiting = {x: row for x, row in (*sample, *key, *listed) if x not in verdicts}
    print(f"\nRows with no verdict, counted as failed: {len(waiting)}")
    if unjudged:
        for x, row in waiting.items():
            print(json.dumps({**x._asdict(), "sentence": quoted(row.sentence)}, ensure_ascii=False))


if __name__ == "__main__":
    typer.run(main)
