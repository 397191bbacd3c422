"""`doc._.tlinks` and `doc._.bridges`."""

from collections.abc import Iterable
from functools import cache, partial
from typing import Any

from spacy.tokens import Doc

from . import store
from .types import Bridge, TLink


def get_tlinks(doc: Doc) -> list[TLink]:
    span = cache(partial(store.unpack_span, doc))
    return [
        TLink(
            span(tuple(row["source"])),
            row["relation"],
            span(tuple(row["target"])),
            row["score"],
            dict(row.get("probabilities", ())),
            row.get("changed", False),
            row.get("pinned", False),
        )
        for row in store.read(doc, "tlinks", ())
    ]


def set_tlinks(doc: Doc, links: Iterable[TLink]) -> None:
    pack = cache(store.pack_span)
    rows = [
        {
            "source": pack(link.source),
            "relation": link.relation,
            "target": pack(link.target),
            "score": float(link.score),
            "probabilities": {label: float(x) for label, x in link.probabilities.items()},
            "changed": bool(link.changed),
            "pinned": bool(link.pinned),
        }
        for link in links
    ]
    store.write(doc, "tlinks", rows)


def get_bridges(doc: Doc) -> list[Bridge]:
    return [_unpack_bridge(doc, row) for row in store.read(doc, "bridges", ())]


def set_bridges(doc: Doc, bridges: Iterable[Bridge]) -> None:
    store.write(doc, "bridges", [_pack_bridge(bridge) for bridge in bridges])


def _unpack_bridge(doc: Doc, row: dict[str, Any]) -> Bridge:
    anaphor, antecedent = (store.unpack_span(doc, row[end]) for end in ("anaphor", "antecedent"))
    others = tuple(_unpack_bridge(doc, other) for other in row.get("runners_up", ()))
    evidence = tuple(row.get("evidence", ()))
    return Bridge(anaphor, antecedent, row["kind"], row["score"], others, evidence)


def _pack_bridge(bridge: Bridge) -> dict[str, Any]:
    return {
        "anaphor": store.pack_span(bridge.anaphor),
        "antecedent": store.pack_span(bridge.antecedent),
        "kind": bridge.kind,
        "score": float(bridge.score),
        "runners_up": [_pack_bridge(other) for other in bridge.runners_up],
        **({"evidence": list(bridge.evidence)} if bridge.evidence else {}),
    }
