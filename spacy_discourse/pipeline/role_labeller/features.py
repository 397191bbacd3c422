"""The words that may be a predicate's arguments, and how each stands to it in the tree.

Trained weights depend on the exact values.
"""

import zlib
from collections.abc import Sequence

import numpy
from spacy.attrs import HEAD
from spacy.tokens import Doc, Token

from ...models.head import Arrays, hash_features
from ...models.roles import PAIR_ROWS
from ..syntax import connective, sentence_numbers, word_indices

# In words, on either side of the predicate.
_REACH = 40
# The longest path that is told from others: up from the predicate, and down to the candidate.
_MOST_UP, _MOST_DOWN = 4, 2
_DISTANCES = numpy.array([-24, -16, -10, -7, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 8, 11, 17])
# Treebanks disagree on the other subtypes.
_SUBTYPED = ("nsubj:pass", "aux:pass", "acl:relcl", "nmod:poss", "compound:prt")
_PRIME = 1_000_003


def pair_inputs(doc: Doc, predicates: Sequence[int]) -> Arrays | None:
    """The arguments of `RoleLabellerV1.forward`, given each predicate's token."""
    words = word_indices(doc)
    if not len(words) or not len(predicates):
        return None
    sentences = numpy.array(sentence_numbers([doc[i] for i in words.tolist()]))
    at = numpy.searchsorted(words, predicates).clip(max=len(words) - 1)
    # Sentences without a predicate need no encoding.
    is_needed = numpy.isin(sentences, sentences[at])
    at = (is_needed.cumsum() - 1)[at]
    words, sentences = words[is_needed], sentences[is_needed]
    tokens = [doc[i] for i in words.tolist()]
    near = at[:, None] + numpy.arange(-_REACH, _REACH + 1)
    inside = near.clip(0, len(words) - 1)
    is_word = numpy.array([not token.is_punct or token.text == "%" for token in tokens])
    is_candidate = (near == inside) & (sentences[inside] == sentences[at, None]) & is_word[inside]
    frames, columns = numpy.nonzero(is_candidate & (near != at[:, None]))
    if not len(frames):
        return None
    candidates = near[frames, columns]
    features = hash_features(
        [[f"dep={_relation(x)}", f"tag={x.tag_}", f"link={connective(x)}"] for x in tokens]
    )
    kinds = numpy.array([zlib.crc32(_kind(doc[i]).encode()) % _PRIME for i in predicates])
    return {
        "words": words,
        "features": features,
        "predicates": at,
        "frames": frames,
        "candidates": candidates,
        "distances": numpy.searchsorted(_DISTANCES, candidates - at[frames], side="right"),
        "paths": _paths(doc, words, features, at[frames], candidates, kinds[frames]),
    }


def _relation(token: Token) -> str:
    return token.dep_ if token.dep_ in _SUBTYPED else token.dep_.partition(":")[0]


def _kind(predicate: Token) -> str:
    """Its voice, and which of its core arguments the tree gives it."""
    relations = {_relation(child) for child in predicate.children}
    core = relations & {"nsubj", "nsubj:pass", "aux:pass", "obj", "iobj", "xcomp", "ccomp"}
    return " ".join([predicate.tag_[:1], *sorted(core)])


def _paths(
    doc: Doc,
    words: numpy.ndarray,
    features: numpy.ndarray,
    predicates: numpy.ndarray,
    candidates: numpy.ndarray,
    kinds: numpy.ndarray,
) -> numpy.ndarray:
    """(pairs, features): rows of the model's table. The last three arguments are of each pair."""
    heads = numpy.arange(len(doc)) + doc.to_array(HEAD).astype("int64")
    relations = numpy.zeros(len(doc), int)
    relations[words] = features[:, 0]
    above_predicate, above_candidate = [words[predicates]], [words[candidates]]
    for _ in range(_MOST_UP):
        above_predicate.append(heads[above_predicate[-1]])
        above_candidate.append(heads[above_candidate[-1]])
    shape, climb, descent = numpy.zeros((3, len(candidates)), int)
    for up in range(_MOST_UP + 1):
        for down in range(_MOST_DOWN + 1):
            is_met = (shape == 0) & (above_predicate[up] == above_candidate[down])
            shape[is_met] = 1 + up * (_MOST_DOWN + 1) + down
            climb[is_met] = _mixed(
                0, *(relations[x[is_met]] for x in above_predicate[: min(up, 2)])
            )
            descent[is_met] = _mixed(0, *(relations[x[is_met]] for x in above_candidate[:down]))
    # A long path's labels are too varied to learn from.
    is_short = numpy.isin(shape % (_MOST_DOWN + 1), (1, 2))
    side, link = candidates > predicates, features[candidates, 2]
    is_child = shape == 2
    columns = [
        (shape, side),
        (shape, descent * is_short, side),
        (shape, climb),
        (shape, climb * is_short, descent * is_short),
        (is_child, descent * is_child, kinds * is_child),
        (is_child, descent * is_child, link * is_child),
    ]
    return numpy.stack([_mixed(i + 1, *x) % PAIR_ROWS for i, x in enumerate(columns)], axis=1)


def _mixed(seed: int, *values: numpy.ndarray) -> numpy.ndarray:
    mixed = numpy.array(seed)
    for value in values:
        mixed = (mixed * 7919 + value + 1) % _PRIME
    return mixed
