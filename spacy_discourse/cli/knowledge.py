"""The commands that make knowledge graphs and their tables."""

import random
import sys
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import DiscourseError

_BRIDGING = ("mention_detector", "bridging_resolver")


def embed(
    graph: Annotated[Path, Argument(help="WordNet's database folder, or a WN-LMF file.")],
    output: Path,
    width: int = 48,
    rounds: Annotated[int, Option(help="Walks that start at each word.")] = 12,
) -> None:
    """Make the attributer's table from random walks over a lexical graph."""
    from ..knowledge.graph import read_graph
    from ..knowledge.walks import embed_by_walks

    print(f"Embedding {graph}. All of WordNet takes about five minutes.", flush=True)
    table = embed_by_walks(read_graph(graph), width=width, rounds=rounds)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(table.to_bytes())
    print(f"{output}: {len(table.index)} entries")


def order_graph(
    inputs: Annotated[
        list[Path], Argument(help="What annotate reads, TimeML, or XML with <text> elements.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The counts, in TemProb's format.")],
    pipeline: Annotated[str, Option(help="An installed pipeline, or a folder.")] = "en_discourse",
    max_words: Annotated[
        int | None, Option(min=1, help="Read a random sample of the texts, of about this size.")
    ] = None,
    text_field: Annotated[str, Option(help="The key, column or element of the text.")] = "text",
) -> None:
    """Count which events precede which, as a pipeline reads your texts."""
    from tqdm import tqdm

    from ..formats.raw_texts import read_raw_texts
    from ..formats.sources import reads_from
    from ..knowledge.priors import OrderPriors
    from . import loading

    if output.is_file() and any(reads_from(path, output) for path in inputs):
        raise DiscourseError(f"{output} is an input. Name another output, or delete it.")
    # All are read first, so that a bad file stops the command before the slow part.
    texts = _sample(list(read_raw_texts(inputs, text_field)), max_words)
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp = loading.load_pipeline(pipeline)
    priors = OrderPriors()
    with nlp.select_pipes(disable=[name for name in _BRIDGING if name in nlp.pipe_names]):
        for text, dct in tqdm(texts, unit="text", disable=None):
            doc = nlp.make_doc(text)
            doc._.dct = dct
            priors.add_links(nlp(doc))
    if not priors:
        raise DiscourseError(f"{pipeline} linked no two events in these texts.")
    priors.to_file(output)
    words = sum(len(text.split()) for text, _ in texts)
    print(f"{output}: {len(priors)} pairs from {len(texts)} texts, {words} words; {_cost()}")


def _sample(texts: list[tuple[str, Any]], max_words: int | None) -> list[tuple[str, Any]]:
    if max_words is None:
        return texts
    random.Random(0).shuffle(texts)
    words_before = accumulate((len(text.split()) for text, _ in texts), initial=0)
    return [text for text, words in zip(texts, words_before, strict=False) if words < max_words]


def _cost() -> str:
    cost = f"{time.process_time():.0f} s of CPU"
    if sys.platform == "win32":
        return cost
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return f"{cost}, {peak / 1e9:.1f} GB at the peak"


COMMANDS: list[Callable] = [embed, order_graph]
