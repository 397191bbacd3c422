"""Marks each event as verbal or nominal, and gives it one of Vendler's four classes."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span, Token
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate, to_numpy

from ...annotations import attributes, store
from ...annotations.heads import semantic_head
from ...errors import DiscourseError
from ...files import read_bytes
from ...knowledge.event_words import BE_PRESENT, PERFORM, EventWords
from ...pipeline.requirements import EVENTS, LEMMAS, SYNTAX_ENCODER, TAGS, TREES, require
from .features import is_verb, main_verb, noun_cues, verb_cues

# The labels of the model's outputs: above zero, and below.
FEATURES = (("stative", "dynamic"), ("telic", "atelic"), ("punctual", "durative"))
# A reference Doc's spans with those labels: a verb, or a whole sentence for its main verb.
GOLD_GROUP = "aspect"

_TARGETS = {x: (i, x == labels[0]) for i, labels in enumerate(FEATURES) for x in labels}
# Galván Sosa's classes for the two verbs that nouns leave unsaid.
_IMPLIED = {BE_PRESENT: "state", PERFORM: "accomplishment"}
_SYNTAX = [SYNTAX_ENCODER, TAGS, LEMMAS, TREES]
_WEIGHTS, _LEXICON = "model", "lexicon.json.gz"

Prediction = list[tuple[Span, dict[str, str]]]


class LexicalAspect(TrainablePipe):
    """Classifies verbs by a trained model, and nouns and adjectives through an associated verb."""

    def __init__(self, vocab: Vocab, model: Model, name: str) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {}
        self._lexicon: EventWords | None = None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        wordnet: Path | None = None,
    ) -> None:
        if wordnet is not None:
            self._lexicon = EventWords.from_wordnet(Path(wordnet))
        self._need_lexicon()
        self.model.initialize()

    def _need_lexicon(self) -> EventWords:
        if self._lexicon is None:
            raise DiscourseError(
                f"{self.name} has no lexicon. Source a trained component, or set "
                f"initialize.components.{self.name}.wordnet to a folder of WordNet's files."
            )
        return self._lexicon

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        self._need_lexicon()
        predictions = []
        for doc in docs:
            require(doc, self.name, [*_SYNTAX, EVENTS])
            predictions.append([(x, self._classify(x)) for x in store.spans_of(doc, store.EVENTS)])
        return predictions

    def set_annotations(self, docs: Iterable[Doc], scores: list[Prediction]) -> None:
        for prediction in scores:
            for span, predicted in prediction:
                given = attributes.stored(span, store.EVENTS)
                lacking = {name: x for name, x in predicted.items() if given.get(name) is None}
                attributes.update(span, store.EVENTS, lacking)

    def _classify(self, event: Span) -> dict[str, str]:
        lexicon, head = self._need_lexicon(), semantic_head(event)
        given = attributes.stored(event, store.EVENTS).get("form")
        form = given or ("verbal" if is_verb(head) else "nominal")
        if form == "verbal":
            cues = verb_cues(head, lexicon)
        elif (verb := self._associated_verb(head)) in _IMPLIED:
            return {"form": form, "lexical_aspect": _IMPLIED[verb]}
        else:
            cues = noun_cues(verb, lexicon)
        return {"form": form, "lexical_aspect": _vendler(*self._decide([cues])[0])}

    def _associated_verb(self, head: Token) -> str:
        if head.tag_.startswith(("JJ", "RB")):
            return BE_PRESENT
        return self._need_lexicon().associated_verb(head.lemma_.lower())

    def _decide(self, verbs: list[list[str]]) -> numpy.ndarray:
        """Whether each verb has each feature: (verbs, 3)."""
        return to_numpy(self.model.predict(verbs)) > 0

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, "LexicalAspect.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        verbs, features, truths = self._targets(examples)
        if not verbs:
            return losses
        lexicon = self._need_lexicon()
        # Each verb is also taught without its sentence, which is how a noun's verb is asked about.
        cues = [verb_cues(verb, lexicon) for verb in verbs]
        cues += [noun_cues(verb.lemma_.lower(), lexicon) for verb in verbs]
        set_dropout_rate(self.model, drop)
        logits, backprop = self.model.begin_update(cues)
        # A verb teaches only the feature that it is labelled for.
        labelled = numpy.arange(len(cues)), numpy.tile(features, 2)
        errors = to_numpy(self.model.ops.sigmoid(logits))[labelled] - numpy.tile(truths, 2)
        gradient: Any = numpy.zeros(logits.shape, "float32")
        gradient[labelled] = errors
        backprop(self.model.ops.asarray(gradient))
        losses[self.name] += float((errors**2).sum())
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        verbs, features, truths = self._targets(examples)
        if not verbs:
            return {}
        cues = [verb_cues(verb, self._need_lexicon()) for verb in verbs]
        is_right = self._decide(cues)[numpy.arange(len(verbs)), features] == truths
        return {
            f"{FEATURES[i][0]}_acc": float(is_right[features == i].mean())
            for i in numpy.unique(features)
        }

    def _targets(
        self, examples: Iterable[Example]
    ) -> tuple[list[Token], numpy.ndarray, numpy.ndarray]:
        """For each gold label: its verb, its feature, and whether the verb has it."""
        verbs, targets = [], []
        for example in examples:
            doc = example.predicted
            for gold in example.reference.spans.get(GOLD_GROUP, ()):
                if gold.label_ not in _TARGETS:
                    raise DiscourseError(f"{gold.label_!r} is not one of {', '.join(_TARGETS)}.")
                require(doc, self.name, _SYNTAX)
                span = store.unpack_span(doc, store.pack_span(gold))
                verbs.append(main_verb(doc) if len(span) == len(doc) else span.root)
                targets.append(_TARGETS[gold.label_])
        features, truths = numpy.array(targets, int).reshape(-1, 2).T
        return verbs, features, truths

    def _parts(self) -> dict[str, bytes]:
        lexicon = b"" if self._lexicon is None else self._lexicon.to_bytes()
        return {_WEIGHTS: self.model.to_bytes(), _LEXICON: lexicon}

    def _restore(self, parts: Any, folder: Path) -> "LexicalAspect":
        self.model.from_bytes(parts[_WEIGHTS])
        data = parts[_LEXICON]
        self._lexicon = EventWords.from_bytes(data, folder / _LEXICON) if data else None
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._parts())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "LexicalAspect":
        return self._restore(srsly.msgpack_loads(data), Path(self.name))

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, data in self._parts().items():
            (Path(path) / name).write_bytes(data)

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> "LexicalAspect":
        parts = {name: read_bytes(Path(path) / name) for name in (_WEIGHTS, _LEXICON)}
        return self._restore(parts, Path(path))


def _vendler(is_stative: bool, is_telic: bool, is_punctual: bool) -> str:
    if is_stative:
        return "state"
    if not is_telic:
        return "activity"
    return "achievement" if is_punctual else "accomplishment"
