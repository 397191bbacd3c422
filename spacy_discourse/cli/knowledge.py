"""The commands that make knowledge graphs and their tables."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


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


COMMANDS: list[Callable] = [embed]
