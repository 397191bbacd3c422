"""How many events get their date in the model-labelled threads and logs, with and without sections.

python benchmarks/layout.py [PIPELINE]
"""

import sys
from pathlib import Path

import spacy
from common import make_docs, table

from spacy_discourse.annotations.layers import scored_record
from spacy_discourse.formats.dated_texts import read_dated_texts
from spacy_discourse.scoring.dating import Outcome, score_event_dates

_TEXTS = Path(__file__).parent.parent / "assets" / "model-labels" / "layout"
_LAYOUT = ["sections", "section_events"]


def main(pipeline: str = "en_discourse") -> None:
    nlp, rows = spacy.load(pipeline), []
    for path in sorted(_TEXTS.glob("*.txt")):
        records = read_dated_texts(path)
        events = sum(len(record.event_dates or ()) for record in records)
        for name, disabled in (("With", []), ("Without", _LAYOUT)):
            docs = nlp.pipe(make_docs(nlp, ((x.text, x.dct) for x in records)), disable=disabled)
            scores = score_event_dates(list(zip(records, map(scored_record, docs), strict=True)))
            shares = (f"{100 * (scores[f'dating_{x}_r'] or 0):.1f}" for x in Outcome)
            rows.append((path.stem, name, events, *shares))
    print(table(["Texts", "Sections", "Events", *(x.title() for x in Outcome)], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
