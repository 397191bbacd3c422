"""What the heads that judge each event share."""

from spacy.tokens import Doc
from spacy_transformers.layers import TransformerListener

from .head_pipe import HeadPipe
from .requirements import EVENTS, TRANSFORMER_OUTPUT


class EventHead(HeadPipe):
    """Leaves a Doc as it is if the tagger or the transformer has not run."""

    def _reads(self, doc: Doc) -> bool:
        listens = any(isinstance(layer, TransformerListener) for layer in self.model.walk())
        is_encoded = not listens or TRANSFORMER_OUTPUT.is_met(doc)
        return super()._reads(doc) and EVENTS.is_met(doc) and is_encoded
