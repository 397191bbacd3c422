"""Gold links of any scheme, as answers for a linker of one scheme."""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy
from spacy.tokens import Doc

from ..annotations.record import DCT, Record
from ..models.head import Arrays
from ..models.losses import UNKNOWN
from ..temporal.schemes import VAGUE, Scheme, get_scheme, translate
from .head_pipe import covering_span
from .node_pairs import EVENT, Node, linker_inputs

# Labellers agreed less on these, and TDDiscourse's pairs are far from what we link.
_SCHEME_WEIGHTS = {"timeml": 0.6, "tbdense": 0.6, "tddiscourse": 0.2}
_MAX_TRIANGLES = 600


def order_lesson(doc: Doc, gold: Record, scheme: Scheme) -> tuple[Arrays, Arrays] | None:
    kinds = {timex.id: timex.label for timex in gold.timexes or ()}
    aligned = {
        item.id: Node(span, kinds.get(item.id, EVENT))
        for item in sorted(gold.nodes, key=lambda item: item.start)
        if (span := covering_span(doc, item))
    }
    index = {name: i for i, name in enumerate([*aligned, DCT])}
    pairs: dict[tuple[int, int], int] = {}
    answers: dict[str, list] = defaultdict(list)
    for link in gold.tlinks or ():
        if link.source not in index or link.target not in index or link.source == link.target:
            continue
        a, b, own = index[link.source], index[link.target], get_scheme(link.scheme)
        labels = translate(link.relation if a < b else own.inverse[link.relation], own, scheme)
        answers["pair"].append(pairs.setdefault((min(a, b), max(a, b)), len(pairs)))
        answers["allowed"].append([label in labels for label in scheme.labels])
        answers["vague"].append(1 if VAGUE in labels else 0 if own.has_vague else UNKNOWN)
        answers["weight"].append(numpy.float32(_SCHEME_WEIGHTS.get(link.scheme, 1.0)))
    if not pairs:
        return None
    arrays = {name: numpy.array(values) for name, values in answers.items()}
    inputs = linker_inputs(list(aligned.values()), list(pairs))
    return inputs, arrays | {"triangles": _triangles(inputs["pairs"].tolist())}


def _triangles(directed: Sequence[Sequence[int]]) -> numpy.ndarray:
    """A sample of the rows (a, b), (b, c), (a, c) where all three pairs are asked about."""
    rows: dict[int, dict[int, int]] = defaultdict(dict)
    for row, (a, b) in enumerate(directed):
        rows[a][b] = row
    triangles = [
        (ab, rows[b][c], rows[a][c])
        for ab, (a, b) in enumerate(directed)
        for c in rows[a].keys() & rows[b].keys()
        if a < c
    ]
    sample = random.sample(triangles, min(len(triangles), _MAX_TRIANGLES))
    return numpy.array(sample, int).reshape(-1, 3)
