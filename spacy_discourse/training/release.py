"""Turns a trained pipeline into one to install: a compact folder, and a self-contained wheel."""

import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.package import package
from spacy.language import Language
from spacy.pipeline import EditTreeLemmatizer
from spacy.strings import StringStore

from ..models.encoder.backbone import load_pretrained
from ..models.shim import ModuleShim
from ..pipeline.transformer import BUNDLE
from .sharing import overwriting

_DESCRIPTIONS = {
    True: "Events, temporal links and bridges in English text",
    False: "Events and temporal links in English text",
}


def assemble(trained: Path, output: Path, name: str = "discourse") -> None:
    """Save the pipeline with its metadata, and with its PyTorch weights at half size.

    Args:
        trained: The folder that training wrote.
        output: The folder to write. If it is one of the repository's pipelines, the others keep
            their weights, and components that are identical are stored once.
        name: The pipeline's name, without the language.
    """
    nlp = spacy.load(trained)
    for shim in _shims(nlp):
        shim.round_to_half()
    release = version("spacy-discourse")
    nlp.meta.update(
        name=name,
        version=release,
        description=_DESCRIPTIONS["bridging_resolver" in nlp.component_names],
        license="See the licences of the training data",
        requirements=[f"spacy-discourse>={release}"],
    )
    # Paths on the training machine mean nothing to users.
    for path in nlp.config["paths"]:
        nlp.config["paths"][path] = None
    output.parent.mkdir(parents=True, exist_ok=True)
    with overwriting(output):
        nlp.to_disk(output)
        needed_strings(nlp).to_disk(output / "vocab" / "strings.json")


def needed_strings(nlp: Language) -> StringStore:
    """What the components know only by hash. The rest are the words of the training texts."""
    needed = {label for labels in nlp.pipe_labels.values() for label in labels}
    needed |= {nlp.vocab.strings[key] for key in nlp.vocab.vectors}
    for _, pipe in nlp.components:
        if isinstance(pipe, EditTreeLemmatizer):
            trees = (pipe.trees[i] for i in range(len(pipe.trees)))
            keys = (tree[side] for tree in trees for side in ("orig", "subst") if side in tree)
            needed |= {nlp.vocab.strings[key] for key in keys}
    return StringStore(sorted(x for x in needed if isinstance(x, str)))


def _shims(nlp: Language) -> list[ModuleShim]:
    models = [pipe.model for _, pipe in nlp.components if hasattr(pipe, "model")]
    shims = [shim for model in models for layer in model.walk() for shim in layer.shims]
    return [shim for shim in shims if isinstance(shim, ModuleShim)]


def build_wheel(pipeline: Path, output: Path) -> Path:
    """Build a wheel that holds the backbone too, for machines with no network.

    Args:
        pipeline: A pipeline's folder.
        output: The folder to put the wheel in.

    Returns:
        The wheel's path.
    """
    nlp = spacy.load(pipeline)
    transformer: Any = nlp.get_pipe("transformer")
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output) as scratch:
        staged = Path(scratch).resolve() / "pipeline"
        nlp.to_disk(staged)
        for notice in pipeline.glob("LICENSE*"):
            shutil.copy(notice, staged)
        for part in load_pretrained(transformer.model.shims[0].source):
            part.save_pretrained(staged / "transformer" / BUNDLE)
        package(staged, staged.parent, create_sdist=False, create_wheel=True)
        (wheel,) = staged.parent.glob("*/dist/*.whl")
        return wheel.replace(output / wheel.name)
