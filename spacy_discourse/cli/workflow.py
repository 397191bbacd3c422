"""The steps that project.yml runs."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option


def check_assets(
    folder: Path,
    manifest: Path = Path("assets/manifest.json"),
    downloads: Path = Path("assets/downloads"),
    group: Annotated[list[str] | None, Option(help="Which corpora; by default, general.")] = None,
) -> None:
    """Unpack downloaded corpora into FOLDER, and check its files against the manifest."""
    from ..training import assets

    count = assets.check_assets(folder, manifest, downloads, group or [assets.GENERAL])
    print(f"{count} files match the manifest.")


def prepare(
    output: Path,
    assets: Annotated[Path | None, Option(help="The folder of public corpora.")] = None,
    labels: Annotated[
        list[Path] | None, Option(help="A JSONL or CoNLL-U file, or a folder of JSONL.")
    ] = None,
    model_labels: Annotated[
        Path | None, Option(help="A folder like assets/model-labels, for an extended training set.")
    ] = None,
) -> None:
    """Write train, dev and test folders of JSONL."""
    from ..training.prepare import prepare

    if assets is None and not labels:
        raise typer.BadParameter("give --assets, --labels or both")
    counts = prepare(output, assets=assets, labels=labels or [], model_labels=model_labels)
    for path, count in counts.items():
        print(f"{path}: {count} documents")


def prepare_primer(
    corpus: Annotated[Path, Argument(help="A folder that `prepare` wrote.")],
    assets: Annotated[Path, Argument(help="The folder of public corpora.")],
) -> None:
    """Add a folder of rougher labels, from TNE and the silver newswire, to be read once."""
    from ..training.pretraining import prepare_primer

    for path, count in prepare_primer(corpus, assets).items():
        print(f"{path}: {count} documents")


def train(context: typer.Context, config: Path, output: Path, gpu_id: int = -1) -> None:
    """Train a config, or resume its unfinished run. Override settings with --section.name VALUE."""
    import spacy
    from spacy.cli._util import parse_config_overrides, setup_gpu, show_validation_error

    from ..training import loop

    setup_gpu(gpu_id)
    with show_validation_error(config):
        loaded = spacy.util.load_config(config, overrides=parse_config_overrides(context.args))
    loop.train(loaded, output, gpu_id=gpu_id)
    print(f"Saved {output}")


def distil(
    teacher: Annotated[str, Argument(help="An installed pipeline, or a folder.")],
    corpus: Annotated[Path, Argument(help="JSONL, or a folder of it. Text alone is enough.")],
    output: Path,
) -> None:
    """Copy a corpus, with the teacher's labels for the layers that it lacks."""
    from ..training import distil
    from .loading import load_pipeline

    if output.resolve() in (corpus.resolve(), corpus.resolve().parent):
        raise typer.BadParameter("the output must be another folder than the corpus's")
    distil.distil(load_pipeline(teacher), corpus, output)
    print(f"Saved {output}")


def assemble(trained: Path, output: Path, name: str = "discourse") -> None:
    """Save a trained pipeline for release: with its metadata, and at half size."""
    from ..training import release

    release.assemble(trained, output, name)
    print(f"Saved {output}")


def package(pipeline: Path, output: Path) -> None:
    """Build a wheel that holds the pipeline and its backbone."""
    from ..training import release

    print(f"Built {release.build_wheel(pipeline, output)}")
