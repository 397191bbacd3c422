"""Answers questions about what a text leaves unsaid, with evidence from your own knowledge."""

from importlib.util import find_spec as _find_spec

for _name in ("faiss", "ijson", "sentence_transformers"):
    if _find_spec(_name) is None:
        raise ModuleNotFoundError(
            f"spacy_discourse.commonsense needs {_name}. "
            'In the repository, run: pip install ".[commonsense]"',
            name=_name,
        )

from ._index import Hit, Index  # noqa: E402
from ._reader import Answer, Reader  # noqa: E402
from ._sources import read_sentences  # noqa: E402

__all__ = ["Answer", "Hit", "Index", "Reader", "read_sentences"]
