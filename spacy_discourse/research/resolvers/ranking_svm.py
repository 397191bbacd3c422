"""A ranking SVM over products of two mentions' vectors (Pandit 2021, section 6.4)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy

from ...errors import DiscourseError

Array = numpy.ndarray
_TINY = 1e-6


class Question(NamedTuple):
    """An anaphor's row, and the rows of its candidates from the nearest on."""

    row: int
    candidates: Array
    # The smallest window that holds each candidate.
    reach: Array
    right: Array

    def within(self, window: int | None) -> "Question":
        kept = slice(None) if window is None else self.reach <= window
        return Question(self.row, self.candidates[kept], self.reach[kept], self.right[kept])


class Text(NamedTuple):
    """A (mentions, width) block for each kind of vector; a row of zeros is a missing vector."""

    blocks: Sequence[Array]
    questions: Sequence[Question]


class Settings(NamedTuple):
    cost: float
    # In sentences; None for all.
    window: int | None = 2
    # 0 for the linear kernel.
    fourier_features: int = 0
    # Pairs of a right and a wrong candidate, for each anaphor.
    max_pairs: int = 10
    seed: int = 0


@dataclass
class RankingSVM:
    widths: Array
    mean: Array
    spread: Array
    # (width, features) and (features,). Both are empty for the linear kernel.
    frequencies: Array
    phases: Array
    weights: Array

    def embed(self, blocks: Sequence[Array]) -> Array:
        """Scaled so that a product has about unit length in each block, however wide it is."""
        cuts = self.widths.cumsum()[:-1]
        means, spreads = numpy.split(self.mean, cuts), numpy.split(self.spread, cuts)
        parts = []
        for block, mean, spread in zip(blocks, means, spreads, strict=True):
            part = (block - mean) / spread * block.any(axis=1, keepdims=True)
            lengths = numpy.linalg.norm(part, axis=1, keepdims=True).clip(min=_TINY)
            parts.append(part * (block.shape[1] ** 0.25 / lengths))
        return numpy.hstack(parts, dtype="float32")

    def features(self, products: Array) -> Array:
        if not len(self.phases):
            return products
        return (2 / len(self.phases)) ** 0.5 * numpy.cos(products @ self.frequencies + self.phases)

    def scores(self, vectors: Array, row: int, candidates: Array) -> Array:
        """`vectors` come from `embed`."""
        features = self.features(vectors[row] * vectors[candidates])
        # Row by row, so that equal candidates tie exactly.
        return (features * self.weights).sum(axis=1)

    def outcomes(self, text: Text, window: int | None) -> list[bool]:
        """Whether each anaphor's best candidate is right."""
        vectors = self.embed(text.blocks)
        return [
            bool(right.any() and right[self.scores(vectors, row, candidates).argmax()])
            for row, candidates, _, right in (x.within(window) for x in text.questions)
        ]


def fit_svm(texts: Sequence[Text], settings: Settings) -> RankingSVM:
    from sklearn.kernel_approximation import RBFSampler
    from sklearn.svm import LinearSVC

    generator = numpy.random.default_rng(settings.seed)
    triples = [_triples(text, settings, generator) for text in texts]
    if not any(map(len, triples)):
        raise DiscourseError(
            "Nothing to train on: no anaphor has both a right and a wrong candidate in its window."
        )
    svm = _unfitted(texts)
    rights, wrongs = [], []
    for text, rows in zip(texts, triples, strict=True):
        vectors = svm.embed(text.blocks)
        rights.append(vectors[rows[:, 0]] * vectors[rows[:, 1]])
        wrongs.append(vectors[rows[:, 0]] * vectors[rows[:, 2]])
    right, wrong = numpy.vstack(rights), numpy.vstack(wrongs)
    if settings.fourier_features:
        # The kernel falls to 1/e at the mean squared distance between two products.
        gamma = 1 / max(2 * float(wrong.var(axis=0).sum()), _TINY)
        sampler = RBFSampler(
            gamma=gamma, n_components=settings.fourier_features, random_state=settings.seed
        ).fit(wrong[:1])
        svm.frequencies, svm.phases = sampler.random_weights_, sampler.random_offset_
    differences = svm.features(right) - svm.features(wrong)
    if len(differences) == 1:
        differences = differences.repeat(2, axis=0)
    # A classifier needs two classes, so every other pair is turned round.
    signs = numpy.resize(numpy.array([1, -1], "float32"), len(differences))
    classifier = LinearSVC(C=settings.cost, fit_intercept=False, dual=False, tol=1e-2)
    svm.weights = classifier.fit(differences * signs[:, None], signs).coef_[0].astype("float32")
    return svm


def _triples(text: Text, settings: Settings, generator: numpy.random.Generator) -> Array:
    """(pairs, 3): the rows of an anaphor, a right candidate and a wrong one."""
    triples = [numpy.zeros((0, 3), int)]
    for row, candidates, _, right in (x.within(settings.window) for x in text.questions):
        good, bad = candidates[right], candidates[~right]
        if count := len(good) * len(bad):
            drawn = generator.choice(count, min(count, settings.max_pairs), replace=False)
            columns = numpy.full(len(drawn), row), good[drawn // len(bad)], bad[drawn % len(bad)]
            triples.append(numpy.stack(columns, axis=1))
    return numpy.vstack(triples)


def _unfitted(texts: Sequence[Text]) -> RankingSVM:
    """With the mean and spread of each dimension. A few huge ones would drown the rest."""
    means, spreads = [], []
    for blocks in zip(*(text.blocks for text in texts), strict=True):
        rows = numpy.vstack(blocks)
        rows = rows[rows.any(axis=1)] if rows.any() else rows
        spread = rows.std(axis=0)
        means.append(rows.mean(axis=0))
        spreads.append(spread.clip(min=max(float(numpy.median(spread)), _TINY)))
    empty = numpy.zeros(0, "float32")
    widths = numpy.array([len(mean) for mean in means])
    return RankingSVM(widths, numpy.hstack(means), numpy.hstack(spreads), empty, empty, empty)
