"""CPU time on long articles, on text with no punctuation and on a rule of `=` signs.

Takes a JSONL file of articles. The last column counts the decoder's warnings.
"""

import re
import sys
import time
import warnings
from pathlib import Path

import spacy
from common import Dated, hardware, make_docs, table, words

from spacy_discourse.formats import read_jsonl


def measure(nlp: spacy.Language, texts: list[Dated]) -> list[object]:
    start, linking = time.process_time(), 0.0
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for doc in make_docs(nlp, texts):
            for name, pipe in nlp.pipeline:
                before = time.process_time()
                pipe(doc)
                linking += time.process_time() - before if name == "temporal_linker" else 0
            list(doc._.timeline)
    limits = sum("ILP" in str(warning.message) for warning in caught)
    return [words(texts), f"{time.process_time() - start:.1f} s", f"{linking:.1f} s", limits]


def main(articles: Path) -> None:
    texts = [(record.text, record.dct) for record in read_jsonl(articles)]
    spoken = re.sub(r"[^\w\s]", "", " ".join(text for text, _ in texts).lower()).split()
    cases: dict[str, list[Dated]] = {
        "Articles": texts,
        "No punctuation": [(" ".join(spoken[:5000]), None)],
        "No punctuation, longer": [(" ".join(spoken[:20_000]), None)],
        "10,000 = signs": [("=" * 10_000, None)],
    }
    nlp = spacy.load("en_discourse")
    nlp("Ana left on Monday.")
    rows = [[name, *measure(nlp, case)] for name, case in cases.items()]
    print(f"{hardware()}.\n")
    print(table(["Text", "Words", "In all", "Linker", "Limits reached"], rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
