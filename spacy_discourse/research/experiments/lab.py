"""What every experiment shares: its inputs, and a folder that keeps whatever was costly."""

import hashlib
import json
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from tqdm import tqdm

from ...annotations.gold import attach_gold, give_spans
from ...annotations.record import Record
from ...errors import DiscourseError
from ...formats import read_jsonl
from ...training.atomic import write_atomically
from ...training.vector_cache import digest
from ..linkers.word_vectors import build_word_vectors_v1
from .features import Encoder, Parser

_FORMAT_VERSION = 1

Features = Literal["transformer", "static"] | None


class OutOfTime(DiscourseError):
    """The time allowed has passed. Everything finished so far is kept."""


@dataclass
class Lab:
    corpus: Path
    graphs: Path
    vectors: Path
    work: Path
    seeds: Sequence[int] = (0, 1, 2)
    assets: Path = Path("assets")
    syntax: str = "en_discourse_sm"
    backbone: str = "FacebookAI/roberta-base"
    # No run starts after so many minutes.
    minutes: float | None = None
    _started: float = field(default_factory=time.monotonic, init=False)
    _records: dict[Path, list[Record]] = field(default_factory=dict, init=False)

    @cached_property
    def nlp(self) -> Language:
        """A blank pipeline, whose vocabulary the Docs share."""
        return spacy.blank("en")

    def corpus_file(self, split: str, name: str) -> Path:
        return self.corpus / split / f"{name}.jsonl"

    def records(self, split: str, name: str) -> list[Record]:
        path = self.corpus_file(split, name)
        if path not in self._records:
            self._records[path] = read_jsonl(path)
        return self._records[path]

    def graph_file(self, name: str) -> Path:
        return self.graphs / f"{name}.npz"

    def attributer(self, graph: str, **settings: Any) -> Callable[[Doc], Doc]:
        pipe: Any = self.nlp.create_pipe("discourse_kg_attributer", config=settings)
        pipe.initialize(table=self.graph_file(graph))
        return pipe

    def parsed(self, record: Record, features: Features = None) -> Doc:
        """A new Doc with predicted syntax and the gold spans. `doc.tensor` holds the features."""
        doc = self._parser(record.text)
        if features == "transformer":
            doc.tensor = self._encoder(doc)
        elif features == "static":
            words = Doc(self.static.vocab, words=[token.text for token in doc])
            doc.tensor = build_word_vectors_v1().predict([words])[0]  # type: ignore[assignment]
        doc._.dct, doc._.anchors = record.dct, record.anchors
        give_spans(doc, record)
        return doc

    def examples(
        self,
        records: Iterable[Record],
        features: Features = None,
        attributer: Callable[[Doc], Doc] | None = None,
    ) -> list[Example]:
        examples = []
        for record in records:
            doc, reference = self.parsed(record, features), self.nlp.make_doc(record.text)
            attach_gold(reference, record)
            examples.append(Example(attributer(doc) if attributer else doc, reference))
        return examples

    def result(self, name: str, run: Callable[[], Any], key: Mapping[str, Any]) -> Any:
        """What `run` returns, as JSON. It runs once for each `key`, which holds all that it
        depends on. A Path in the key stands for its contents.
        """
        described = json.dumps(
            [_FORMAT_VERSION, self.syntax, self.backbone, key], sort_keys=True, default=_contents
        )
        stem = re.sub(r"\W+", "-", name.lower()).strip("-")
        path = self.work / "results" / f"{stem}-{digest(described)}.json"
        if not path.exists():
            self.check_time()
            started = time.monotonic()
            stored = {"version": _FORMAT_VERSION, "result": run()}
            write_atomically(path, json.dumps(stored).encode())
            tqdm.write(f"{name}: {time.monotonic() - started:.0f} s")
        return json.loads(path.read_bytes())["result"]

    def check_time(self) -> None:
        if self.minutes is not None and time.monotonic() - self._started >= 60 * self.minutes:
            raise OutOfTime(f"Stopped after {self.minutes:g} minutes. Run it again to go on.")

    @cached_property
    def static(self) -> Language:
        """The pipeline that holds the static word vectors."""
        return spacy.load(self.vectors)

    @cached_property
    def _parser(self) -> Parser:
        return Parser(self.syntax, self.nlp.vocab, self.work / "syntax" / digest(self.syntax))

    @cached_property
    def _encoder(self) -> Encoder:
        def sample() -> list[Doc]:
            files = sorted((self.corpus / "dev").glob("*.jsonl"))
            # The comparisons make no use of the model-labelled genres.
            names = [file.stem for file in files if file.stem != "genres"]
            records = [x for name in names for x in self.records("dev", name)]
            return [self._parser(x.text) for x in records[:: len(records) // 10 + 1]]

        folder = self.work / "features" / digest(self.syntax + self.backbone)
        return Encoder(self.backbone, self.nlp, folder, sample, self.check_time)


def _contents(path: Path) -> list[str]:
    files = sorted(x for x in path.rglob("*") if x.is_file()) if path.is_dir() else [path]
    return [_file_digest(file, file.stat().st_mtime_ns) for file in files]


@cache
def _file_digest(path: Path, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
