"""The commands that index knowledge and answer questions with it."""

import json
from dataclasses import asdict
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import DiscourseError

ReaderName = Annotated[
    str | None,
    Option("--reader", help="A trained reader's folder, or a text-to-text model. Default: ours."),
]
Backbone = Annotated[str | None, Option(help="A local copy of the reader's backbone.")]
MovedEmbedder = Annotated[str | None, Option(help="A local copy of the index's embedder.")]


class Strategy(StrEnum):
    question_answer = "question-answer"
    question_passage_answer = "question-passage-answer"


def index(
    sources: Annotated[
        list[Path],
        Argument(help="ConceptNet, Visual Genome's regions, tables, or a sentence on each line."),
    ],
    output: Annotated[Path, Option("--output", "-o", help="The index's folder.")],
    compressed: Annotated[
        bool, Option("--compressed", help="For millions of lines: small, quick and approximate.")
    ] = False,
    embedder: Annotated[
        str, Option(help="A sentence-transformers model: a hub name or a folder.")
    ] = "sentence-transformers/all-MiniLM-L6-v2",
    min_words: Annotated[int, Option(min=1, help="Drop shorter lines. Articles do not count.")] = 3,
    text_field: Annotated[str, Option(help="The key or column of a table's text.")] = "text",
) -> None:
    """Embed sentences, and save them as an index."""
    from ..commonsense import Index, read_sentences
    from ..commonsense._folders import check_replaceable
    from ..commonsense._index import FILES

    check_replaceable(output, FILES)
    built = Index.build(
        chain.from_iterable(read_sentences(path, text_field=text_field) for path in sources),
        embedder=embedder,
        compressed=compressed,
        min_words=min_words,
        progress=True,
    )
    built.save(output)
    print(f"{output}: {len(built):,} sentences")


def search(
    index: Annotated[Path, Argument(help="The folder that the index command wrote.")],
    query: str,
    k: Annotated[int, Option("-k", min=1, help="How many lines.")] = 10,
    embedder: MovedEmbedder = None,
) -> None:
    """Print the lines of an index that are nearest to a query."""
    from ..commonsense import Index
    from ..display.text import printable

    for hit in Index.load(index, embedder=embedder).search(query, k):
        print(f"{hit.score:.2f}  {printable(hit.text)}")


def answer(
    passage: Annotated[Path, Argument(help="A text file, or - for standard input.")],
    question: str,
    choices: Annotated[list[str], Argument(help="The possible answers.")],
    evidence: Annotated[
        list[str] | None, Option(help="A line to read first, in place of retrieval. Repeatable.")
    ] = None,
    index: Annotated[Path | None, Option(help="Retrieve evidence from this index.")] = None,
    strategy: Strategy = Strategy.question_answer,
    as_json: Annotated[bool, Option("--json", help="Print the answer as JSON.")] = False,
    reader: ReaderName = None,
    backbone: Backbone = None,
    embedder: MovedEmbedder = None,
) -> None:
    """Choose the best answer to a question about a passage."""
    from ..commonsense import Reader
    from ..display.text import printable

    text = _only_text(passage)
    found = Reader.load(
        reader, index=index, strategy=strategy.value, backbone=backbone, embedder=embedder
    ).answer(text, question, choices, evidence=evidence or None)
    if as_json:
        print(json.dumps(asdict(found)))
        return
    for i, (choice, score) in enumerate(zip(choices, found.scores, strict=True)):
        print(f"{'*' if i == found.index else ' '} {score:.2f}  {printable(choice)}")
    if found.evidence:
        print("Evidence", *(f"  {printable(line)}" for line in found.evidence), sep="\n")
    if found.is_cut:
        read, whole = len(found.passage.split()), len(text.split())
        print(f"Read the most relevant {read:,} of the passage's {whole:,} words.")


def _only_text(path: Path) -> str:
    from ..io.raw_texts import read_raw_texts

    texts = [text for text, _ in read_raw_texts([path])]
    if len(texts) != 1:
        raise DiscourseError(f"{path} holds {len(texts)} texts. Give one passage.")
    if not texts[0].strip():
        raise DiscourseError(f"{path} holds no text.")
    return texts[0]
