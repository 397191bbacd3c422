"""What the pipelines give for a few sample texts, as plain data."""

import json

from tests.helpers import SAMPLE

PIPELINES = ("en_discourse", "en_discourse_sm", "en_discourse_clinical")


def sample_docs(nlp, *, clinical=False):
    texts = [{"text": (SAMPLE / "story.txt").read_text(), "dct": "2024-03-27"}]
    for name in ["clinical/notes.jsonl"] if clinical else ["stories.jsonl", "messages.jsonl"]:
        texts += map(json.loads, (SAMPLE / name).read_text().splitlines()[: 1 + clinical])
    for text in texts:
        doc = nlp.make_doc(text["text"])
        doc._.dct, doc._.anchors = text.get("dct"), text.get("anchors")
        yield nlp(doc)


def describe(doc):
    """Everything that a user can read from the Doc, a line an item."""

    def at(span):
        return f"{span.start_char}:{span.end_char} {span.label_}".strip()

    def fields(value):
        return {name: str(x) for name, x in vars(value).items() if x is not None}

    def vector(span):
        return None if span._.kg_vector is None else float(span._.kg_vector[0])

    return {
        "dct": str(doc._.dct),
        "anchors": {name: str(x) for name, x in doc._.anchors.items()},
        "pins": len(doc._.pins),
        "events": [[at(x), fields(x._.event)] for x in doc.spans["events"]],
        "timexes": [[at(x), fields(x._.timex)] for x in doc.spans["timexes"]],
        "mentions": [[at(x), vector(x)] for x in doc.spans.get("mentions", ())],
        "tlinks": [[at(x.source), x.relation, at(x.target), x.score] for x in doc._.tlinks],
        "bridges": [[at(x.anaphor), at(x.antecedent), x.kind, x.score] for x in doc._.bridges],
        "timeline": doc._.timeline.including().to_records(),
    }


def differences(recorded, found, path=""):
    """Where `found` lacks or changes something. It may have more keys, and scores may drift."""
    if isinstance(recorded, dict) and isinstance(found, dict):
        for key, value in recorded.items():
            if key in found:
                yield from differences(value, found[key], f"{path}/{key}")
            else:
                yield f"{path}/{key} is gone"
    elif isinstance(recorded, list) and isinstance(found, list) and len(recorded) == len(found):
        for i, pair in enumerate(zip(recorded, found, strict=True)):
            yield from differences(*pair, f"{path}/{i}")
    elif isinstance(recorded, float) and isinstance(found, float):
        if abs(recorded - found) > 2e-3:
            yield f"{path} was {recorded} and is {found}"
    elif recorded != found:
        yield f"{path} was {recorded!r} and is {found!r}"
