"""What the factories' default configs have in common."""

from typing import Any

TRF_DATA = "doc._.trf_data"
SYNTAX = ["token.tag", "token.lemma", "token.dep"]

_LISTENER = {
    "@architectures": "spacy-transformers.TransformerListener.v1",
    "pooling": {"@layers": "reduce_mean.v1"},
}


def head(architecture: str) -> dict[str, Any]:
    """The config of one of our architectures, listening to the transformer."""
    return {"@architectures": f"spacy-discourse.{architecture}", "tok2vec": _LISTENER}
