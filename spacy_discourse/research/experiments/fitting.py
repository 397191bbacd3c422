"""Trains a component's head alone, on the features that a Lab put in `doc.tensor`."""

import copy
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, fix_random_seed
from torch import Tensor, nn

from ...errors import DiscourseError
from ...models.head import Tensors, to_tensors
from ...pipeline.head_pipe import HeadPipe
from ...training.schedule import rate_factor


@dataclass(frozen=True)
class Recipe:
    epochs: int = 5
    learn_rate: float = 0.002
    dropout: float = 0.15


class CachedExample(NamedTuple):
    vectors: Tensor
    inputs: Tensors
    answers: Tensors


def make_pipe(nlp: Language, factory: str, config: Mapping[str, Any]) -> Any:
    """The factory's component, reading `doc.tensor` in place of its tok2vec."""
    pipe: Any = nlp.create_pipe(factory, config=dict(config))
    pipe.model.layers[0] = Model("cached_vectors", _read_tensors)
    return pipe


def _read_tensors(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    # A component measures its input's width on a Doc of its own, which has no features.
    sample = model.ops.alloc2f(1, model.attrs["width"])
    return [doc.tensor if doc.tensor.size else sample for doc in docs], lambda _: []


def initialize(pipe: HeadPipe, examples: Sequence[Example], seed: int) -> None:
    """Give the head new random weights."""
    fix_random_seed(seed)
    pipe.model.layers[0].attrs["width"] = examples[0].predicted.tensor.shape[1]
    pipe.initialize(lambda: examples)


def cache_examples(pipe: HeadPipe, examples: Sequence[Example]) -> list[CachedExample]:
    """For an initialized component. They serve every epoch and every seed."""
    random.seed(0)
    return [
        CachedExample(
            torch.from_numpy(query.doc.tensor), to_tensors(query.inputs), to_tensors(answers)
        )
        for query, answers in map(pipe._training_query, examples)
        if query.inputs is not None
    ]


def fit(
    pipe: HeadPipe,
    cached: Sequence[CachedExample],
    recipe: Recipe,
    seed: int,
    score: Callable[[], float] | None = None,
) -> None:
    """One document a step. With `score`, it keeps the weights of the epoch that scored highest."""
    if not cached:
        raise DiscourseError(f"No training document has labels for {pipe.name}.")
    fix_random_seed(seed)
    module = pipe.model.shims[0].module  # type: ignore[attr-defined]
    for layer in module.modules():
        if isinstance(layer, nn.Dropout):
            layer.p = recipe.dropout
    parameters = [x for x in module.parameters() if x.requires_grad]
    optimizer = torch.optim.AdamW(parameters, recipe.learn_rate, betas=(0.9, 0.99), fused=True)
    steps = recipe.epochs * len(cached)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda at: rate_factor(at, steps))
    shuffler = random.Random(seed)
    best_score, best_weights = -float("inf"), None
    for _ in range(recipe.epochs):
        module.train()
        for vectors, inputs, answers in shuffler.sample(cached, len(cached)):
            pipe._loss(module(vectors, **inputs), answers).backward()
            nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        module.eval()
        if score is not None and (found := score()) > best_score:
            best_score, best_weights = found, copy.deepcopy(module.state_dict())
    if best_weights is not None:
        module.load_state_dict(best_weights)
