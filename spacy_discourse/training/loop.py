"""A training loop that resumes, which `spacy train` cannot."""

import hashlib
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.language import DEFAULT_CONFIG, Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, Optimizer, fix_random_seed
from tqdm import tqdm

from ..errors import DiscourseError
from .checkpoint import Checkpoint
from .schedule import rate_factor

_CHECKPOINT_SECONDS = 120
_UNSUPPORTED = ("max_steps", "patience", "accumulate_gradient", "before_update", "before_to_disk")


def train(config: Config, output: Path, *, gpu_id: int = -1) -> Language:
    """Train for `max_epochs`, save the pipeline in `output`, and return it.

    The learning rate warms up and then falls to zero, so the last weights are the ones kept.
    """
    defaults = DEFAULT_CONFIG["training"]
    for name in _UNSUPPORTED:
        if config["training"].get(name, defaults[name]) != defaults[name]:
            raise DiscourseError(f"This loop has no training.{name}. Use `spacy train` for that.")
    nlp = init_nlp(config, use_gpu=gpu_id)
    resolved = nlp.config.interpolate()
    settings = registry.resolve(resolved["training"], schema=ConfigSchemaTraining)  # type: ignore[arg-type]
    corpora = resolve_dot_names(resolved, [settings["train_corpus"], settings["dev_corpus"]])
    fix_random_seed(settings["seed"])
    examples, dev = (list(corpus(nlp)) for corpus in corpora)
    if not examples or settings["max_epochs"] < 1:
        raise DiscourseError("Nothing to train on: check paths.train and training.max_epochs.")
    primer = _primer(nlp, resolved)
    schedule = list(_batches(primer, examples, settings))
    examples = primer + examples
    frozen = settings["frozen_components"]
    trained = {
        name: pipe
        for name, pipe in nlp.pipeline
        if name not in frozen and getattr(pipe, "is_trainable", False)
    }
    annotating = settings["annotating_components"]
    _annotate_once(nlp, examples, [name for name in annotating if name not in trained])
    optimizer: Optimizer = settings["optimizer"]
    peak_rate = optimizer.learn_rate
    folder = output.with_name(f"{output.name}-checkpoint")
    checkpoint = Checkpoint(folder, trained, optimizer, _run_id(config, examples))
    done = checkpoint.restore()
    saved_at = time.monotonic()
    losses: dict[str, float] = defaultdict(float)
    with tqdm(total=len(schedule), initial=done, unit="batch", mininterval=2, smoothing=0) as bar:
        if done:
            bar.write(f"Resuming after batch {done} of {len(schedule)}, from {folder}")
        for step in range(done, len(schedule)):
            epoch, batch = schedule[step]
            stage = f"Epoch {epoch} of {settings['max_epochs']}" if epoch else "Primer"
            bar.set_description(stage, refresh=False)
            # Seeding each step makes a resumed run equal an unbroken one.
            fix_random_seed(settings["seed"] + step)
            optimizer.learn_rate = peak_rate * rate_factor(step, len(schedule))
            nlp.update(
                batch,
                drop=settings["dropout"],
                sgd=False,  # type: ignore[arg-type]
                losses=losses,
                exclude=frozen,
                annotates=[name for name in annotating if name in trained],
            )
            for pipe in trained.values():
                pipe.finish_update(optimizer)  # type: ignore[attr-defined]
            bar.update()
            epoch_ends = step + 1 == len(schedule) or schedule[step + 1][0] != epoch
            if epoch_ends or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                checkpoint.save(step + 1)
                saved_at = time.monotonic()
            if epoch_ends:
                bar.write(_report(nlp, stage, losses, dev, settings["score_weights"]))
                losses.clear()
    nlp.to_disk(output)
    checkpoint.remove()
    return nlp


def _annotate_once(nlp: Language, examples: list[Example], names: list[str]) -> None:
    """Components that do not learn would give the same annotations in every epoch."""
    for example in tqdm(examples if names else (), "Parsing", unit="doc", disable=not names):
        for name in names:
            example.predicted = nlp.get_pipe(name)(example.predicted)


def _primer(nlp: Language, config: Config) -> list[Example]:
    if config["corpora"].get("primer", {}).get("path") is None:
        return []
    (corpus,) = resolve_dot_names(config, ["corpora.primer"])
    return list(corpus(nlp))


def _batches(
    primer: list[Example], examples: list[Example], settings: dict[str, Any]
) -> Iterator[tuple[int, list]]:
    """The primer is epoch 0."""
    shuffler = random.Random(settings["seed"])
    for epoch, corpus in enumerate([primer] + [examples] * settings["max_epochs"]):
        for batch in settings["batcher"](shuffler.sample(corpus, len(corpus))):
            yield epoch, batch


def _run_id(config: Config, examples: list[Example]) -> str:
    """Tells a checkpoint of this run from one of another config or corpus."""
    digest = hashlib.sha256(config.to_str().encode())
    for example in examples:
        digest.update(example.text.encode() + example.reference.spans.to_bytes())
    return digest.hexdigest()


def _report(
    nlp: Language,
    stage: str,
    losses: dict[str, float],
    dev: list[Example],
    weights: dict[str, float | None],
) -> str:
    scores = nlp.evaluate(dev) if dev else {}
    shown = [name for name, weight in weights.items() if weight and scores.get(name) is not None]
    return (
        f"{stage}  loss: "
        + ", ".join(f"{name} {loss:.1f}" for name, loss in losses.items())
        + "\n         dev: "
        + ", ".join(f"{name} {100 * scores[name]:.1f}" for name in shown)
    )
