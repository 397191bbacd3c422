"""Checks on the graph tables: python benchmarks/knowledge.py output/graphs assets

SimLex-999 and WordSim-353, which people rated, come with gensim.
"""

import random
import sys
from pathlib import Path

import numpy
import torch
from common import table
from gensim.test.utils import datapath
from scipy.stats import spearmanr

from spacy_discourse.knowledge.graph import Graph, order_graph, read_graph
from spacy_discourse.knowledge.path2vec import sample_pairs
from spacy_discourse.knowledge.priors import OrderPriors
from spacy_discourse.knowledge.senses import unit
from spacy_discourse.knowledge.table import VectorTable
from spacy_discourse.knowledge.taxonomy import SIMILARITIES, Taxonomy
from spacy_discourse.knowledge.ukge import fit_confidence

_HELD_OUT = 50_000


def rated(vectors: VectorTable, name: str) -> str:
    lines = Path(datapath(name)).read_text().lower().splitlines()
    pairs = [line.split("\t") for line in lines if not line.startswith("#")]
    pairs = [pair for pair in pairs if pair[0] in vectors.index and pair[1] in vectors.index]
    a, b = (unit(vectors.rows[[vectors.index[pair[end]] for pair in pairs]]) for end in (0, 1))
    correlation = spearmanr((a * b).sum(axis=1), [float(pair[2]) for pair in pairs])[0]
    return f"{correlation:.2f} ({len(pairs)})"


def nearest(vectors: VectorTable, word: str) -> str:
    rows, words = unit(vectors.rows), list(vectors.index)
    order = numpy.argsort(-rows @ rows[vectors.index[word]])[:4]
    return ", ".join([words[i].replace("_", " ") for i in order if words[i] != word][:3])


def word_checks(tables: dict[str, VectorTable], wordnet: Graph) -> str:
    concepts = [x for x, part in wordnet.parts_of_speech.items() if part in "nv"]
    wanted = {word for concept in concepts for word in wordnet.words[concept]}
    rows = []
    for name, vectors in tables.items():
        has_vector = numpy.asarray(vectors.rows.any(axis=1))
        found = sum(word in wanted and has_vector[i] for word, i in vectors.index.items())
        ratings = rated(vectors, "simlex999.txt"), rated(vectors, "wordsim353.tsv")
        rows.append([name, f"{found / len(wanted):.1%}", *ratings, nearest(vectors, "arrest")])
    header = ["Table", "Nouns and verbs", "SimLex-999", "WordSim-353", 'Nearest to "arrest"']
    return table(header, rows)


def path2vec_checks(tables: dict[str, VectorTable], taxonomy: Taxonomy) -> str:
    """Pairs that are drawn as in training, less those that training drew."""

    def codes(pairs: numpy.ndarray) -> numpy.ndarray:
        return pairs.min(axis=0).astype("int64") * taxonomy.size + pairs.max(axis=0)

    fresh, seen = sample_pairs(taxonomy, 1, seed=1), sample_pairs(taxonomy, 12, seed=0)
    a, b = fresh[:, ~numpy.isin(codes(fresh), codes(seen))][:, :_HELD_OUT]
    rows = []
    for measure in SIMILARITIES:
        senses = tables[f"path2vec-{measure}"].senses
        assert senses is not None, "Embed Path2vec with --senses."
        vectors = unit(senses.rows)
        cosines, targets = (vectors[a] * vectors[b]).sum(axis=1), taxonomy.similarity(measure, a, b)
        correlations = spearmanr(cosines, targets)[0], numpy.corrcoef(cosines, targets)[0, 1]
        rows.append([measure, *(f"{x:.2f}" for x in correlations)])
    return table(["Similarity", "Spearman", "Pearson"], rows)


def order_checks(priors: OrderPriors) -> str:
    """A tenth of the pairs are held out. A tie between the directions counts as half right."""
    pairs = [(a, b) for a, b in priors.pairs() if a != b]
    held = set(random.Random(0).sample(pairs, len(pairs) // 10))
    graph = order_graph(priors)
    graph.facts = {x: p for x, p in graph.facts.items() if tuple(sorted(x[::2])) not in held}
    ids = {concept: i for i, concept in enumerate(graph.words)}
    shares = {pair: priors.features(*pair) for pair in sorted(held)}
    leanings = {pair: before - after for pair, (before, after, *_) in shares.items()}
    ordered = [pair if leaning > 0 else pair[::-1] for pair, leaning in leanings.items() if leaning]
    rows = []
    for name, directed in (("Symmetric", False), ("Directed", True)):
        model, relations = fit_confidence(graph, directed=directed)
        facts = torch.tensor([(ids[a], relations.index("before"), ids[b]) for a, b in ordered])
        margins = model(facts)[0] - model(facts.flip(1))[0]
        rows.append([name, f"{(margins.sign().mean() + 1) / 2:.1%}"])
    return table(["Score", f"Order right, of {len(ordered):,} pairs"], rows)


def main(folder: Path, assets: Path) -> None:
    tables = {x.stem: VectorTable.from_bytes(x.read_bytes()) for x in sorted(folder.glob("*.npz"))}
    wordnet = read_graph(assets / "nltk_data/corpora/wordnet")
    taxonomy = Taxonomy(wordnet, assets / "nltk_data/corpora/wordnet_ic/ic-brown.dat")
    print(word_checks(tables, wordnet), path2vec_checks(tables, taxonomy), sep="\n\n", end="\n\n")
    print(order_checks(OrderPriors.from_file(folder / "event-order.tsv")))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
