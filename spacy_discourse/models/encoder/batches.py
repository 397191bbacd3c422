"""Packs the windows' vectors as spacy-transformers does, so that its listeners can read them."""

from collections.abc import Iterable
from typing import Any

import numpy
import torch
from spacy_transformers.data_classes import FullTransformerBatch, WordpieceBatch
from thinc.api import Ragged
from torch import Tensor
from transformers.utils.generic import ModelOutput

from ..shim import one_thread
from .interface import LayerOutputs
from .windows import Window

# The key of the last frozen layer's output in `doc._.trf_data.model_output`.
FROZEN_OUTPUT = "frozen_hidden_state"


def make_batch(
    by_doc: list[list[Window]], outputs: Iterable[LayerOutputs], tokenizer: Any
) -> tuple[FullTransformerBatch, Tensor]:
    """The batch, and the (windows, pieces, width) tensor that its gradient flows back through."""
    windows = [window for doc_windows in by_doc for window in doc_windows]
    if not windows:
        return FullTransformerBatch.empty(len(by_doc)), torch.zeros(0)
    longest = max(len(window.pieces) for window in windows)
    padded: dict[str, Tensor] = {}
    for i, output in enumerate(outputs):
        with one_thread():
            for key, rows in (("last_hidden_state", output.top), (FROZEN_OUTPUT, output.frozen)):
                if rows is None:
                    continue
                if key not in padded:
                    padded[key] = rows.new_zeros(len(windows), longest, rows.shape[1])
                padded[key][i, : len(rows)] = rows
    batch = FullTransformerBatch(
        spans=[[window.span for window in doc_windows] for doc_windows in by_doc],
        wordpieces=_wordpieces(windows, tokenizer),
        model_output=ModelOutput(**{key: tensor.detach() for key, tensor in padded.items()}),
        align=_alignment(windows, longest),
    )
    return batch, padded["last_hidden_state"]


def _wordpieces(windows: list[Window], tokenizer: Any) -> WordpieceBatch:
    lengths = [len(window.pieces) for window in windows]
    mask: Any = numpy.arange(max(lengths)) < numpy.array(lengths)[:, None]
    ids: Any = numpy.full(mask.shape, tokenizer.pad_token_id)
    ids[mask] = [piece for window in windows for piece in window.pieces]
    strings = [tokenizer.convert_ids_to_tokens(list(window.pieces)) for window in windows]
    return WordpieceBatch(strings, ids, mask.astype("float32"), lengths, None)


def _alignment(windows: list[Window], padded_length: int) -> Ragged:
    """For each token, the rows of the flattened output that belong to it."""
    rows = [
        i * padded_length + position
        for i, window in enumerate(windows)
        for positions in window.positions
        for position in positions
    ]
    counts = [len(positions) for window in windows for positions in window.positions]
    return Ragged(numpy.array(rows, "int32"), numpy.array(counts, "int32"))  # type: ignore[arg-type]
