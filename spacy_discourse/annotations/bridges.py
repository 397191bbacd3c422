"""`doc._.bridges`."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc

from . import store
from .entities import entity_of
from .layer import Extension, RowLayer
from .record import BridgeRecord, Record
from .types import Bridge


def get_bridges(doc: Doc) -> list[Bridge]:
    store.check_kept(doc, "bridges", store.MENTIONS)
    return [_unpack_bridge(doc, row) for row in store.read(doc, "bridges", ())]


def set_bridges(doc: Doc, bridges: Iterable[Bridge]) -> None:
    store.write(doc, "bridges", [_pack_bridge(bridge) for bridge in bridges])


def _unpack_bridge(doc: Doc, row: dict[str, Any]) -> Bridge:
    anaphor, antecedent = (store.unpack_span(doc, row[end]) for end in ("anaphor", "antecedent"))
    others = tuple(_unpack_bridge(doc, other) for other in row.get("runners_up", ()))
    evidence = tuple(row.get("evidence", ()))
    entity = entity_of(antecedent)
    return Bridge(anaphor, antecedent, row["kind"], row["score"], others, evidence, entity)


def _pack_bridge(bridge: Bridge) -> dict[str, Any]:
    return {
        "anaphor": store.pack_span(bridge.anaphor),
        "antecedent": store.pack_span(bridge.antecedent),
        "kind": bridge.kind,
        "score": float(bridge.score),
        "runners_up": [_pack_bridge(other) for other in bridge.runners_up],
        **({"evidence": list(bridge.evidence)} if bridge.evidence else {}),
    }


def _export(doc: Doc, record: Record) -> list[BridgeRecord] | None:
    if record.mentions is None or store.read(doc, "bridges") is None:
        return None
    ids = {mention.offsets: mention.id for mention in record.mentions}
    return [
        BridgeRecord(
            anaphor=ids[store.offsets(bridge.anaphor)],
            antecedent=ids[store.offsets(bridge.antecedent)],
            kinds=[bridge.kind] if bridge.kind else [],
            score=round(bridge.score, 3),
            evidence=list(bridge.evidence) or None,
        )
        for bridge in get_bridges(doc)
    ]


LAYER = RowLayer(
    name="bridges",
    extensions=[Extension(Doc, "bridges", get_bridges, set_bridges)],
    export=_export,
    spans=["anaphor", "antecedent"],
    nested=["runners_up"],
)
