"""Trains the syntax head on a backbone's lower layers, whose output is cached on disk."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, PositiveFloat, PositiveInt
from spacy.language import Language
from spacy.strings import StringStore
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_model_from_config, resolve_dot_names
from thinc.api import Config, fix_random_seed
from tqdm import tqdm

from ..errors import DiscourseError
from ..files import located
from ..models.encoder.frozen import FrozenLayers
from ..pipeline.transformer_syntax.component import SyntaxPredictor
from .fitting import LoadVectors, Recipe, cache_examples, fit, using_cached_vectors
from .loop import epoch_report
from .vector_cache import FORMAT_VERSION, VectorCache, digest

_SCORES = {"dep_las": 0.6, "sents_f": 0.1, "tag_acc": 0.2, "lemma_acc": 0.1}


class _Training(BaseModel, extra="forbid"):
    seed: int = 0
    max_epochs: PositiveInt
    learn_rate: PositiveFloat
    dropout: float


def train_syntax(config: Config, output: Path) -> Language:
    """Train the pipeline that a config like configs/transformer_syntax.cfg describes, and save it.

    Args:
        config: Its `paths.cache` is by default `vector-cache` beside the output.
        output: The pipeline's folder.

    Raises:
        DiscourseError: A setting is wrong, or there are no trees to learn from.
    """
    config = config.interpolate()
    with located("The config's [training]", None):
        training = _Training.model_validate(config["training"])
    nlp = load_model_from_config(
        Config({x: config[x] for x in ("nlp", "components")}), auto_fill=True
    )
    names = [name for name, pipe in nlp.pipeline if isinstance(pipe, SyntaxPredictor)]
    pipe: Any = nlp.get_pipe(names[0]) if names else None
    if pipe is None or not isinstance(layers := pipe.model.layers[0], FrozenLayers):
        raise DiscourseError("The config needs a discourse_syntax that reads FrozenLayers.v1.")
    strings = list(nlp.vocab.strings)
    earlier = nlp.pipe_names[: nlp.pipe_names.index(pipe.name)]
    with nlp.select_pipes(enable=earlier):
        train, dev = (
            [Example(nlp(example.predicted), example.reference) for example in read(nlp)]
            for read in resolve_dot_names(config, ["corpora.train", "corpora.dev"])
        )
    fix_random_seed(training.seed)
    pipe.initialize(lambda: train, nlp=nlp)
    folder = Path(config["paths"]["cache"] or output.parent / "vector-cache")
    cache = _filled_cache(layers, folder, [*train, *dev])

    def vectors_of(doc: Doc) -> LoadVectors:
        return partial(cache.load, _key(doc))

    def evaluate(epoch: int, loss: float) -> float:
        with nlp.select_pipes(disable=earlier):
            scores = nlp.evaluate(dev) if dev else {}
        print(epoch_report(f"Epoch {epoch}", {pipe.name: loss}, scores, _SCORES), flush=True)
        return sum(weight * (scores.get(name) or 0) for name, weight in _SCORES.items())

    recipe = Recipe(training.max_epochs, training.learn_rate, training.dropout)
    with using_cached_vectors(pipe, vectors_of, pipe.model.shims[0].cfg["input_width"]):
        fit(pipe, cache_examples(pipe, train), recipe, training.seed, evaluate)
    nlp.to_disk(output)
    # The vocabulary has since taken in the words of the corpus.
    StringStore(strings).to_disk(output / "vocab" / "strings.json")
    return nlp


def _filled_cache(layers: FrozenLayers, folder: Path, examples: Iterable[Example]) -> VectorCache:
    encoder = digest(f"{layers.attrs['fingerprint']} {layers.depth} {layers.precision}")
    cache = VectorCache(folder / f"v{FORMAT_VERSION}" / encoder, layers.vectors)
    for example in tqdm(examples, "Encoding", unit="doc", mininterval=10):
        cache.add(_key(example.predicted), example.predicted)
    return cache


def _key(doc: Doc) -> str:
    return digest("\0".join(token.text_with_ws for token in doc))
