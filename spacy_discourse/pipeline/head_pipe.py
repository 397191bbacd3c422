"""What the four trained components share: the steps around a task head."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar

import numpy
import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from spacy_transformers.layers import TransformerListener
from thinc.api import Optimizer, set_dropout_rate, to_numpy, torch2xp
from torch import Tensor

from ..annotations.gold import gold_of, to_record
from ..annotations.heads import semantic_head
from ..annotations.record import Record
from ..annotations.vectors import get_span_vector, vector_width
from ..errors import DiscourseError
from ..models.head import Arrays, Head, Query, Tensors, to_tensors
from ..models.losses import UNKNOWN
from ..models.shim import one_thread
from ..scoring.calibration import Curve
from .requirements import (
    GRAPH_VECTORS,
    SYNTAX_ENCODER,
    TRANSFORMER_OUTPUT,
    Requirement,
    has_words,
    require,
)


class HeadPipe(TrainablePipe):
    """Subclasses say what to ask the model, what the answer should be, and what to make of it."""

    # Inputs that are needed in training too, and the spans that gold stands in for then.
    _features: Sequence[Requirement] = ()
    _spans: ClassVar[Sequence[Requirement]] = ()

    def __init__(self, vocab: Vocab, model: Head, name: str) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        # Only what training decides. Settings stay out, or loading would overwrite them.
        self.cfg: dict[str, Any] = {}

    def _do_without_graph(self) -> None:
        self._features = [need for need in self._features if need is not GRAPH_VECTORS]

    def _learn_labels(self, records: Sequence[Record]) -> dict[str, Any]:
        """Put the labels in `cfg`, and return the sizes of the module."""
        return {}

    def _featurize(self, doc: Doc) -> tuple[Arrays | None, Any]:
        """The module's inputs, and whatever `_annotate` needs to read its answer."""
        raise NotImplementedError

    def _annotate(self, doc: Doc, state: Any, logits: Tensors) -> None:
        """`logits` is empty where nothing was asked."""
        raise NotImplementedError

    def _training_data(self, doc: Doc, gold: Record) -> tuple[Arrays, Arrays] | None:
        """The module's inputs and the right targets; None if the record lacks our layer."""
        raise NotImplementedError

    def _loss(self, logits: Tensors, targets: Tensors) -> Tensor:
        raise NotImplementedError

    def _score(self, pairs: Sequence[tuple[Record, Record]]) -> dict[str, Any]:
        """Scores for pairs of a gold and a predicted record."""
        raise NotImplementedError

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        examples = list(get_examples())
        self.cfg.pop("calibration", None)
        sizes: Any = self._learn_labels([gold_of(example.reference) for example in examples])
        if GRAPH_VECTORS in type(self)._features:
            sizes["graph_width"] = self._graph_width(examples, nlp) if self._reads_graph else 0
        sample = Query(Doc(self.vocab, words=["sample"]), None)
        self.model.initialize(X=[sample], Y=sizes)

    @property
    def _reads_graph(self) -> bool:
        return GRAPH_VECTORS in self._features

    def _graph_width(self, examples: list[Example], nlp: Language | None) -> int:
        """From the examples' vectors, or else from the attributer that will provide them."""
        widths = [vector_width(doc) for eg in examples for doc in (eg.predicted, eg.reference)]
        widths += [getattr(pipe, "graph_width", None) for _, pipe in (nlp.pipeline if nlp else ())]
        width = next(filter(None, widths), None)
        if width is None:
            require(Doc(self.vocab, words=["sample"]), self.name, [GRAPH_VECTORS])
        return width or 0

    @one_thread()
    def predict(self, docs: Iterable[Doc]) -> list[tuple[Any, Arrays]]:
        if self.model.shims[0]._model is None:
            raise DiscourseError(f"{self.name} has no weights. Call nlp.initialize() or load some.")
        needs = [SYNTAX_ENCODER, *self._features, *self._spans]
        if any(isinstance(layer, TransformerListener) for layer in self.model.walk()):
            needs.append(TRANSFORMER_OUTPUT)
        predictions = []
        for doc in docs:
            require(doc, self.name, needs)
            inputs, state = self._featurize(doc) if has_words(doc) else (None, None)
            inputs = self._prepared(doc, inputs)
            logits = {} if inputs is None else self.model.predict([Query(doc, inputs)])[0]
            predictions.append((state, {name: to_numpy(x) for name, x in logits.items()}))
        return predictions

    @one_thread()
    def set_annotations(self, docs: Iterable[Doc], scores: list[tuple[Any, Arrays]]) -> None:
        for doc, (state, logits) in zip(docs, scores, strict=True):
            self._annotate(doc, state, to_tensors(logits, torch.device("cpu")))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if not any(len(example.predicted) for example in examples):
            return losses
        queries = [self._training_query(example) for example in examples]
        set_dropout_rate(self.model, drop)
        outputs, backprop = self.model.begin_update([query for query, _ in queries])
        gradients = []
        for output, (_, targets) in zip(outputs, queries, strict=True):
            loss, gradient = self._differentiate(output, targets) if output else (0.0, {})
            losses[self.name] += loss
            gradients.append(gradient)
        backprop(gradients)
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def _training_query(self, example: Example) -> tuple[Query, Arrays]:
        doc, reference = example.predicted, example.reference
        if doc.text != reference.text:
            raise DiscourseError(f"{self.name} needs both Docs of an Example to have one text.")
        # An Example made from a processed Doc has its syntax on the reference only.
        is_bare = not all(need.is_met(doc) for need in self._features)
        same_tokens = is_bare and [token.idx for token in doc] == [t.idx for t in reference]
        source = reference if same_tokens else doc
        require(source, self.name, self._features)
        found = self._training_data(source, gold_of(reference)) if has_words(doc) else None
        inputs, targets = found or (None, {})
        return Query(doc, self._prepared(source, inputs)), targets

    def _prepared(self, doc: Doc, inputs: Arrays | None) -> Arrays | None:
        prepare = self.model.shims[0].prepare  # type: ignore[attr-defined]
        return inputs if inputs is None or prepare is None else prepare(doc, inputs)

    def _curve(self, name: str) -> Curve | None:
        """What the `calibrate` command fitted for these scores."""
        stored = self.cfg.get("calibration", {}).get(name)
        return stored and Curve(*stored)

    def _index(self, labels: list[Any], value: Any) -> int:
        if value is not None and value not in labels:
            raise DiscourseError(
                f"{self.name} was initialized without the label {value!r}; it has {labels}. "
                "Initialize it with examples of every label."
            )
        return UNKNOWN if value is None else labels.index(value)

    def _differentiate(self, output: Arrays, targets: Arrays) -> tuple[float, Arrays]:
        logits = {name: x.requires_grad_() for name, x in to_tensors(output).items()}
        loss = self._loss(logits, to_tensors(targets, next(iter(logits.values())).device))
        loss.backward()
        gradient = {name: torch2xp(x.grad) for name, x in logits.items() if x.grad is not None}
        return loss.item(), gradient

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self._score([(gold_of(eg.reference), to_record(eg.predicted)) for eg in examples])


def span_inputs(spans: Sequence[Span], *, with_graph: bool) -> Arrays:
    """Each span's first, head and last token, and its graph vector or else an empty one."""
    tokens = [(span.start, semantic_head(span).i, span.end - 1) for span in spans]
    graph = [get_span_vector(span) if with_graph else () for span in spans]
    return {"tokens": numpy.array(tokens), "graph": numpy.array(graph, "float32")}


def collect_labels(values: Iterable[str | None], default: str) -> list[str]:
    return sorted({value for value in values if value is not None}) or [default]
