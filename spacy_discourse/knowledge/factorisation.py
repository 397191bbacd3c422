"""Word vectors by matrix factorisation: WNV (Saedi et al. 2018; Pandit 2021, section 6.3.1).

The affinity matrix (I - aM)^-1 is dense, and 87 GB for WordNet. So it is never formed: the SVD
asks only for its products with vectors, and those are sums of sparse products.
"""

import numpy
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import LinearOperator, svds

from .graph import Graph
from .matrices import Matrices, shares
from .senses import unit
from .table import VectorTable

# Random projections that estimate the length of each row.
_PROBES = 64


def embed_by_factorisation(
    graph: Graph, *, width: int = 48, decay: float = 0.9, length: int = 12, seed: int = 0
) -> VectorTable:
    """Paths of up to `length` edges count, each edge weakening them by `decay`."""
    matrices = Matrices(graph)
    forward = decay * shares(_word_adjacency(matrices))
    backward, size = csr_array(forward.T), len(matrices.words)
    random = numpy.random.default_rng(seed)

    def spread(step: csr_array, vectors: numpy.ndarray) -> numpy.ndarray:
        start = total = vectors.astype("float32")
        for _ in range(length):
            total = start + step @ total
        return total

    # ARPACK cannot give nearly as many components as there are rows.
    if size <= 4 * width:
        affinity = unit(spread(forward, numpy.eye(size)))
        left, strengths, _ = numpy.linalg.svd(affinity - affinity.mean(axis=0))
    else:
        probed = spread(forward, random.standard_normal((size, _PROBES)))
        scale = 1 / numpy.linalg.norm(probed, axis=1)

        def times(vector: numpy.ndarray) -> numpy.ndarray:
            product = scale * spread(forward, vector.ravel())
            return product - product.mean()

        def transposed_times(vector: numpy.ndarray) -> numpy.ndarray:
            return spread(backward, scale * (vector.ravel() - vector.mean()))

        centred = LinearOperator((size, size), times, transposed_times, dtype="float32")
        start = random.standard_normal(size).astype("float32")
        left, strengths, _ = svds(centred, width, tol=0.05, v0=start)
    vectors = (left * strengths)[:, numpy.argsort(-strengths)[:width]]
    vectors = numpy.pad(vectors, ((0, 0), (0, width - vectors.shape[1])))
    return VectorTable.from_floats(matrices.words, unit(vectors))


def _word_adjacency(matrices: Matrices) -> csr_array:
    """1 between synonyms, and between the words of two concepts that an edge joins."""
    uses = matrices.uses
    joined = csr_array(uses @ uses.T + uses @ matrices.adjacency() @ uses.T).sign()
    return csr_array(joined - diags_array(joined.diagonal()))
