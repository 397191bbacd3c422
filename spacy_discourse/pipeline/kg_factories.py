"""The attributer's factory."""

from collections.abc import Callable

from spacy.language import Language

from .factories import _SYNTAX


@Language.factory(
    "discourse_kg_attributer",
    requires=_SYNTAX,
    assigns=["token._.kg_vector", "span._.kg_vector", "token._.kg_sense", "span._.kg_sense"],
    default_config={"senses": "word"},
)
def make_kg_attributer(nlp: Language, name: str, senses: str = "word") -> Callable:
    from .kg_attributer import KGAttributer

    return KGAttributer(name, senses=senses)
