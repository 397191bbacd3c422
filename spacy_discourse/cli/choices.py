"""The values that the commands' options take."""

from enum import StrEnum, auto


class Format(StrEnum):
    table = auto()
    timeline = auto()
    jsonl = auto()
    csv = auto()
    parquet = auto()
    timeml = auto()
    anafora = auto()
    docbin = auto()
    html = auto()


class InputFormat(StrEnum):
    text = auto()
    jsonl = auto()
    csv = auto()
    parquet = auto()


class Status(StrEnum):
    planned = auto()
    negated = auto()
    hypothetical = auto()
    hedged = auto()
    third_party = "third-party"


class CorpusFormat(StrEnum):
    jsonl = auto()
    timeml = auto()
    conllu = auto()
    webanno = auto()
    e3c = auto()
    anafora = auto()
    brat = auto()
    mmax = auto()
    conll2012 = auto()
