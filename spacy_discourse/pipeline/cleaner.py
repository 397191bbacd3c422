"""Drops the encoders' output from a finished Doc, where it would outweigh everything else."""

import numpy
from spacy.tokens import Doc


def clean(doc: Doc) -> Doc:
    # The stock doc_cleaner sets the tensor to None, which breaks Token.vector and Doc.from_docs.
    doc.tensor = numpy.zeros((0,), "float32")  # type: ignore[assignment]
    doc.user_data.pop(("._.", "trf_data", None, None), None)  # type: ignore[call-overload]
    return doc
