"""Fine-tunes the encoder's LoRA weights on questions, a passage a step."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch.nn import functional
from tqdm import tqdm

from ..models.losses import pooled
from ..training.schedule import rate_factor
from ._encoder import FILES, EncoderScorer
from ._folders import check_replaceable
from ._index import Index
from ._questions import Story
from ._reader import Reader
from ._retrieval import STRATEGIES


@dataclass(frozen=True)
class Recipe:
    backbone: str
    frozen_layers: int
    rank: int
    epochs: int
    learn_rate: float
    # How often a passage comes with retrieved evidence, so that one reader serves with and without.
    evidence_share: float
    seed: int


def train_reader(
    stories: Sequence[Story],
    output: Path,
    recipe: Recipe,
    indexes: Sequence[Index] = (),
    report: Callable[[Reader], str] | None = None,
) -> None:
    """The learning rate falls to zero, so the last weights are kept."""
    check_replaceable(output, FILES)
    torch.manual_seed(recipe.seed)
    rng = random.Random(recipe.seed)
    scorer = EncoderScorer(recipe.backbone, frozen_layers=recipe.frozen_layers, rank=recipe.rank)
    plain = Reader(scorer)
    plain._check((x.text, x.choices) for story in stories for x in story.questions)
    retrieving = [Reader(scorer, index, strategy) for index in indexes for strategy in STRATEGIES]
    parameters = list(scorer.trained().values())
    optimizer = torch.optim.AdamW(parameters, recipe.learn_rate, betas=(0.9, 0.99), fused=True)
    steps = recipe.epochs * len(stories)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda at: rate_factor(at, steps))
    with tqdm(total=steps, unit="passage", mininterval=2, smoothing=0) as bar:
        for epoch in range(1, recipe.epochs + 1):
            bar.set_description(f"Epoch {epoch} of {recipe.epochs}", refresh=False)
            right = asked = 0
            for story in rng.sample(stories, len(stories)):
                has_evidence = retrieving and rng.random() < recipe.evidence_share
                right += _learn(rng.choice(retrieving) if has_evidence else plain, story)
                asked += len(story.questions)
                torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
                bar.set_postfix_str(f"right {right / asked:.1%}", refresh=False)
                bar.update()
            scorer.backbone.forget_merged()
            if report is not None:
                bar.write(f"Epoch {epoch}: {report(plain)}")
    scorer.save(output)


def _learn(reader: Reader, story: Story) -> int:
    """Adds the story's gradient, and returns how many of its questions the model got right."""
    readings = reader._readings(story.text, [(x.text, x.choices) for x in story.questions])
    answered = list(zip(reader._logits(readings), story.questions, strict=True))
    losses = [functional.cross_entropy(logits, torch.tensor(x.right)) for logits, x in answered]
    pooled(torch.stack(losses).sum(), len(losses)).backward()
    return sum(int(logits.argmax()) == question.right for logits, question in answered)
