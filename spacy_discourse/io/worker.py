"""Turns texts into their shares of the output."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.gold import to_record
from ..cli import loading
from ..cli.choices import Format
from ..errors import FormatError
from ..formats.anafora_writer import to_anafora
from .progress import digest_of
from .serializing import serialize
from .sources import Text

_BATCH_CHARACTERS = 100_000


class Result(NamedTuple):
    name: str
    digest: str
    data: bytes
    # Why there is no data.
    error: str = ""


def batches(texts: Iterable[Text], size: int = 64) -> Iterator[list[Text]]:
    """Large enough to keep the cores busy, and small enough to be done in seconds."""
    batch: list[Text] = []
    for text in texts:
        batch.append(text)
        if len(batch) == size or sum(len(x.text) for x in batch) > _BATCH_CHARACTERS:
            yield batch
            batch = []
    if batch:
        yield batch


@dataclass
class Worker:
    pipeline: str
    backbone: str | None
    gpu_id: int
    day_first: bool | None
    kind: Format
    include: list[str]
    titled: bool
    evidence: str | None = None

    @cached_property
    def _nlp(self) -> Language:
        """Loaded on first use, so that bad input is refused at once."""
        nlp = loading.load_pipeline(self.pipeline, self.backbone, self.gpu_id)
        for _, pipe in nlp.pipeline:
            if self.day_first is not None and hasattr(pipe, "day_first"):
                pipe.day_first = self.day_first
        if self.evidence is not None:
            loading.add_evidence(nlp, self.evidence)
        return nlp

    def annotate(self, texts: list[Text]) -> list[Result]:
        nlp = self._nlp
        try:
            # Words that the vocabulary learns in the zone are forgotten after it.
            with nlp.memory_zone():
                docs = nlp.pipe(map(self._make_doc, texts))
                return [self._result(text, doc) for text, doc in zip(texts, docs, strict=True)]
        except ValueError as error:
            if len(texts) > 1:
                return [result for text in texts for result in self.annotate([text])]
            fault = FormatError(texts[0].path, texts[0].line, str(error))
            return [Result(texts[0].id, "", b"", str(fault))]

    def _make_doc(self, text: Text) -> Doc:
        doc = self._nlp.make_doc(text.text)
        doc._.dct = text.dct
        if text.anchors:
            doc._.anchors = json.loads(text.anchors)
        return doc

    def _result(self, text: Text, doc: Doc) -> Result:
        if self.kind == Format.anafora:
            # The text is a file of its own, and XML cannot hold the NUL that parts the two.
            xml = to_anafora(to_record(doc).model_copy(update={"id": text.id}))
            data = f"{xml}\0{text.text}".encode()
        else:
            data = serialize(doc, text.id, self.kind, self.include, titled=self.titled)
        return Result(text.id, digest_of(text), data)
