"""The lexical aspect component's factory and corpus reader, which import it only when called."""

from collections.abc import Callable, Iterator
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.training import Example
from thinc.api import Model


@Language.factory(
    "discourse_lexical_aspect",
    requires=["token.tag", "token.lemma", "token.dep", "doc.spans"],
    assigns=["span._.event"],
    default_config={"model": {"@architectures": "spacy-discourse.LexicalAspect.v1"}},
)
def make_lexical_aspect(nlp: Language, name: str, model: Model) -> Callable:
    from .lexical_aspect import LexicalAspect

    return LexicalAspect(nlp.vocab, model, name)


@spacy.registry.readers("spacy-discourse.AspectCorpus.v1")
def build_aspect_corpus_v1(
    path: Path | None, split: str
) -> Callable[[Language], Iterator[Example]]:
    from ..training.aspect_corpus import aspect_examples

    return lambda nlp: aspect_examples(nlp, path, split)
