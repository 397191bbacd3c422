"""The factories of optional bridging components. Like `factories`, it imports them when called."""

from collections.abc import Callable

from spacy.language import Language

_BACKBONE = "FacebookAI/roberta-base"
# That backbone's most accurate on GUMBridge's dev set.
_HEADS = ["9:7", "6:5", "8:10", "12:11", "6:4", "11:7"]


@Language.factory(
    "discourse_svm_resolver",
    requires=["token.pos", "token.lemma", "token.dep", "doc.spans"],
    assigns=["doc._.bridges"],
    default_config={
        "vectors": "contextual",
        "graph_vectors": False,
        "backbone": _BACKBONE,
        "precision": "int8",
    },
    default_score_weights={"bridges_r": 1.0},
)
def make_svm_resolver(
    nlp: Language, name: str, vectors: str, graph_vectors: bool, backbone: str, precision: str
) -> Callable:
    """Resolves given anaphors with a ranking SVM (Pandit 2021, section 6.4).

    Args:
        nlp: The pipeline.
        name: The component's name.
        vectors: "contextual" for the backbone's, "static" for the pipeline's, or "none".
        graph_vectors: Add `span._.kg_vector`.
        backbone: A pretrained transformer: a name on the hub, or a folder.
        precision: How to run it: "int8" or "fp32".
    """
    from .resolvers.pretrained import Pretrained
    from .resolvers.svm_resolver import SVMResolver

    model = Pretrained(backbone, precision=precision)
    return SVMResolver(name, model, vectors=vectors, graph_vectors=graph_vectors)


@Language.factory(
    "discourse_cloze_resolver",
    requires=["token.dep", "doc.spans"],
    assigns=["doc._.bridges"],
    default_config={
        "backbone": _BACKBONE,
        "precision": "int8",
        "window": 2,
        "context": "window",
        "connective": "of",
        "shuffle_seed": None,
        "masks": 3,
        "max_pieces": 128,
    },
    default_score_weights={"bridges_r": 1.0},
)
def make_cloze_resolver(
    nlp: Language,
    name: str,
    backbone: str,
    precision: str,
    window: int | None,
    context: str,
    connective: str,
    shuffle_seed: int | None,
    masks: int,
    max_pieces: int,
) -> Callable:
    """Resolves given anaphors by filling "the roof of [MASK]" (Pandit 2021, chapter 5).

    Args:
        nlp: The pipeline.
        name: The component's name.
        backbone: A masked language model: a name on the hub, or a folder.
        precision: How to run it: "int8" or "fp32".
        window: How many earlier sentences give candidates, or None for all.
        context: What the model reads: the "anaphor", its "sentence" or its "window".
        connective: What goes between the anaphor's head and the gap.
        shuffle_seed: If given, the context's words are shuffled.
        masks: The most masks that a head word of several pieces fills.
        max_pieces: The most word pieces of context.
    """
    from .resolvers.cloze_resolver import ClozeResolver
    from .resolvers.pretrained import Pretrained

    return ClozeResolver(
        name,
        Pretrained(backbone, precision=precision, fills_masks=True),
        window=window,
        context=context,
        connective=connective,
        shuffle_seed=shuffle_seed,
        masks=masks,
        max_pieces=max_pieces,
    )


@Language.factory(
    "discourse_attention_resolver",
    requires=["token.dep", "doc.spans"],
    assigns=["doc._.bridges"],
    default_config={"backbone": _BACKBONE, "heads": _HEADS, "window": 2, "max_pieces": 128},
    default_score_weights={"bridges_r": 1.0},
)
def make_attention_resolver(
    nlp: Language, name: str, backbone: str, heads: list[str], window: int, max_pieces: int
) -> Callable:
    """Resolves given anaphors by a transformer's attention (Pandit 2021, chapter 5).

    Args:
        nlp: The pipeline.
        name: The component's name.
        backbone: A pretrained transformer: a name on the hub, or a folder.
        heads: The attention heads whose signals are added, as "layer:head", counted from 1.
        window: How many earlier sentences give candidates and context.
        max_pieces: The most word pieces of context.
    """
    from .resolvers.attention_resolver import AttentionResolver
    from .resolvers.pretrained import Pretrained

    model = Pretrained(backbone)
    return AttentionResolver(name, model, heads=heads, window=window, max_pieces=max_pieces)
