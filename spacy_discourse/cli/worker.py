"""Turns one text into its share of the output."""

from dataclasses import dataclass
from functools import cached_property

from spacy.language import Language

from ..errors import FormatError
from ..formats.sources import Text
from . import loading
from .choices import Format
from .outputs import serialize


@dataclass
class Worker:
    pipeline: str
    backbone: str | None
    day_first: bool | None
    kind: Format
    include: list[str]
    titled: bool

    @cached_property
    def _nlp(self) -> Language:
        """Loaded on first use, so that bad input is refused at once."""
        nlp = loading.load_pipeline(self.pipeline, self.backbone)
        for _, pipe in nlp.pipeline:
            if self.day_first is not None and hasattr(pipe, "day_first"):
                pipe.day_first = self.day_first
        return nlp

    def annotate(self, text: Text) -> bytes | FormatError:
        nlp = self._nlp
        try:
            doc = nlp.make_doc(text.text)
            doc._.dct = text.dct
            return serialize(nlp(doc), text.id, self.kind, self.include, titled=self.titled)
        except ValueError as error:
            return FormatError(text.path, text.line, str(error))
