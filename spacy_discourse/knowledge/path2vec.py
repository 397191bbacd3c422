"""Concept vectors whose cosines fit a graph similarity (Kutuzov et al. 2019)."""

from pathlib import Path

import numpy
from scipy.sparse import coo_array, csr_array
from thinc.api import Adam

from .graph import Graph
from .senses import unit
from .table import VectorTable
from .taxonomy import Taxonomy

_BATCH = 200_000
_MIN_STEPS = 150
_LEARN_RATE = 0.02
# The weight of the term that draws a concept to its neighbours.
_ALPHA = 0.1
# A round pairs each concept with the ends of walks this long; 0 is any concept at all.
_WALK_LENGTHS = (1, 2, 3, 4, 6, 0, 0, 0)


def sample_pairs(taxonomy: Taxonomy, rounds: int, seed: int) -> numpy.ndarray:
    """(2, pairs), shuffled. Random pairs alone would hardly ever be near each other."""
    random = numpy.random.default_rng(seed)
    links = csr_array(taxonomy.parents + taxonomy.parents.T)
    starts = numpy.tile(numpy.arange(taxonomy.size), rounds)
    ends, here = [], starts
    for step in range(1, max(_WALK_LENGTHS) + 1):
        here = _neighbours(links, here, random)
        if step in _WALK_LENGTHS:
            ends.append(here)
    ends += [random.integers(taxonomy.size, size=len(starts)) for x in _WALK_LENGTHS if not x]
    pairs = numpy.stack([numpy.tile(starts, len(ends)), numpy.concatenate(ends)])
    kept = numpy.flatnonzero((pairs[0] != pairs[1]) & (pairs[1] < taxonomy.size))
    return pairs[:, random.permutation(kept)].astype("int32")


def _neighbours(
    links: csr_array, nodes: numpy.ndarray, random: numpy.random.Generator
) -> numpy.ndarray:
    """A neighbour of each node, or the node itself if it has none."""
    degrees = numpy.diff(links.indptr)[nodes]
    places = links.indptr[nodes] + random.integers(degrees.clip(min=1))
    return numpy.where(degrees > 0, links.indices.take(places, mode="clip"), nodes)


def embed_by_path2vec(
    graph: Graph,
    *,
    similarity: str = "shp",
    information_content: Path | None = None,
    width: int = 48,
    rounds: int = 12,
    senses: bool = False,
    seed: int = 0,
) -> VectorTable:
    taxonomy = Taxonomy(graph, information_content)
    vectors = _fit(taxonomy, similarity, width, rounds, seed)
    return taxonomy.matrices.table_of_concepts(vectors, senses=senses)


def _fit(taxonomy: Taxonomy, similarity: str, width: int, rounds: int, seed: int) -> numpy.ndarray:
    pairs, size = sample_pairs(taxonomy, rounds, seed), taxonomy.size
    targets = taxonomy.similarity(similarity, *pairs)
    random = numpy.random.default_rng(seed)
    links = csr_array((taxonomy.parents + taxonomy.parents.T)[:size, :size])
    # Concepts that share ancestors start out close, which saves most of the steps.
    noise = random.standard_normal((taxonomy.parents.shape[0], width), "float32")
    vectors = unit(taxonomy.ancestors[:size].power(0.25) @ noise)
    batches = -(-len(targets) // _BATCH)
    steps = max(_MIN_STEPS, 3 * batches)
    optimizer = Adam(_LEARN_RATE, L2=0.0, grad_clip=0.0, use_averages=False)
    for step in range(steps):
        batch = slice(step % batches * _BATCH, (step % batches + 1) * _BATCH)
        a, b = pairs[:, batch]
        errors = numpy.einsum("ij,ij->i", vectors.take(a, 0), vectors.take(b, 0)) - targets[batch]
        pulls = numpy.full(len(a), -_ALPHA, "float32")
        ends = numpy.concatenate([a, a]), numpy.concatenate([b, _neighbours(links, a, random)])
        slopes = coo_array((numpy.concatenate([2 * errors, pulls]), ends), shape=(size, size))
        gradient = slopes @ vectors + slopes.T @ vectors
        # Only directions are stored, so the vectors move on the unit sphere.
        gradient -= vectors * numpy.einsum("ij,ij->i", gradient, vectors)[:, None]
        optimizer.learn_rate = _LEARN_RATE * (1 - step / steps)
        vectors = unit(optimizer((0, "vectors"), vectors, gradient)[0])
    return vectors
