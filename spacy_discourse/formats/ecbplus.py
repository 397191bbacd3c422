"""ECB+ (Cybulska and Vossen 2014): which mentions, in any of a topic's texts, tell of one event."""

import csv
import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from ..annotations.record import ChainRecord, Record
from ..files import located, numbered_lines
from .cat import CatDocument, read_cat
from .detokenize import Detokenized, detokenize


def read_checked_sentences(path: Path | str) -> dict[str, set[int]]:
    """The sentences whose coreference the corpus's makers checked, by the documents' ids."""
    sentences = defaultdict(set)
    for number, line in list(numbered_lines(path))[1:]:
        with located(path, number):
            for topic, name, sentence in filter(None, csv.reader([line])):
                sentences[f"{topic}_{name}"].add(int(sentence))
    return dict(sentences)


def read_ecbplus(path: Path | str, checked: Collection[int]) -> Record:
    """Read one document as far as its last checked sentence, with the events of those sentences.

    Its topic is its collection. So the two stories that each topic tells are not told apart.
    """
    document, name = read_cat(path), Path(path).name.partition(".")[0]
    joined = _join(document, max(checked))
    chains: dict[str | None, str] = {}
    for link in document.root.findall("Relations/*"):
        own = f"{name}-link{link.get('r_id')}"
        chain = link.get("note", own) if link.tag == "CROSS_DOC_COREF" else own
        chains |= {source.get("m_id"): chain for source in link.findall("source")}
    mentions = [
        ChainRecord(start=extent.start, end=extent.end, chain=chains.get(key, f"{name}-{key}"))
        for key, markable in document.markables.items()
        if "ACTION" in markable.element.tag and markable.tokens
        if markable.tokens[0][0] in checked and (extent := markable.extent(joined))
    ]
    with located(path, None):
        return Record(
            id=name,
            text=joined.text,
            collection=f"ecbplus-{name.partition('_')[0]}",
            event_chains=sorted(mentions, key=lambda x: x.offsets),
        )


def _join(document: CatDocument, last: int) -> Detokenized:
    sentences = [
        [] if "".join(tokens).startswith(("http:", "https:", "www.")) else tokens
        for tokens in document.sentences[: last + 1]
    ]
    # Paragraphs are not marked, but a headline or a dateline has no full stop.
    lines = {i for i, x in enumerate(sentences) if not re.search(r"[.!?]\W*$", "".join(x))}
    return detokenize(sentences, lines | {i + 1 for i in lines}, split_words=True)
