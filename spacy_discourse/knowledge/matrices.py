"""A graph as sparse matrices, which carry vectors from words to concepts and back."""

import re
from collections.abc import Sequence

import numpy
from scipy.sparse import csr_array, diags_array
from spacy.lang.en.stop_words import STOP_WORDS

from .graph import Graph
from .senses import Senses, unit
from .table import VectorTable, quantise

_WORD = re.compile(r"[^\W_]+")


class Matrices:
    """Over all the graph's concepts or some, and over their words in alphabetical order."""

    def __init__(self, graph: Graph, concepts: Sequence[str] | None = None) -> None:
        self._graph = graph
        self.concepts = list(graph.words if concepts is None else concepts)
        self.concept_ids = {concept: i for i, concept in enumerate(self.concepts)}
        self.words = sorted({word for concept in self.concepts for word in graph.words[concept]})
        word_ids = {word: i for i, word in enumerate(self.words)}
        uses = [
            (word_ids[word], i, count + 1)
            for i, concept in enumerate(self.concepts)
            for word, count in graph.words[concept].items()
        ]
        rows, columns, counts = numpy.array(uses).T
        # (words, concepts): one more than the times that the word is used in that sense.
        self.uses = sparse(rows, columns, (len(self.words), len(self.concepts)), counts)

    def adjacency(self) -> csr_array:
        """(concepts, concepts): 1 where any edge joins the two, in either direction."""
        ids = self.concept_ids
        pairs = [(ids[a], ids[b]) for a, b in self._graph.edges if a in ids and b in ids]
        heads, tails = numpy.array(pairs, int).reshape(-1, 2).T
        directed = sparse(heads, tails, (len(ids), len(ids)))
        return (directed + directed.T).sign()

    def table_of_concepts(self, vectors: numpy.ndarray, *, senses: bool) -> VectorTable:
        """A word's vector is the mean of its concepts', weighted by use."""
        rows = quantise(shares(self.uses) @ unit(vectors))
        return VectorTable(self.words, rows, self._senses(vectors) if senses else None)

    def with_senses(self, table: VectorTable) -> VectorTable:
        """A concept's vector is that of its own words plus that of its neighbours' words.

        A word counts by the share of its uses that have the sense, so "bank" lends little to a
        river's bank, and "riverside" a lot.
        """
        own = shares(self.uses).T @ unit(table.rows)
        vectors = unit(own) + unit(self.adjacency() @ own)
        return VectorTable(self.words, table.rows, self._senses(vectors))

    def _senses(self, vectors: numpy.ndarray) -> Senses:
        uses, graph = self.uses.tocoo(), self._graph
        # Where counts tie, "bank.n.01" goes before "bank.n.02".
        ranks = numpy.argsort(numpy.argsort(self.concepts))
        commonest_first = numpy.lexsort((ranks[uses.col], -uses.data, uses.row))
        return Senses(
            self.concepts,
            "".join(graph.parts_of_speech.get(x, "")[:1] or "?" for x in self.concepts),
            [self._signature(concept) for concept in self.concepts],
            quantise(unit(vectors)),
            self.uses.indptr,
            uses.col[commonest_first],
        )

    def _signature(self, concept: str) -> str:
        text = " ".join([self._graph.definitions.get(concept, ""), *self._graph.words[concept]])
        return " ".join(sorted(set(_WORD.findall(text.lower())) - STOP_WORDS))


def sparse(
    rows: numpy.ndarray,
    columns: numpy.ndarray,
    shape: tuple[int, int],
    values: numpy.ndarray | None = None,
) -> csr_array:
    values = numpy.ones(len(rows)) if values is None else values
    return csr_array((values.astype("float32"), (rows, columns)), shape=shape)


def shares(matrix: csr_array) -> csr_array:
    """Each row divided by its sum."""
    return csr_array(diags_array(1 / matrix.sum(axis=1).clip(min=1e-9)) @ matrix)
