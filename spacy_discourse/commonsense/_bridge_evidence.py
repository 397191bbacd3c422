"""Attaches to each bridge the lines of an index that speak of both its ends."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span

from ..annotations import store
from ..annotations.bridges import get_bridges, set_bridges
from ..annotations.heads import semantic_head
from ..errors import DiscourseError
from ..pipeline.requirements import LEMMAS, PARTS_OF_SPEECH, TREES, Requirement, require
from ._folders import read_settings
from ._index import Index

FORMAT_VERSION = 1

_BRIDGES = Requirement(
    "doc._.bridges", "bridging_resolver", lambda doc: store.read(doc, "bridges") is not None
)
_SEARCHED = 50
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n['’]t\b", re.IGNORECASE)


class BridgeEvidence(Pipe):
    def __init__(
        self, name: str, *, index: str | None, threshold: float, lines: int, embedder: str | None
    ) -> None:
        if index is None:
            raise DiscourseError(
                f"{name} needs an index. Build one with `python -m spacy_discourse commonsense "
                'index`, and give config={"index": FOLDER}.'
            )
        if lines < 1:
            raise DiscourseError(f"{name}.lines is 1 or more, not {lines}.")
        self.name, self._setting = name, index
        self.threshold, self.lines = threshold, lines
        self._folder, self._embedder = Path(index).absolute(), embedder

    @cached_property
    def _index(self) -> Index:
        """On first use, since a saved pipeline has its own copy and may lack the original."""
        return Index.load(self._folder, embedder=self._embedder)

    def __call__(self, doc: Doc) -> Doc:
        require(doc, self.name, [PARTS_OF_SPEECH, LEMMAS, TREES, _BRIDGES])
        index = self._index
        if bridges := get_bridges(doc):
            found = (self._evidence(index, x.anaphor, x.antecedent) for x in bridges)
            set_bridges(doc, [replace(x, evidence=y) for x, y in zip(bridges, found, strict=True)])
        return doc

    def _evidence(self, index: Index, anaphor: Span, antecedent: Span) -> tuple[str, ...]:
        """Nearness alone would offer "a door is part of a house" for a roof."""
        heads = [semantic_head(anaphor), semantic_head(antecedent)]
        nouns = [(head.lemma_ or head.text).lower() for head in heads]
        if nouns[0] == nouns[1] or any(head.pos_ not in ("NOUN", "PROPN") for head in heads):
            return ()
        named = [_any_form(noun, head.lower_) for noun, head in zip(nouns, heads, strict=True)]
        relevant = [
            hit.text
            for hit in index.search(" of ".join(nouns), _SEARCHED)
            if hit.score >= self.threshold
            and all(form.search(hit.text) for form in named)
            and not _NEGATION.search(hit.text)
        ]
        return tuple(relevant[: self.lines])

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        self._index.save(Path(path) / "index")
        saved = {"version": FORMAT_VERSION, "index": self._setting}
        (Path(path) / "cfg").write_text(json.dumps(saved), encoding="utf-8")

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> "BridgeEvidence":
        """The saved copy serves, unless the config now names another index."""
        if read_settings(Path(path) / "cfg", FORMAT_VERSION, index=str)["index"] == self._setting:
            self._folder = Path(path).absolute() / "index"
            self.__dict__.pop("_index", None)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_index"}


def _any_form(lemma: str, word: str) -> re.Pattern[str]:
    forms = [word, lemma, f"{lemma}s", f"{lemma}es", re.sub("y$", "ies", lemma)]
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, forms))})(?!\w)", re.IGNORECASE)
