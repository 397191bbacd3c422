"""The linker's view of a Doc: its events and times, and the features of each pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from spacy.tokens import Span, Token

from ..models.head import Arrays, hash_features
from .head_pipe import span_inputs
from .syntax import auxiliaries, connective, path_to_root, sentence_numbers

EVENT = "EVENT"


class Node(NamedTuple):
    span: Span
    # EVENT, or the type of a time expression.
    kind: str


class _Place(NamedTuple):
    """Where a node stands in the text and in its tree."""

    rank: int
    kind: str
    sentence: int
    lemma: str
    # From its head up to the root: each token's index, dependency label and connective.
    path: list[tuple[int, str, str]]


def linker_inputs(nodes: Sequence[Node], pairs: Sequence[tuple[int, int]]) -> Arrays:
    """`nodes` are in reading order, and the index after the last is the time of writing.

    The model is asked about every pair, and then about every pair reversed.
    """
    inputs = span_inputs([node.span for node in nodes])
    heads = [nodes[0].span.doc[i] for i in inputs["tokens"][:, 1]]
    sentences = sentence_numbers(heads)
    places: list[_Place | None] = [
        _Place(i, node.kind, sentences[i], heads[i].lemma_, _path(heads[i]))
        for i, node in enumerate(nodes)
    ]
    places.append(None)
    directed = [*pairs, *((b, a) for a, b in pairs)]
    features = [_node_features(node, head) for node, head in zip(nodes, heads, strict=True)]
    return inputs | {
        "features": hash_features(features),
        "pairs": numpy.array(directed),
        "pair_features": hash_features([_pair_features(places[a], places[b]) for a, b in directed]),
    }


def _path(token: Token) -> list[tuple[int, str, str]]:
    return [(step.i, step.dep_, connective(step)) for step in path_to_root(token)]


def _node_features(node: Node, head: Token) -> list[str]:
    return [
        f"kind={node.kind}",
        f"tag={head.tag_}",
        f"dep={head.dep_}",
        f"aux={auxiliaries(head)}",
        f"connective={connective(head)}",
    ]


def _pair_features(a: _Place | None, b: _Place | None) -> list[str]:
    if a is None or b is None:
        return [f"writing={a is None}"] + [""] * 8
    kinds = f"{a.kind == EVENT},{b.kind == EVENT}"
    order = a.rank < b.rank
    apart = min(abs(a.sentence - b.sentence), 4)
    shared = {step[0] for step in a.path} & {step[0] for step in b.path}
    # The steps from each node up to where the two meet, or else up to its own root.
    up, down = ([s for s in p.path[:-1] if s[0] not in shared] for p in (a, b))
    relation = "direct" if shared and not (up and down) else "joined" if shared else "apart"
    features = [
        f"sentences={apart},{order},{kinds}",
        f"nodes={min(abs(a.rank - b.rank), 12).bit_length()},{order},{apart > 0}",
        f"path={min(len(up), 3)},{min(len(down), 3)},{bool(shared)},{kinds}",
        f"lemma={a.lemma == b.lemma},{apart > 0}",
        f"relation={relation},{order}",
    ]
    for side, steps in (("a", up), ("b", down)):
        _, dep, word = steps[-1] if steps else (0, "", "")
        features += [f"{side}.dep={dep},{relation}", f"{side}.word={word},{bool(shared)}"]
    return features
