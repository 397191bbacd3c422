"""Loading the pipeline that a command names."""

from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import DiscourseError


def load_pipeline(name: str, backbone: str | None = None) -> Language:
    if not spacy.util.is_package(name) and not Path(name, "config.cfg").exists():
        raise DiscourseError(
            f"{name!r} is neither an installed pipeline nor a pipeline's folder. "
            "To install en_discourse, run this in the repository: "
            "pip install . ./pipelines/en_discourse"
        )
    overrides = {"components.transformer.model.name": backbone} if backbone else {}
    return spacy.load(name, config=overrides)
