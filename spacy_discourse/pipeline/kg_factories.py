"""Factories."""

from collections.abc import Callable

from spacy.language import Language

from .factories import _SYNTAX


@Language.factory(
    "discourse_kg_attributer", requires=_SYNTAX, assigns=["token._.kg_vector", "span._.kg_vector"]
)
def make_kg_attributer(nlp: Language, name: str) -> Callable:
    from .kg_attributer import KGAttributer

    return KGAttributer(name)
