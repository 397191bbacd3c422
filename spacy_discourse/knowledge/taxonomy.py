"""Four similarities over a graph's is-a hierarchy, for many pairs at once."""

import re
from pathlib import Path

import numpy
from scipy.sparse import csr_array, diags_array, eye_array

from ..errors import DiscourseError, FormatError
from .graph import Graph
from .lines import parse_lines
from .matrices import Matrices, sparse

SIMILARITIES = ("shp", "lch", "wup", "jcn")
_UPWARD = re.compile(
    r"(instance)?hypernym|isan?|(is)?(an?)?(subclass|instance|kind|type)of|broader|type"
)
_DOWNWARD = re.compile(r"(instance)?hyponym|narrower")
_MAX_DEPTH = 100
_CHUNK = 100_000


class Taxonomy:
    """Over the graph's concepts, less adjectives and adverbs, which have no hierarchy.

    Pairs are arrays of indices into `matrices.concepts`. A part of speech with several tops gets
    one root above them, and concepts that share no ancestor have a similarity of 0.
    """

    def __init__(self, graph: Graph, information_content: Path | None = None) -> None:
        parts = graph.parts_of_speech
        self.matrices = Matrices(graph, [x for x in graph.words if parts.get(x) not in ("a", "r")])
        self.size = len(self.matrices.concepts)
        self.parents = self._read_parents(graph)
        # (nodes, nodes): 2 ** -steps up to each ancestor, so that a product adds distances.
        self.ancestors = frontier = csr_array(eye_array(self.parents.shape[0]))
        for steps in range(1, _MAX_DEPTH):
            frontier = (frontier @ self.parents).sign()
            frontier = frontier - frontier * self.ancestors.sign()
            if not frontier.count_nonzero():
                break
            self.ancestors = self.ancestors + frontier * 0.5**steps
        self._is_ancestor = self.ancestors.sign()
        farthest = numpy.minimum.reduceat(self.ancestors.data, self.ancestors.indptr[:-1])
        self._depths = 1 - numpy.log2(farthest)
        # One more use of every concept, so that none has infinite information.
        counts = self._is_ancestor.sum(axis=0)
        if information_content is None:
            counts += self.matrices.uses.sum(axis=0) @ self._is_ancestor[: self.size]
        else:
            counts += self._read_counts(graph, information_content)
        self._information = numpy.log(2 * counts.max() / counts)

    def _read_parents(self, graph: Graph) -> csr_array:
        ids, pairs = self.matrices.concept_ids, set()
        for (head, relation, tail), confidence in graph.facts.items():
            if confidence and head != tail and head in ids and tail in ids:
                # "rdfs:subClassOf" and "is a" lose all but their letters.
                name = re.sub(r".*[:#/]|[_-]", "", relation)
                if _UPWARD.fullmatch(name):
                    pairs.add((ids[head], ids[tail]))
                elif _DOWNWARD.fullmatch(name):
                    pairs.add((ids[tail], ids[head]))
        if not pairs:
            raise DiscourseError(
                "Path2vec needs a hierarchy, and the graph has no relation such as hypernym, "
                "is_a or subclass_of. Name one so, or choose another --method."
            )
        tops: dict[str | None, list[int]] = {}
        for top in sorted(set(range(self.size)) - {child for child, _ in pairs}):
            tops.setdefault(graph.parts_of_speech.get(self.matrices.concepts[top]), []).append(top)
        rootless = [group for group in tops.values() if len(group) > 1]
        pairs.update((top, self.size + i) for i, group in enumerate(rootless) for top in group)
        children, parents = numpy.array(sorted(pairs)).T
        nodes = self.size + len(rootless)
        return sparse(children, parents, (nodes, nodes))

    def _read_counts(self, graph: Graph, path: Path) -> numpy.ndarray:
        """Lines such as "1740n 1915712 ROOT". A count takes in the concept's descendants."""

        def parse(line: str) -> tuple[str, float] | None:
            if line.startswith("wnver::"):
                return None
            if not re.fullmatch(r"\d+[nv] \d+(\.\d+)?(e-?\d+)?( ROOT)?", line):
                raise ValueError("expected a line such as '1740n 1915712'")
            offset, count = line.split()[:2]
            if offset not in graph.by_offset:
                raise ValueError(f"the graph has no synset {offset}; give the matching WordNet")
            return graph.by_offset[offset], float(count)

        counts = numpy.zeros(self.parents.shape[0])
        for concept, count in parse_lines(path, parse):
            counts[self.matrices.concept_ids[concept]] = count
        if not counts.any():
            raise FormatError(path, None, "the file holds no counts")
        counts[self.size :] = (counts @ self.parents)[self.size :]
        return counts

    def similarity(self, measure: str, a: numpy.ndarray, b: numpy.ndarray) -> numpy.ndarray:
        """From 0 to 1, and 1 between a concept and itself."""
        if measure not in SIMILARITIES:
            raise DiscourseError(f"The similarity is one of {SIMILARITIES}, not {measure!r}.")
        chunks = (slice(i, i + _CHUNK) for i in range(0, len(a), _CHUNK))
        return numpy.concatenate([self._similarity(measure, a[x], b[x]) for x in chunks])

    def _similarity(self, measure: str, a: numpy.ndarray, b: numpy.ndarray) -> numpy.ndarray:
        shared = self.ancestors[a] * self.ancestors[b]

        def best(values: csr_array) -> numpy.ndarray:
            return values.max(axis=1).toarray().ravel()

        closeness = best(shared)
        distance = -numpy.log2(closeness.clip(min=1e-300))
        if measure == "shp":
            scores = 1 / (1 + distance)
        elif measure == "lch":
            scores = 1 - numpy.log1p(distance) / numpy.log(2 * self._depths.max())
        elif measure == "wup":
            depth = best(shared.sign() @ diags_array(self._depths))
            scores = 2 * depth / (2 * depth + distance)
        else:
            common = best(shared.sign() @ diags_array(self._information))
            gap = self._information[a] + self._information[b] - 2 * common
            # Jiang and Conrath's 1 / gap has no upper bound.
            scores = 1 / (1 + gap.clip(min=0))
        return numpy.where(closeness > 0, scores, 0).astype("float32")
