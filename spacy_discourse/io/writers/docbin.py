"""One DocBin of all the texts."""

from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin

from .common import WriteOptions


def write(doc: Doc, name: str, options: WriteOptions) -> bytes:
    """A DocBin of one Doc, with its name in `doc.user_data["id"]`."""
    doc.user_data["id"] = name
    return DocBin(docs=[doc], store_user_data=True).to_bytes()


def join(path: Path, parts: Iterable[bytes]) -> None:
    """Merge the DocBins in `parts`, and save them at `path`."""
    docs = DocBin(store_user_data=True)
    for part in parts:
        docs.merge(DocBin(store_user_data=True).from_bytes(part))
    docs.to_disk(path)
