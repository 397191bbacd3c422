"""The shared transformer: the stock component, plus a backbone that may travel with it."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy_transformers import Transformer
from spacy_transformers.pipeline_component import install_extensions
from thinc.api import Optimizer

from ..errors import DiscourseError
from ..models.encoder.transformer import BackboneShim, begin_encoding

BUNDLE = "backbone"
_SAMPLE_SIZE = 40


class AdaptedTransformer(Transformer):
    """Loads the backbone from a folder named `backbone` beside its weights, if there is one."""

    _bundle: Path | None = None

    @property
    def precision(self) -> str:
        return self.model.shims[0].precision  # type: ignore[attr-defined]

    @precision.setter
    def precision(self, value: str) -> None:
        if value not in ("fp32", "int8"):
            raise DiscourseError(f"{self.name}'s precision is 'fp32' or 'int8', not {value!r}.")
        self.model.shims[0].precision = value  # type: ignore[attr-defined]

    @property
    def training_precision(self) -> str:
        return self.model.shims[0].training_precision  # type: ignore[attr-defined]

    @training_precision.setter
    def training_precision(self, value: str) -> None:
        if value not in ("fp32", "bf16", "auto"):
            raise DiscourseError(
                f"{self.name}'s training_precision is 'fp32', 'bf16' or 'auto', not {value!r}."
            )
        self.model.shims[0].training_precision = value  # type: ignore[attr-defined]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """In int8, one batch is encoded while the components after this one work on the last."""
        shim: Any = self.model.shims[0]
        if not (isinstance(shim, BackboneShim) and shim.runs_in_int8):
            yield from super().pipe(stream, batch_size=batch_size)
            return
        install_extensions()
        ready: list[tuple[Doc, Callable[[], Any]]] = []
        batches: Iterable[list[Doc]] = chain(minibatch(stream, batch_size), [[]])
        for batch in batches:
            started = [
                (doc, begin_encoding(shim, [doc], is_train=False, is_streamed=True))
                for doc in batch
            ]
            for doc, finish in ready:
                self.set_annotations([doc], finish()[0] if len(doc) else self.predict([doc]))
                yield doc
            ready = started

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        # The stock component shows its model one word; ours measures its output on real text.
        docs = [example.predicted for example in get_examples()]
        self.model.initialize(X=docs[:: len(docs) // _SAMPLE_SIZE + 1])
        for _, component in nlp.pipeline if nlp else ():
            self.find_listeners(component)

    def update(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        self._finish_backprop()
        return super().update(examples, **kwargs)

    def finish_update(self, sgd: Optimizer) -> None:
        self._finish_backprop()
        super().finish_update(sgd)

    def _finish_backprop(self) -> None:
        """Only the last listener starts the backward pass, and its component may be excluded."""
        waiting = [listener._backprop is not None for listener in self.listeners]
        if not all(waiting) and waiting[-1]:
            self.listeners[-1].backprop_and_clear([])

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        super().to_disk(path, exclude=exclude)
        bundle = Path(path).resolve() / BUNDLE
        if self._bundle is not None and self._bundle != bundle:
            shutil.copytree(self._bundle, bundle, dirs_exist_ok=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Transformer:
        bundle = Path(path).resolve() / BUNDLE
        if bundle.is_dir():
            shim: Any = self.model.shims[0]
            shim.source = self._bundle = bundle
        return super().from_disk(path, exclude=exclude)
