"""Loading a published model by its name on the hub, or from a folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ...errors import BackboneError

Loaded = TypeVar("Loaded")


def from_hub(source: str, role: str, advice: str, load: Callable[[bool], Loaded]) -> Loaded:
    """`load` is told whether to stay offline. It does first, so a cached copy needs no network."""
    try:
        try:
            with quietly():
                return load(True)
        except (OSError, ValueError):
            with quietly(keep_bars=True):
                return load(False)
    except Exception as error:  # The hub's client lets its transport's own errors through.
        raise BackboneError(
            f"Cannot load the {role} '{source}'. Connect to huggingface.co once, so that it is "
            f"downloaded and cached. Or copy the model to a folder, and {advice}.\n"
            f"The cause: {error}"
        ) from error


@contextmanager
def quietly(*, keep_bars: bool = False) -> Iterator[None]:
    """Loading would report the unused heads of a model, which are no news to the user."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if not keep_bars:
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def lasting_name(source: str | Path) -> str:
    """A hub name, or a folder's whole path, which holds in any working directory."""
    return str(Path(source).resolve() if Path(source).is_dir() else source)


def load_tokenizer(source: str, offline: bool) -> Any:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(source, local_files_only=offline)
    # Without its files, AutoTokenizer quietly makes a tokenizer that knows no words.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise OSError("its tokenizer's files are missing")
    return tokenizer
