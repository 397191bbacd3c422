"""`doc._.anchors`: the dates of the events that a text counts from, such as an admission."""

from collections.abc import Mapping
from datetime import date

from spacy.tokens import Doc

from ..errors import DiscourseError
from ..timex.iso import parse_dct
from . import store
from .layer import DocValue, Extension


def parse_anchors(anchors: Mapping[str, date | str]) -> dict[str, date]:
    if not isinstance(anchors, Mapping):
        raise DiscourseError(
            f"anchors map names to dates, as in {{'surgery': '2024-03-22'}}, not {anchors!r}"
        )
    return {
        str(name).strip().lower(): parse_dct(value, f"the anchor {name!r}")
        for name, value in anchors.items()
    }


class _Anchors(dict[str, date]):
    """A copy of what the Doc stores, so a change to it would be lost without a word."""

    def _refuse(self, *_: object, **__: object) -> None:
        raise DiscourseError("Assign the whole mapping: doc._.anchors = doc._.anchors | {...}")

    __setitem__ = __delitem__ = update = setdefault = pop = popitem = clear = _refuse  # type: ignore[assignment]

    def __reduce__(self) -> tuple[type, tuple[dict[str, date]]]:
        return dict, (dict(self),)


def get_anchors(doc: Doc) -> dict[str, date]:
    return _Anchors(parse_anchors(store.read(doc, "anchors") or {}))


def set_anchors(doc: Doc, anchors: Mapping[str, date | str] | None) -> None:
    parsed = parse_anchors(anchors or {})
    store.write(doc, "anchors", {name: value.isoformat() for name, value in parsed.items()})


LAYER = DocValue(
    name="anchors",
    extensions=[Extension(Doc, "anchors", get_anchors, set_anchors)],
    export=lambda doc, _: store.read(doc, "anchors") or None,
)
