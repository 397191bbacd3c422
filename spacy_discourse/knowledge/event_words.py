"""A compact lexicon from WordNet: the classes of verbs, and the verbs that nouns stand for."""

import gzip
import json
import os
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import FormatError
from .wordnet import open_wordnet

BE_PRESENT = "be present"
PERFORM = "perform"

_FORMAT_VERSION = 1
_PROCEDURE_ENDING = re.compile(
    r"(tomy|scopy|graphy|gram|plasty|pexy|rrhaphy|centesis|desis|tripsy|therapy|metry|opsy)$"
)
# Noun endings, and what a verb may have in their place.
_VERB_ENDINGS = {
    "ation": ("ate", "e", ""),
    "isation": ("ize",),
    "ion": ("", "e"),
    "ment": ("",),
    "ing": ("", "e"),
}
_CONDITIONS = {"pathological_state.n.01", "symptom.n.01", "disorder.n.01"}
_PROCEDURES = {
    "medical_procedure.n.01",
    "medical_care.n.01",
    "diagnostic_test.n.01",
    "imaging.n.02",
    "roentgenogram.n.01",
}
_EVENT_SUPERSENSES = {"noun.act", "noun.event", "noun.process"}
_STATES = {"noun.state", "noun.attribute", "noun.feeling"}
_THOUGHTS = {"noun.communication", "noun.cognition"}
# Rarer senses count only as procedures: the surgical one is the fourth of "surgery".
_SENSES = 3


@dataclass(frozen=True)
class EventWords:
    verbs: dict[str, list[str]]
    # Only the nouns whose verb cannot be guessed from their ending.
    nouns: dict[str, str]

    def verb_classes(self, lemma: str) -> list[str]:
        return self.verbs.get(lemma, [])

    def associated_verb(self, noun: str) -> str:
        """A verb's lemma, or `PERFORM` for a procedure, or else `BE_PRESENT`."""
        if noun in self.nouns:
            return self.nouns[noun]
        if _PROCEDURE_ENDING.search(noun):
            return PERFORM
        for ending, replacements in _VERB_ENDINGS.items():
            if noun.endswith(ending):
                for replacement in replacements:
                    if (verb := noun.removesuffix(ending) + replacement) in self.verbs:
                        return verb
        return PERFORM if noun.endswith(("ization", "isation")) else BE_PRESENT

    def to_bytes(self) -> bytes:
        content = {"version": _FORMAT_VERSION, "verbs": self.verbs, "nouns": self.nouns}
        return gzip.compress(json.dumps(content, sort_keys=True).encode(), mtime=0)

    @classmethod
    def from_bytes(cls, data: bytes, name: Path | str = "The aspect lexicon") -> "EventWords":
        try:
            content = json.loads(gzip.decompress(data))
            version = content["version"]
        except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError):
            raise FormatError(name, None, "not a lexicon of event words, or damaged") from None
        if version > _FORMAT_VERSION:
            raise FormatError(name, None, f"format {version} needs a newer spacy-discourse")
        return cls(content["verbs"], content["nouns"])

    @classmethod
    def from_wordnet(cls, folder: Path) -> "EventWords":
        wordnet = open_wordnet(folder)
        verbs = {word: _classes(senses) for word, senses in _entries(wordnet, "v").items()}
        by_ending = cls(verbs, {})
        nouns = {word: _verb_of(word, senses) for word, senses in _entries(wordnet, "n").items()}
        return cls(
            verbs, {k: x for k, x in nouns.items() if x and x != by_ending.associated_verb(k)}
        )


def _entries(wordnet: Any, pos: str) -> dict[str, list[Any]]:
    """Each single word's senses from the commonest down, as NLTK's lemmas."""
    words = (word for word in wordnet.all_lemma_names(pos) if word.replace("-", "").isalpha())
    return {word: wordnet.lemmas(word, pos) for word in words}


def _classes(senses: list[Any]) -> list[str]:
    """The first sense's supersense, its hypernym and its topmost hypernym, for rare verbs."""
    first = senses[0].synset()
    path = min(first.hypernym_paths())
    return [first.lexname(), *dict.fromkeys(x.name() for x in [*path[:1], *path[-2:-1]])]


def _verb_of(noun: str, senses: list[Any]) -> str | None:
    """From a medical sense if there is one, else from the first that can be an event."""
    for rank, sense in enumerate(senses):
        kinds = {kind.name() for path in sense.synset().hypernym_paths() for kind in path}
        if kinds & _CONDITIONS and rank < _SENSES:
            return BE_PRESENT
        if kinds & _PROCEDURES:
            return _derived_verb(noun, sense) or PERFORM
    for sense in senses[:_SENSES]:
        supersense, verb = sense.synset().lexname(), _derived_verb(noun, sense)
        if supersense in _STATES:
            return BE_PRESENT
        # A decision is an act of deciding, but a sign is no act of signifying.
        is_deed = supersense in _THOUGHTS and noun.endswith((*_VERB_ENDINGS, "sis"))
        if verb and (supersense in _EVENT_SUPERSENSES or is_deed):
            return verb
        if supersense == "noun.act":
            return PERFORM
    return None


def _derived_verb(noun: str, sense: Any) -> str | None:
    forms = sense.derivationally_related_forms()
    verbs = sorted(form.name().lower() for form in forms if form.synset().pos() == "v")
    return max(verbs, key=lambda verb: len(os.path.commonprefix([noun, verb])), default=None)
