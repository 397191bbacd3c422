"""Time and memory on one long document, or with `stream`, memory over many short ones."""

import resource
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path

import psutil
import spacy
from common import documents, hardware, make_docs, sentences, table

_MB = 10**6
_SIZES = (10_000, 100_000)
_STREAMED = 10_000


def one_document(pipeline: str, corpus: Path, size: int) -> None:
    """Prints the seconds, and the process's peak memory."""
    texts = documents(corpus)
    # Both sizes are made of the same paragraphs, so that only the length differs.
    paragraphs, count = [], 0
    for paragraph in (x for text, _ in texts[::3] + texts[1::3] for x in text.split("\n\n")):
        if count < _SIZES[0]:
            paragraphs.append(paragraph)
            count += len(paragraph.split())
    parts = paragraphs * (size // _SIZES[0])
    nlp = spacy.load(pipeline)
    nlp(" ".join(paragraphs)[:15_000])
    (doc,) = make_docs(nlp, [("\n\n".join(parts), "2024-01-01")])
    start = time.perf_counter()
    nlp(doc)
    seconds = time.perf_counter() - start
    print(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / _MB)


def stream(pipeline: str, corpus: Path) -> None:
    """Prints the memory in use after each tenth of the texts."""
    nlp = spacy.load(pipeline)
    texts = sentences(documents(corpus, "train", ["gum", "newswire"]), _STREAMED)
    docs = nlp.pipe(make_docs(nlp, islice(cycle(texts), _STREAMED)))
    for number, _ in enumerate(docs, start=1):
        if number % (_STREAMED // 10) == 0:
            print(f"{number} texts: {psutil.Process().memory_info().rss / _MB:.0f} MB")


def main(corpus: Path, pipeline: str) -> None:
    def measure(job: object) -> list[float]:
        """Each in a process of its own, which starts with no memory in use."""
        command = [sys.executable, __file__, str(corpus), pipeline, str(job)]
        return [*map(float, subprocess.check_output(command).split())]

    sizes = {size: measure(size) for size in _SIZES}
    rows = [
        [f"{size:,}", f"{seconds:.1f} s", f"{seconds / sizes[_SIZES[0]][0]:.1f}", f"{peak:.0f} MB"]
        for size, (seconds, peak) in sizes.items()
    ]
    print(f"{pipeline} on {hardware()}.\n")
    print(table(["Words in one document", "Time", "Ratio", "Peak memory"], rows))


if __name__ == "__main__":
    corpus, pipeline, *job = sys.argv[1:]
    if not job:
        main(Path(corpus), pipeline)
    elif job == ["stream"]:
        stream(pipeline, Path(corpus))
    else:
        one_document(pipeline, Path(corpus), int(job[0]))
