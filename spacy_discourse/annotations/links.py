"""`doc._.tlinks` and `doc._.bridges`."""

from collections.abc import Iterable
from functools import cache, partial

from spacy.tokens import Doc

from . import store
from .types import Bridge, TLink


def get_tlinks(doc: Doc) -> list[TLink]:
    span = cache(partial(store.unpack_span, doc))
    return [
        TLink(span(tuple(row["source"])), row["relation"], span(tuple(row["target"])), row["score"])
        for row in store.read(doc, "tlinks", ())
    ]


def set_tlinks(doc: Doc, links: Iterable[TLink]) -> None:
    rows = [
        {
            "source": store.pack_span(link.source),
            "relation": link.relation,
            "target": store.pack_span(link.target),
            "score": float(link.score),
        }
        for link in links
    ]
    store.write(doc, "tlinks", rows)


def get_bridges(doc: Doc) -> list[Bridge]:
    span = partial(store.unpack_span, doc)
    return [
        Bridge(span(row["anaphor"]), span(row["antecedent"]), row["kind"], row["score"])
        for row in store.read(doc, "bridges", ())
    ]


def set_bridges(doc: Doc, bridges: Iterable[Bridge]) -> None:
    rows = [
        {
            "anaphor": store.pack_span(bridge.anaphor),
            "antecedent": store.pack_span(bridge.antecedent),
            "kind": bridge.kind,
            "score": float(bridge.score),
        }
        for bridge in bridges
    ]
    store.write(doc, "bridges", rows)
