"""Accuracy and speed of the two ways to read times, beside dateparser's `search_dates`.

Usage: python benchmarks/dates.py CORPUS [dev|test]
"""

import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

import spacy
from common import Dated, hardware, make_docs, sentences, table
from dateparser.search import search_dates

from spacy_discourse.annotations.gold import to_record
from spacy_discourse.annotations.record import Record
from spacy_discourse.formats import read_jsonl
from spacy_discourse.scoring.timexes import score_timexes
from spacy_discourse.timex.values import period_of

_LABELS = Path(__file__).parents[1] / "assets" / "model-labels" / "times"
_ZONE = re.compile(r"(?<=T\d\d:\d\d)(:\d\d)?(?:Z|[+-]\d\d:\d\d)$")
_RULES = "Rules alone"


class Found(NamedTuple):
    start: int
    end: int
    values: list[str]
    # As written, in no one zone.
    moments: list[datetime]


Finder = Callable[[Sequence[Dated]], Iterator[list[Found]]]


def by_pipeline(nlp: spacy.Language, texts: Sequence[Dated]) -> Iterator[list[Found]]:
    for doc in nlp.pipe(make_docs(nlp, texts)):
        found = []
        for span in doc.spans["timexes"]:
            timex = span._.timex
            # "3-5 March" is one span, and the labels have two.
            is_whole_range = (timex.range or "").startswith(f"{timex.value}/") and (
                (own := period_of(timex.value)) and timex.end and timex.end > own.end
            )
            values = timex.range.split("/") if is_whole_range else [timex.value]
            moments = [period.start for value in values if (period := period_of(value))]
            found.append(Found(span.start_char, span.end_char, values, moments))
        yield found


def by_dateparser(languages: list[str] | None, texts: Sequence[Dated]) -> Iterator[list[Found]]:
    for text, dct in texts:
        base = datetime.fromisoformat(dct).replace(tzinfo=None) if dct else None
        settings = {"RELATIVE_BASE": base} if base else None
        found, place = [], 0
        for words, moment in search_dates(text, languages, settings) or ():
            place = max(text.find(words, place), 0)
            found.append(Found(place, place + len(words), [], [moment.replace(tzinfo=None)]))
        yield found


def on_messages(find: Finder, records: Sequence[Record]) -> list[str]:
    """A label is right if any span that overlaps it is."""
    placed, valued, empty = [], [], []
    for record, found in zip(records, find([(x.text, x.dct) for x in records]), strict=True):
        if not record.timexes:
            empty.append(not found)
        for label in record.timexes or ():
            near = [x for x in found if x.start < label.end and label.start < x.end]
            value = _ZONE.sub(r"\1", label.value or "")
            valued.append(any(value in x.values for x in near))
            if period := period_of(value):
                placed.append(any(period.start <= y < period.end for x in near for y in x.moments))
    return [_percent(sum(x) / len(x)) if any(x) else "" for x in (placed, valued, empty)]


def value_f1(nlp: spacy.Language, records: Sequence[Record]) -> str:
    docs = nlp.pipe(make_docs(nlp, [(x.text, x.dct) for x in records]))
    scores = score_timexes(list(zip(records, map(to_record, docs), strict=True)))
    return _percent(scores["values_f"] or 0)


def milliseconds(find: Finder, texts: Sequence[Dated]) -> float:
    """For each text, after other texts have warmed it up."""
    list(find(texts[: len(texts) // 2]))
    timed, start = texts[len(texts) // 2 :], time.perf_counter()
    list(find(timed))
    return 1000 * (time.perf_counter() - start) / len(timed)


def _percent(share: float) -> str:
    return f"{100 * share:.1f}"


def main(corpus: Path, split: str) -> None:
    rules = spacy.blank("en")
    rules.add_pipe("discourse_timex_finder")
    rules.add_pipe("discourse_timex_normalizer")
    whole = spacy.load("en_discourse")
    whole.select_pipes(disable=whole.pipe_names[whole.pipe_names.index("event_dater") + 1 :])
    pipelines = {_RULES: rules, "`en_discourse`, up to the dater": whole}
    finders: dict[str, Finder] = {name: partial(by_pipeline, x) for name, x in pipelines.items()}
    finders['`search_dates(languages=["en"])`'] = partial(by_dateparser, ["en"])
    finders["`search_dates()`"] = partial(by_dateparser, None)

    messages = list(read_jsonl(_LABELS / f"{split}.jsonl"))
    news = list(
        read_jsonl(corpus / split / f"{'platinum' if split == 'test' else 'newswire'}.jsonl")
    )
    wars = list(read_jsonl(corpus / "dating" / split / "wikiwars.jsonl"))
    short, prose = (
        [(x.text, x.dct) for x in messages],
        sentences(((x.text, x.dct) for x in news), 300),
    )

    speeds = [
        [name, *(f"{milliseconds(find, texts):.2f}" for texts in (short, prose))]
        for name, find in finders.items()
    ]
    accuracy = [
        [name, *on_messages(find, messages)]
        + [value_f1(pipelines[name], x) if name in pipelines else "" for x in (news, wars)]
        for name, find in finders.items()
    ]
    header = ["Messages: placed", "Value", "No time found", "Newswire F1", "WikiWars F1"]
    print(table(["", *header], accuracy), end="\n\n")
    print(table(["Milliseconds", "A message", "A sentence of news"], speeds))
    print(f"\n{hardware()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "test")
