"""The commands that train a reader and measure it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import DiscourseError
from .commonsense import Backbone, ReaderName
from .reports import show_report

Questions = Annotated[Path, Argument(help="MCScript's XML, MCScript 2.0's TSV, or JSONL.")]
Indexes = Annotated[list[Path] | None, Option("--index", help="An index's folder. Repeatable.")]
Step = Annotated[int, Option(min=1, help="With 3, read every third passage.")]


def train(
    questions: Questions,
    output: Annotated[Path, Option("--output", "-o", help="The reader's folder.")],
    dev: Annotated[Path | None, Option(help="Questions to score after each epoch.")] = None,
    indexes: Indexes = None,
    backbone: Annotated[
        str, Option(help="An encoder laid out like BERT: a hub name or a folder.")
    ] = "cross-encoder/nli-MiniLM2-L6-H768",
    frozen_layers: Annotated[int, Option(min=0)] = 1,
    rank: Annotated[int, Option(min=0, help="The adapters' rank. 0 trains whole layers.")] = 8,
    epochs: Annotated[int, Option(min=1)] = 2,
    learn_rate: Annotated[float, Option(min=0)] = 0.0006,
    evidence_share: Annotated[
        float, Option(min=0, max=1, help="How many of the passages come with evidence.")
    ] = 0.12,
    seed: int = 0,
) -> None:
    """Fine-tune an encoder to answer questions. With indexes, it learns to read evidence too."""
    from ..commonsense import Index, Reader
    from ..commonsense._evaluation import accuracy, outcomes
    from ..commonsense._questions import read_stories
    from ..commonsense._training import Recipe, train_reader

    stories, held_out = read_stories(questions), read_stories(dev) if dev else []

    def report(reader: Reader) -> str:
        return f"dev accuracy {accuracy(outcomes(reader, held_out, 'Dev')):.1%}"

    recipe = Recipe(backbone, frozen_layers, rank, epochs, learn_rate, evidence_share, seed)
    loaded = [Index.load(path) for path in indexes or ()]
    train_reader(stories, output, recipe, loaded, report if held_out else None)
    print(f"Saved {output}")


def evaluate(
    questions: Questions,
    reader: ReaderName = None,
    indexes: Indexes = None,
    seen: Annotated[
        Path | None, Option(help="The training questions: score unseen passages apart.")
    ] = None,
    kind: Annotated[str | None, Option("--type", help="Only the questions of this type.")] = None,
    step: Step = 1,
    backbone: Backbone = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Also write it here.")] = None,
) -> None:
    """Score a reader. With indexes, compare each under each strategy with no retrieval."""
    from ..commonsense import Index, Reader
    from ..commonsense._evaluation import accuracy_table, outcomes, retrieval_table
    from ..commonsense._questions import Story, read_stories
    from ..commonsense._retrieval import STRATEGIES
    from ..training.overlap import OverlapIndex

    if output is not None and output.resolve() in {x.resolve() for x in (questions, seen) if x}:
        raise DiscourseError(f"{output} is an input. Name another output.")
    stories = [
        Story(text, kept)
        for text, asked in read_stories(questions)[::step]
        if (kept := [x for x in asked if kind in (None, x.kind)])
    ]
    if not stories:
        raise DiscourseError(f"{questions} has no question of the type {kind!r}.")
    overlap = OverlapIndex(story.text for story in read_stories(seen)) if seen else None
    plain = Reader.load(reader, backbone=backbone)
    folders = indexes or []
    names = [x.name if [y.name for y in folders].count(x.name) == 1 else str(x) for x in folders]
    retrieving = {
        f"{name}, {strategy}": Reader(plain._scorer, index, strategy)
        for name, index in zip(names, map(Index.load, folders), strict=True)
        for strategy in STRATEGIES
    }
    found = outcomes(plain, stories, "No retrieval")
    tables = [accuracy_table(found, overlap)]
    if retrieving:
        others = {name: outcomes(x, stories, name) for name, x in retrieving.items()}
        tables.append(retrieval_table(found, others))
    show_report("\n\n".join(tables) + "\n", output)
