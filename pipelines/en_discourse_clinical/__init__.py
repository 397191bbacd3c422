"""The clinical pipeline of spacy-discourse: `spacy.load("en_discourse_clinical")`."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_path


def load(**overrides: Any) -> Language:
    return load_model_from_path(Path(__file__).parent, **overrides)
