"""Answers questions about what a text leaves unsaid, with evidence from your own knowledge."""

from importlib import import_module as _import_module
from importlib.util import find_spec as _find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._index import Hit, Index
    from ._reader import Answer, Reader
    from ._sources import read_sentences

# Imported on first use, since every `Language()` imports this package for its factory.
_LAZY = {
    "Answer": "._reader",
    "Hit": "._index",
    "Index": "._index",
    "Reader": "._reader",
    "read_sentences": "._sources",
}

__all__ = ["Answer", "Hit", "Index", "Reader", "read_sentences"]


def _require_extra() -> None:
    for name in ("faiss", "ijson", "sentence_transformers"):
        if _find_spec(name) is None:
            raise ModuleNotFoundError(
                f"spacy_discourse.commonsense needs {name}. "
                'In the repository, run: pip install ".[commonsense]"',
                name=name,
            )


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    _require_extra()
    return getattr(_import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
