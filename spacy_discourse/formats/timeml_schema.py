"""What TimeML 1.2.1's schema allows, and the note that keeps what it does not.

An attribute that the schema would refuse is written as its nearest allowed value. The exact one
goes in a processing instruction, which validators and other tools pass over:

    <?spacy-discourse {"version": 1, "ids": {"e1": "T3"},
                       "attributes": {"t1": {"type": ["DATE", "PREPOSTEXP"]}}}?>
"""

import re
from typing import Literal

from pydantic import BaseModel

NOTE_TARGET = "spacy-discourse"
UNKNOWN_DATE = "XXXX-XX-XX"

Attributes = dict[str, str | None]

# The first of each stands for any value that is not listed.
_CHOICES = {
    "class": "OCCURRENCE PERCEPTION REPORTING ASPECTUAL STATE I_STATE I_ACTION MODAL",
    "type": "DATE TIME DURATION SET",
    "tense": "NONE PAST PRESENT FUTURE INFINITIVE PRESPART PASTPART",
    "aspect": "NONE PROGRESSIVE PERFECTIVE PERFECTIVE_PROGRESSIVE",
    "pos": "NONE VERB NOUN ADJECTIVE",
}
_YEAR, _PART, _AMOUNT = "[0-9X]{1,4}", "[0-9X]{1,2}", "(?:[0-9]+|XX?)"
_CLOCK = "T(?:[0-9]{2}(?::[0-9]{2}){0,2}|MO|MI|AF|EV|NI|DT)"
_VALUE = re.compile(
    f"{_YEAR}(?:-{_PART}){{0,2}}"
    f"|(?:{_YEAR}-{_PART}-{_PART}|{_YEAR}-W{_PART}-[1-7X])?{_CLOCK}"
    f"|{_YEAR}-(?:W{_PART}(?:-[1-7X]|-WE)?|SP|SU|FA|WI|H[12X]|Q[1-4X])"
    "|(?:PAST|PRESENT|FUTURE)_REF"
    f"|P{_AMOUNT}[WLECQ]"
    f"|P(?=..)(?:{_AMOUNT}Y)?(?:{_AMOUNT}M)?(?:{_AMOUNT}D)?"
    f"(?:T(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?"
)


class Note(BaseModel):
    """The exact ids and attributes of a document that was written to fit the schema."""

    version: Literal[1] = 1
    # The record's own id for an event or time, by the one that was written.
    ids: dict[str, str] = {}
    # What was written and what is exact, by element and attribute. None stands for absent.
    attributes: dict[str, dict[str, tuple[str | None, str | None]]] = {}
    # False where the record's links are only some of the text's.
    has_all_links: bool = True

    def conform(self, name: str, exact: Attributes, **nearest: str | None) -> Attributes:
        """An element's attributes as they may be written. What had to change is noted.

        Args:
            name: The element's id.
            exact: The attributes as they are.
            **nearest: What to write for some of them, where the caller knows best.
        """
        written = exact | {"comment": None} | nearest
        for key in written.keys() & _CHOICES:
            allowed = _CHOICES[key].split()
            written[key] = written[key] if written[key] in allowed else allowed[0]
        if "value" in written:
            written["value"] = _nearest_value(written["value"] or "", written["type"])
        changed = {key: (x, exact.get(key)) for key, x in written.items() if x != exact.get(key)}
        if changed and "relType" in written:
            changed["relType"] = written["relType"], exact["relType"]  # So that an edit shows.
        if changed:
            self.attributes[name] = changed
        return written

    def restore(self, name: str, written: dict[str, str]) -> dict[str, str]:
        """An element's exact attributes, unless somebody has edited the noted ones since."""
        noted = self.attributes.get(name, {})
        is_edited = {key for key, (x, _) in noted.items() if written.get(key) != x}
        exact = written | {key: x for key, (_, x) in noted.items() if key not in is_edited}
        if "relType" in is_edited:  # A link's comment only refines its relation.
            exact["comment"] = written.get("comment")
        return {key: x for key, x in exact.items() if x is not None}

    def to_xml(self) -> str:
        """The processing instruction. Its JSON is escaped, so that no value can end it."""
        data = re.sub("[>\ufffe\uffff]", lambda x: f"\\u{ord(x[0]):04x}", self.model_dump_json())
        return f"<?{NOTE_TARGET} {data}?>"


def _nearest_value(value: str, kind: str | None) -> str:
    """The schema has no zones, fractions or empty values, and spells decades and centuries E, C."""
    if value.startswith("P"):
        nearest = re.sub(r"\d*[.,]\d+", "X", value).replace("DE", "E").replace("CE", "C")
    else:
        nearest = re.sub(r"(T[\d:]+)(?:\.\d+)?(?:Z|[+-][\d:]+)?$", r"\1", value)
    for candidate in (value, nearest, nearest.partition("T")[0]):
        if _VALUE.fullmatch(candidate):
            return candidate
    return "PXD" if kind in ("DURATION", "SET") else UNKNOWN_DATE
