"""The ranking SVM's factory and reader. Every `Language()` imports this, so it stays light."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry


@Language.factory(
    "discourse_svm_resolver",
    requires=["token.pos", "token.lemma", "token.dep", "doc.spans"],
    assigns=["doc._.bridges"],
    default_config={
        "vectors": "contextual",
        "graph_vectors": False,
        "backbone": "FacebookAI/roberta-base",
        "precision": "int8",
    },
    default_score_weights={"bridges_r": 1.0},
)
def make_svm_resolver(
    nlp: Language, name: str, vectors: str, graph_vectors: bool, backbone: str, precision: str
) -> Callable:
    from ..models.pretrained import Pretrained
    from .svm_resolver import SVMResolver

    model = Pretrained(backbone, precision=precision)
    return SVMResolver(name, model, vectors=vectors, graph_vectors=graph_vectors)


@registry.readers("spacy-discourse.AnaphorCorpus.v1")
def build_anaphor_corpus_v1(
    path: Path | None, step: int = 1
) -> Callable[[Language], Iterator[Example]]:
    from ..training.anaphor_corpus import read_anaphor_examples

    return lambda nlp: read_anaphor_examples(nlp, path, step)
