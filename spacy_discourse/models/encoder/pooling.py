"""Token vectors for prediction, pooled once a Doc and shared by every head."""

from typing import Any

import torch
from spacy.tokens import Doc
from spacy_transformers.layers import TransformerListener
from thinc.api import Model, xp2torch
from torch import Tensor


def listens_by_mean(tok2vec: Model) -> bool:
    """Whether it is the stock listener with its default pooling, for which ours can stand in."""
    return (
        len(tok2vec.layers) == 2
        and isinstance(tok2vec.layers[0], TransformerListener)
        and [layer.name for layer in tok2vec.layers[1].layers] == ["reduce_mean"]
    )


def mean_of_pieces(doc: Doc) -> Tensor:
    """The stock listener copies the transformer's whole output three times for each head."""
    data: Any = doc._.trf_data
    if not hasattr(data, "token_vectors"):
        data.token_vectors = pooled_pieces(data, "last_hidden_state")
    return data.token_vectors


def pooled_pieces(data: Any, output: str) -> Tensor:
    """For each token, the mean of its word pieces in one of a TransformerData's outputs."""
    hidden = xp2torch(data.model_output[output]).flatten(0, 1)
    rows, counts = (
        torch.as_tensor(x, dtype=torch.long, device=hidden.device)
        for x in (data.align.dataXd, data.align.lengths)
    )
    return torch.nn.functional.embedding_bag(rows.flatten(), hidden, counts.cumsum(dim=0) - counts)
