"""The command that turns a graph into the attributer's table."""

import sys
import time
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import DiscourseError


class Method(StrEnum):
    walks = auto()
    wnv = auto()
    path2vec = auto()
    ukge = auto()


class GraphFormat(StrEnum):
    wordnet = auto()
    lmf = auto()
    conceptnet = auto()
    verbocean = auto()
    temprob = auto()
    triples = auto()


class Similarity(StrEnum):
    shp = auto()
    lch = auto()
    wup = auto()
    jcn = auto()


def embed(
    graph: Annotated[
        Path,
        Argument(help="WordNet's folder, WN-LMF, ConceptNet, VerbOcean, TemProb or TSV triples."),
    ],
    output: Path,
    width: Annotated[int, Option(min=1)] = 48,
    rounds: Annotated[
        int, Option(min=1, help="Walks from each word or concept; for ukge, passes over the facts.")
    ] = 12,
    method: Method = Method.walks,
    similarity: Annotated[
        Similarity | None,
        Option(help="For path2vec: shortest path, Leacock-Chodorow, Wu-Palmer, Jiang-Conrath."),
    ] = None,
    information_content: Annotated[
        Path | None, Option(help="For jcn: counts such as NLTK's ic-brown.dat.")
    ] = None,
    symmetric: Annotated[
        bool, Option("--symmetric", help="For ukge: a score that ignores a fact's direction.")
    ] = False,
    senses: Annotated[
        bool, Option("--senses", help="Store each sense too, for Lesk and averaging.")
    ] = False,
    graph_format: Annotated[GraphFormat | None, Option(help="By default, the first line.")] = None,
    seed: Annotated[int, Option(min=0)] = 0,
) -> None:
    """Make the attributer's table from a knowledge graph."""
    from ..knowledge.graph import read_graph

    if similarity and method != Method.path2vec:
        raise DiscourseError("--similarity needs --method path2vec.")
    if information_content and similarity != Similarity.jcn:
        raise DiscourseError("--information-content needs --method path2vec --similarity jcn.")
    if symmetric and method != Method.ukge:
        raise DiscourseError("--symmetric needs --method ukge.")
    if output.resolve() == graph.resolve():
        raise DiscourseError(f"{output} is the graph. Name another output.")
    print(f"Embedding {graph}. All of WordNet takes up to five minutes.", flush=True)
    source = read_graph(graph, graph_format)
    if method == Method.path2vec:
        from ..knowledge.path2vec import embed_by_path2vec

        table = embed_by_path2vec(
            source,
            similarity=similarity or Similarity.shp,
            information_content=information_content,
            width=width,
            rounds=rounds,
            senses=senses,
            seed=seed,
        )
    elif method == Method.ukge:
        from ..knowledge.ukge import embed_by_ukge

        table = embed_by_ukge(
            source, directed=not symmetric, width=width, rounds=rounds, senses=senses, seed=seed
        )
    else:
        from ..knowledge.factorisation import embed_by_factorisation
        from ..knowledge.matrices import Matrices
        from ..knowledge.walks import embed_by_walks

        if method == Method.wnv:
            table = embed_by_factorisation(source, width=width, seed=seed)
        else:
            table = embed_by_walks(source, width=width, rounds=rounds, seed=seed)
        if senses:
            table = Matrices(source).with_senses(table)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(table.to_bytes())
    print(f"{output}: {len(table.index)} entries")
    print(cost())


def cost() -> str:
    """What this process has used so far."""
    used = f"Took {time.process_time():.0f} s of CPU"
    if sys.platform == "win32":
        return used
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return f"{used} and {peak / 1e9:.1f} GB of memory"
