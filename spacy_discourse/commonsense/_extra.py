"""Checks that the `commonsense` extra is installed."""

from importlib.util import find_spec


def require_extra() -> None:
    for name in ("faiss", "ijson", "sentence_transformers"):
        if find_spec(name) is None:
            raise ModuleNotFoundError(
                f"spacy_discourse.commonsense needs {name}. "
                'In the repository, run: pip install ".[commonsense]"',
                name=name,
            )
