"""What graphs say about a pair of lemmas, as features that are saved with a linker's weights."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy
from spacy.tokens import Doc
from torch import nn

from ...knowledge.priors import OrderPriors
from ...models.head import Arrays, HeadShim, Prepare
from .pair_mlp import PairMLP, learn_event_order, learn_subevents


class Knowledge(Protocol):
    width: int

    def features(self, lemmas: Sequence[str], pairs: numpy.ndarray) -> numpy.ndarray:
        """From indices into `lemmas`, (pairs, 2), to (pairs, width)."""

    def to_bytes(self) -> bytes: ...


class _Priors:
    width = OrderPriors.FEATURES

    def __init__(self, priors: OrderPriors) -> None:
        self._priors = priors

    def features(self, lemmas: Sequence[str], pairs: numpy.ndarray) -> numpy.ndarray:
        rows = [self._priors.features(lemmas[a], lemmas[b]) for a, b in pairs.tolist()]
        return numpy.array(rows, "float32").reshape(len(pairs), self.width)

    def to_bytes(self) -> bytes:
        return self._priors.to_bytes()


class Sources(NamedTuple):
    """The files to learn from. Only initialization reads them."""

    priors: str | None = None
    conceptnet: str | None = None
    event_order: str | None = None


_LEARN: dict[str, Callable[[str], Knowledge]] = {
    "priors": lambda path: _Priors(OrderPriors.from_file(path)),
    "conceptnet": learn_subevents,
    "event_order": learn_event_order,
}
_LOAD: dict[str, Callable[[bytes], Knowledge]] = {
    "priors": lambda data: _Priors(OrderPriors.from_bytes(data)),
    "conceptnet": PairMLP.from_bytes,
    "event_order": PairMLP.from_bytes,
}


class KnowledgeShim(HeadShim):
    """Gives its module a row of `knowledge` for each pair. Zeros mean that nothing is known."""

    def __init__(
        self, make_module: Callable[..., nn.Module], prepare: Prepare, sources: Sources
    ) -> None:
        super().__init__(make_module, self._add_knowledge)
        self._prepare_text, self._sources = prepare, sources
        self._knowledge: dict[str, Knowledge] = {}

    def build(self, cfg: dict[str, Any]) -> None:
        paths = {name: path for name, path in self._sources._asdict().items() if path is not None}
        self._knowledge = self._knowledge or {x: _LEARN[x](path) for x, path in paths.items()}
        self._build(cfg, [(name, x.to_bytes()) for name, x in self._knowledge.items()])

    def _restore(self, cfg: dict[str, Any]) -> None:
        self._knowledge = {name: _LOAD[name](data) for name, data in cfg["knowledge"]}
        self._build(cfg["sizes"], cfg["knowledge"])

    def _build(self, sizes: dict[str, Any], stored: list[tuple[str, bytes]]) -> None:
        super().build(sizes | {"knowledge_width": sum(x.width for x in self._knowledge.values())})
        self.cfg = {"sizes": sizes, "knowledge": stored}

    def _add_knowledge(self, doc: Doc, inputs: Arrays) -> Arrays:
        # No graph knows the time of writing, whose lemma is empty.
        lemmas = [doc[i].lemma_ for i in inputs["tokens"][:, 1].tolist()] + [""]
        pairs = inputs["pairs"]
        columns = [x.features(lemmas, pairs) for x in self._knowledge.values()]
        knowledge = numpy.hstack([numpy.zeros((len(pairs), 0), "float32"), *columns])
        return self._prepare_text(doc, inputs) | {"knowledge": knowledge}

    def __getstate__(self) -> dict[str, Any]:
        # Unpickling restores it from the stored bytes.
        return super().__getstate__() | {"_knowledge": {}}
