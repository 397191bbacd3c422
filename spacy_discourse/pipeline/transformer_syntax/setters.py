"""The pipes that put the predicted syntax on the tokens, one kind each."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token
from spacy.training import Example
from spacy.util import registry

from ...errors import DiscourseError, MissingComponentError
from ..cleaner import PREDICTED_SYNTAX
from ..noun_chunks import noun_chunks
from ..syntax import set_tree
from .component import SyntaxPredictor
from .labels import pos_and_morph

Predicted = dict[str, list[Any]]


def _labels(doc: Doc, predicted: Predicted, name: str) -> Iterable[tuple[Token, str | None]]:
    """None for whitespace, and for the marks of a quoted line."""
    found = dict(zip(predicted["words"], predicted[name], strict=True))
    return ((token, found.get(token.i)) for token in doc)


def _set_tags(doc: Doc, predicted: Predicted) -> None:
    for token, tag in _labels(doc, predicted, "tag"):
        token.tag_ = token.tag_ or tag or ("_SP" if token.is_space else "NFP")


def _set_morphology(doc: Doc, predicted: Predicted) -> None:
    for token, label in _labels(doc, predicted, "morph"):
        token.pos_, morph = pos_and_morph(label or ("SPACE" if token.is_space else "PUNCT"))
        token.set_morph(morph)  # type: ignore[attr-defined]


def _set_lemmas(doc: Doc, predicted: Predicted) -> None:
    for token, lemma in _labels(doc, predicted, "lemma"):
        token.lemma_ = token.lemma_ or lemma or token.text


def _set_trees(doc: Doc, predicted: Predicted) -> None:
    set_tree(doc, predicted["words"], predicted["head"], predicted["dep"])


def _morphology_label(label: str) -> str:
    pos, morph = pos_and_morph(label)
    return "|".join(sorted([f"POS={pos}", *filter(None, morph.split("|"))]))


class _Kind(NamedTuple):
    apply: Callable[[Doc, Predicted], None]
    scorer: str
    labels: Callable[[dict[str, list[str]]], Iterable[str]]


_KINDS = {
    "tags": _Kind(_set_tags, "tagger", lambda classes: classes["tag"]),
    "morphology": _Kind(
        _set_morphology, "morphologizer", lambda x: map(_morphology_label, x["morph"])
    ),
    "trees": _Kind(_set_trees, "parser", lambda classes: ["ROOT", *classes["dep"]]),
    "lemmas": _Kind(_set_lemmas, "lemmatizer", lambda classes: ()),
}


class SyntaxSetter(Pipe):
    def __init__(self, nlp: Language, name: str, *, sets: str) -> None:
        if sets not in _KINDS:
            raise DiscourseError(f"{name}'s `sets` is one of {', '.join(_KINDS)}, not {sets!r}.")
        self.name, self.sets = name, sets
        self._predictors = [x for _, x in nlp.components if isinstance(x, SyntaxPredictor)]
        if sets == "trees":
            nlp.vocab.get_noun_chunks = noun_chunks  # type: ignore[assignment]

    @property
    def labels(self) -> tuple[str, ...]:
        classes = self._predictors[-1].cfg.get("classes") if self._predictors else None
        return tuple(_KINDS[self.sets].labels(classes)) if classes else ()

    def __call__(self, doc: Doc) -> Doc:
        predicted = doc.user_data.get(PREDICTED_SYNTAX)
        if len(doc) and predicted is None:
            raise MissingComponentError(
                f"{self.name} needs syntax predicted from the words. Run 'tok2vec' before it: "
                "check nlp.pipe_names and nlp.disabled."
            )
        if predicted is not None and len(doc):
            _KINDS[self.sets].apply(doc, predicted)
        return doc

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        scorer = registry.get("scorers", f"spacy.{_KINDS[self.sets].scorer}_scorer.v1")()
        return scorer(examples, **kwargs)
