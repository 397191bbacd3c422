"""Drops the encoders' output from a finished Doc, where it would outweigh everything else."""

import numpy
from spacy.tokens import Doc

# In `doc.user_data`: what the syntax head predicted, for the pipes that set it.
PREDICTED_SYNTAX = "spacy_discourse.predicted_syntax"


def clean(doc: Doc) -> Doc:
    # The stock doc_cleaner sets the tensor to None, which breaks Token.vector and Doc.from_docs.
    doc.tensor = numpy.zeros((0,), "float32")  # type: ignore[assignment]
    doc.user_data.pop(("._.", "trf_data", None, None), None)  # type: ignore[call-overload]
    doc.user_data.pop(PREDICTED_SYNTAX, None)
    return doc
