"""CoNLL-U, with the `Entity=` and `Bridge=` attributes of GUM and CorefUD, and GUM's dates."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..annotations.record import (
    BridgeRecord,
    DateRecord,
    MentionRecord,
    Record,
    TokenRecord,
    has_head_cycle,
)
from ..errors import DiscourseError, FormatError
from ..files import columns, located, numbered_lines
from ..timex.iso import parse_dct

_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_BRIDGE = re.compile(r"([^<]+)<([^:]+)(?::(.+))?")
_DATE_TAG = re.compile(r"<(/?)(?:date|time)\b([^>]*)>")
_WHEN = re.compile(r'when:::"(?:(?P<date>\d{4}\b[^"]*)|-(?P<day>-[\d-]+)|(?P<time>\d\d:[^"]*))"')


@dataclass
class _Document:
    path: Path | str
    id: str
    entity_fields: list[str]
    text: str = ""
    gap: str = ""
    tokens: list[TokenRecord] = field(default_factory=list)
    mentions: list[MentionRecord] = field(default_factory=list)
    open_mentions: list[tuple[int, MentionRecord]] = field(default_factory=list)
    # Line, anaphor, antecedent entity, kind.
    bridges: list[tuple[int, MentionRecord, str, str | None]] = field(default_factory=list)
    sentence_lines: list[int] = field(default_factory=list)
    # The last word of the multi-word token being read, and whether a space follows it.
    multiword: tuple[int, bool] = (0, True)
    has_trees: bool = True
    dct: str | None = None
    dates: list[DateRecord] = field(default_factory=list)
    # Where each unclosed <date> starts, and its attributes.
    open_dates: list[tuple[int, str]] = field(default_factory=list)

    def read_word(self, number: int, line: str) -> None:
        index, form, lemma, pos, tag, morph, head, dep, _, notes = columns(line, 10)
        misc = dict(note.split("=", 1) for note in notes.split("|") if "=" in note)
        spaced = misc.get("SpaceAfter") != "No"
        if re.fullmatch(r"\d+-\d+", index):
            self.multiword = (int(index.split("-")[1]), spaced)
            return
        start = len(self.text) + len(self.gap) if self.text else 0
        if not re.fullmatch(r"\d+\.\d+", index):  # An empty node has mentions but no text.
            position = len(self.sentence_lines) + 1
            if index != str(position):
                raise ValueError(f"expected word {position} of the sentence, found {index!r}")
            if head != "_" and not head.isdigit():
                raise ValueError(f"the head {head!r} is not a number")
            self.has_trees &= head != "_"
            self.text += (self.gap if self.text else "") + form
            if position <= self.multiword[0]:
                spaced = position == self.multiword[0] and self.multiword[1]
            self.gap = " " if spaced else ""
            offset = 0 if head in ("0", "_") else int(head) - position
            token = TokenRecord(
                start=start,
                end=len(self.text),
                lemma=lemma,
                pos="" if pos == "_" else pos,
                tag="" if tag == "_" else tag,
                morph="" if morph == "_" else morph,
                head=len(self.tokens) + offset,
                dep="ROOT" if head == "0" else dep,
            )
            self.tokens.append(token)
            self.sentence_lines.append(number)
        self._read_dates(misc.get("XML", ""), start)
        opened = self._read_entities(number, misc.get("Entity", ""), start)
        for link in filter(None, misc.get("Bridge", "").split(",")):
            match = _BRIDGE.fullmatch(link)
            if match is None or match[2] not in opened:
                raise ValueError(f"Bridge={link} names no mention that starts at this word")
            self.bridges.append((number, opened[match[2]], match[1], match[3]))

    def _read_dates(self, tags: str, start: int) -> None:
        """Those that name one date or time. GUM also marks ranges, which have no TIMEX3 value."""
        for closes, attributes in _DATE_TAG.findall(tags):
            if not closes:
                self.open_dates.append((start, attributes))
            elif self.open_dates:
                first, attributes = self.open_dates.pop()
                if when := _WHEN.search(attributes):
                    prefix = {"date": "", "day": "XXXX", "time": "XXXX-XX-XXT"}[str(when.lastgroup)]
                    value = prefix + when[str(when.lastgroup)]
                    self.dates.append(DateRecord(start=first, end=len(self.text), value=value))

    def _read_entities(self, number: int, brackets: str, start: int) -> dict[str, MentionRecord]:
        opened = {}
        if _BRACKET.sub("", brackets):
            raise ValueError(f"cannot read Entity={brackets}")
        for opening, closed, closing in _BRACKET.findall(brackets):
            name, *values = (opening or closing).split("-")
            entity = name.split("[")[0]  # Parts of a discontinuous mention stand alone.
            if opening:
                features = dict(zip(self.entity_fields[1:], values, strict=False))
                status = features.get("infstat", "").split(":")[0]
                opened[entity] = MentionRecord(
                    id=f"m{len(self.mentions) + 1}",
                    start=start,
                    end=start,
                    entity=entity,
                    label=features.get("etype") or None,
                    status=status or None,
                )
                self.mentions.append(opened[entity])
                self.open_mentions.append((number, opened[entity]))
            if closed or closing:
                matching = [i for i, (_, m) in enumerate(self.open_mentions) if m.entity == entity]
                if not matching:
                    raise ValueError(f"entity {entity} is closed but was not opened")
                self.open_mentions.pop(matching[-1])[1].end = len(self.text)
        return opened

    def end_sentence(self) -> None:
        first = len(self.tokens) - len(self.sentence_lines)
        for number, token in zip(self.sentence_lines, self.tokens[first:], strict=True):
            if token.head >= len(self.tokens):
                raise FormatError(self.path, number, "the head is not a word of the sentence")
        if has_head_cycle(self.tokens, first):
            raise FormatError(self.path, self.sentence_lines[0], "the heads form a cycle")
        self.sentence_lines, self.multiword = [], (0, True)

    def finish(self) -> Record:
        self.end_sentence()
        for number, mention in self.open_mentions:
            raise FormatError(self.path, number, f"entity {mention.entity} is never closed")
        mentions = [mention for mention in self.mentions if mention.start < mention.end]
        bridges = []
        for number, anaphor, entity, kind in self.bridges:
            if not any(mention.entity == entity for mention in self.mentions):
                raise FormatError(self.path, number, f"Bridge= names the unknown entity {entity}")
            options = [mention for mention in mentions if mention.entity == entity]
            if options and anaphor.start < anaphor.end:
                earlier = [mention for mention in options if mention.start <= anaphor.start]
                antecedent = earlier[-1] if earlier else options[0]
                kinds = [kind] if kind else []
                bridges.append(
                    BridgeRecord(anaphor=anaphor.id, antecedent=antecedent.id, kinds=kinds)
                )
        return Record(
            id=self.id,
            text=self.text,
            dct=self.dct,
            dates=self.dates or None,
            tokens=self.tokens if self.has_trees else None,
            mentions=mentions,
            bridges=bridges,
        )


def read_conllu(path: Path | str) -> list[Record]:
    """Read CoNLL-U, with any `Entity=`, `Bridge=` and GUM's dates.

    Args:
        path: The file.

    Returns:
        A record for each `# newdoc`. A layer that the file never uses counts as unlabelled.

    Raises:
        FormatError: The file cannot be read as CoNLL-U.
    """
    documents = [_Document(path, Path(path).stem, ["eid", "etype"])]
    for number, line in numbered_lines(path):
        document = documents[-1]
        key, _, value = (part.strip() for part in line.removeprefix("#").partition("="))
        if not line.strip():
            document.end_sentence()
        elif not line.startswith("#"):
            with located(path, number):
                document.read_word(number, line)
        elif key in ("newdoc", "newdoc id"):
            documents.append(_Document(path, value or document.id, document.entity_fields))
        elif key in ("newpar", "newpar id"):
            document.gap = "\n\n"
        elif key == "meta::dateCreated":
            with suppress(DiscourseError):  # Some give only a year.
                document.dct = parse_dct(value).isoformat()
        elif key == "global.Entity":
            document.entity_fields = value.split("-")
    with located(path, None):
        records = [document.finish() for document in documents if document.tokens]
    if not records:
        raise FormatError(path, None, "the file holds no sentence")
    for layer in ("mentions", "bridges"):
        if not any(getattr(record, layer) for record in records):
            for record in records:
                setattr(record, layer, None)
    return records
