"""Paths, texts and comparisons that many tests share."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "assets" / "sample"
MODEL_LABELS = ROOT / "assets" / "model-labels"
DATA = ROOT / "tests" / "data"
RELEASE = ROOT / "tests" / "compatibility" / "releases" / "0.5.0"
SYNTAX = ["tok2vec", "tagger", "morphologizer", "parser", "lemmatizer"]
HOUSE = "Ana bought a house on Friday after she sold her flat. The roof leaked."


def annotate(nlp, text, dct=None):
    doc = nlp.make_doc(text)
    doc._.dct = dct
    return nlp(doc)


def span_of(doc, text, label=""):
    start = doc.text.index(text)
    return doc.char_span(start, start + len(text), label=label)


class Roughly(float):
    """Scores differ in their last digits with the number of threads."""

    def __eq__(self, other):
        return abs(self - other) < 1e-3


def summary(doc):
    """Everything that the pipeline adds, in a form that compares."""

    def place(span):
        return span.start_char, span.end_char, span.label_

    return {
        "dct": doc._.dct,
        "events": [(place(span), span._.event) for span in doc.spans["events"]],
        "timexes": [(place(span), span._.timex) for span in doc.spans["timexes"]],
        "mentions": [(place(x), x._.kg_vector.tolist()) for x in doc.spans["mentions"]],
        "tlinks": [
            (place(x.source), x.relation, place(x.target), Roughly(x.score)) for x in doc._.tlinks
        ],
        "bridges": [
            (place(x.anaphor), place(x.antecedent), x.kind, Roughly(x.score)) for x in doc._.bridges
        ],
    }


def cases(table):
    return [line.strip().split(" => ") for line in table.strip().splitlines()]
