"""Time and memory of `merge_timelines` on 1,000 and on 10,000 annotated documents.

Only the model-labelled folders of assets/model-labels/same-events are annotated: three short
texts of one matter each. They are then copied, with their annotations. Each copy has other names,
and its years are moved by one of 16 amounts, so that some copies share their dates. The copies
keep their words and their vectors, which gives blocking its worst case. The rows per document
show whether they were kept apart. The Docs are all in memory, and count towards its peak.
"""

import random
import re
import resource
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import Any

import spacy
from common import hardware, make_docs, table
from spacy.tokens import Doc, DocBin, Span

from spacy_discourse import merge_timelines
from spacy_discourse.formats.same_events import read_same_events

_FOLDERS = Path(__file__).parent.parent / "assets" / "model-labels" / "same-events"
_SIZES = (1_000, 10_000)
_ERAS, _MB = 16, 10**6
_SYNTAX = ["TAG", "POS", "MORPH", "HEAD", "DEP"]


def copies(originals: Sequence[Doc]) -> Iterator[Doc]:
    names = [_names(doc) for doc in originals]
    for number in count():
        shuffled = "".join(random.Random(number).sample(string.ascii_lowercase, 26))
        cipher = str.maketrans(string.ascii_letters, shuffled + shuffled.upper())
        for doc, own in zip(originals, names, strict=True):
            yield _copy(doc, _disguise(own, cipher, 4 * (number % _ERAS)))


def _names(doc: Doc) -> set[str]:
    times = {token.i for span in doc.spans["timexes"] for token in span}
    return {x.text for x in doc if x.pos_ == "PROPN" and x.i not in times and len(x) > 2}


def _disguise(names: set[str], cipher: dict[int, int], years: int) -> Callable[[str], str]:
    """What it puts in has the length of what it takes out, so all offsets hold."""

    def replacement(match: re.Match) -> str:
        if match[1]:
            return str(int(match[1]) + years)
        return match[0].translate(cipher) if match[0] in names else match[0]

    return lambda text: re.sub(r"\b((?:19|20)\d\d)\b|[A-Z]\w+", replacement, text)


def _copy(doc: Doc, disguise: Callable[[str], str]) -> Doc:
    def disguised(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: disguised(x) for key, x in value.items()}
        if isinstance(value, list | tuple):
            return [disguised(x) for x in value]
        return disguise(value) if isinstance(value, str) else value

    words, lemmas = ([disguise(getattr(x, name)) for x in doc] for name in ("text", "lemma_"))
    copy = Doc(doc.vocab, words, [bool(x.whitespace_) for x in doc], lemmas=lemmas)
    copy.from_array(_SYNTAX, doc.to_array(_SYNTAX))  # type: ignore[arg-type]
    for name, group in doc.spans.items():
        copy.spans[name] = [Span(copy, x.start, x.end, x.label) for x in group]
        copy.spans[name].attrs = disguised(group.attrs)
    return copy


def measure(originals: Path, size: int) -> None:
    """Prints words, rows, seconds, and the peak memory before and after merging."""
    docs = list(islice(copies([*DocBin().from_disk(originals).get_docs(_vocab())]), size))
    merge_timelines(docs[:3]).including().to_records()
    before, start = _peak(), time.perf_counter()
    rows = len(merge_timelines(docs).including())
    seconds = time.perf_counter() - start
    print(sum(len(doc.text.split()) for doc in docs), rows, seconds, before, _peak())


def _vocab() -> spacy.vocab.Vocab:
    return spacy.blank("en").vocab


def _peak() -> float:
    """`ru_maxrss` starts from that of the parent, which is why the parent loads no pipeline."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / _MB


def annotate(output: Path, pipeline: str) -> None:
    nlp = spacy.load(pipeline)
    records = [x for file in sorted(_FOLDERS.glob("*.txt")) for x in read_same_events(file)]
    DocBin(docs=nlp.pipe(make_docs(nlp, [(x.text, x.dct) for x in records]))).to_disk(output)


def main(pipeline: str = "en_discourse", *sizes: str) -> None:
    def run(*arguments: object) -> str:
        """Each in a process of its own."""
        command = [sys.executable, __file__, *map(str, arguments)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    rows, times = [], []
    with tempfile.TemporaryDirectory() as folder:
        originals = Path(folder, "originals.spacy")
        run("--annotate", originals, pipeline)
        for size in map(int, sizes or _SIZES):
            words, found, seconds, before, peak = map(
                float, run("--measure", originals, size).split()
            )
            times.append(seconds)
            cells = words, found / size, seconds, seconds / times[0], before, peak
            rows.append([f"{size:,}", *map("{:,.{}f}".format, cells, (0, 2, 1, 1, 0, 0))])
    header = ["Documents", "Words", "Rows each", "Seconds", "Ratio", "MB before", "Peak MB"]
    print(f"{pipeline}, {hardware()}\n\n{table(header, rows)}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--annotate", output, name]:
            annotate(Path(output), name)
        case ["--measure", path, size]:
            measure(Path(path), int(size))
        case arguments:
            main(*arguments)
