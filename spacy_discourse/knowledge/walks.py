"""Word vectors from random walks over a graph (Pandit 2021, section 6.3).

Each walk names the concepts that it passes, and word2vec reads the walks as sentences.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy

from .graph import Graph
from .table import VectorTable


class _Choices:
    """A weighted choice for each row, drawn for many rows at once."""

    def __init__(self, rows: Sequence[dict[int, int]]) -> None:
        self._options = numpy.array([option for row in rows for option in row])
        self._bounds = numpy.cumsum([weight for row in rows for weight in row.values()])
        self._totals = numpy.array([sum(row.values()) for row in rows])
        self._starts = numpy.cumsum(self._totals) - self._totals

    def draw(self, rows: numpy.ndarray, random: numpy.random.Generator) -> numpy.ndarray:
        tickets = self._starts[rows] + random.integers(self._totals[rows])
        return self._options[numpy.searchsorted(self._bounds, tickets, side="right")]


class _Walks:
    """The same walks at every iteration, as word2vec needs, without holding them in memory."""

    def __init__(self, graph: Graph, rounds: int, length: int, seed: int) -> None:
        self.words = sorted({word for words in graph.words.values() for word in words})
        self._rounds, self._length, self._seed = rounds, length, seed
        word_ids = {word: i for i, word in enumerate(self.words)}
        concept_ids = {concept: i for i, concept in enumerate(graph.words)}
        names = [{word_ids[w]: n + 1 for w, n in words.items()} for words in graph.words.values()]
        senses: dict[int, dict[int, int]] = defaultdict(dict)
        for concept, words in enumerate(names):
            for word, weight in words.items():
                senses[word][concept] = weight
        neighbours: list[dict[int, int]] = [{i: 1} for i in range(len(names))]
        for a, b in sorted(graph.edges):
            neighbours[concept_ids[a]][concept_ids[b]] = 2
            neighbours[concept_ids[b]][concept_ids[a]] = 2
        self._names = _Choices(names)
        self._senses = _Choices([senses[word] for word in range(len(self.words))])
        self._neighbours = _Choices(neighbours)

    def __iter__(self) -> Iterator[list[str]]:
        random = numpy.random.default_rng(self._seed)
        words = numpy.array(self.words, dtype=object)
        for _ in range(self._rounds):
            # One walk starts at every word, so that rare words get vectors too.
            steps = [random.permutation(len(words))]
            concepts = self._senses.draw(steps[0], random)
            for _ in range(self._length - 1):
                concepts = self._neighbours.draw(concepts, random)
                steps.append(self._names.draw(concepts, random))
            yield from words[numpy.stack(steps, axis=1)].tolist()


def embed_by_walks(
    graph: Graph, *, width: int = 48, rounds: int = 12, length: int = 10, seed: int = 0
) -> VectorTable:
    from gensim.models import Word2Vec

    walks = _Walks(graph, rounds, length, seed)
    # One worker, since more would make the result differ from run to run.
    model = Word2Vec(
        walks, vector_size=width, sg=1, min_count=1, epochs=1, alpha=0.05, workers=1, seed=seed
    )
    vectors = model.wv[walks.words]
    return VectorTable.from_floats(walks.words, vectors - vectors.mean(axis=0))
