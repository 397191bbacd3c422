"""The factory of the evidence component. Every `Language()` imports this, with or without FAISS."""

from collections.abc import Callable

from spacy.language import Language

from . import _require_extra


@Language.factory(
    "discourse_bridge_evidence",
    requires=["token.pos", "token.lemma", "token.dep", "doc._.bridges"],
    assigns=["doc._.bridges"],
    default_config={"index": None, "threshold": 0.65, "lines": 1, "embedder": None},
)
def make_bridge_evidence(
    nlp: Language, name: str, index: str | None, threshold: float, lines: int, embedder: str | None
) -> Callable:
    """Attaches to each bridge the lines of an index that speak of both its ends.

    Args:
        nlp: The pipeline.
        name: The component's name.
        index: The folder of a saved `Index`. It must be given.
        threshold: The least cosine between a line and the query, such as "roof of house".
        lines: The most lines for one bridge.
        embedder: Where the model that built the index is, if it has moved.
    """
    _require_extra()
    from ._bridge_evidence import BridgeEvidence

    return BridgeEvidence(name, index=index, threshold=threshold, lines=lines, embedder=embedder)
