"""The clinical grammar and its anchors. The cases are model-labelled."""

import numpy
import pytest
import spacy

from spacy_discourse.pipeline.time_spans import settle_times
from spacy_discourse.pipeline.timex_normalizer import TimexNormalizer

NLP = spacy.blank("en")
NORMALIZE = TimexNormalizer("times", day_first=False, narrative=None, clinical=True)
CASES = """
Fever on post-operative day 3, POD#4 and day 5. => surgery:P3D surgery:P4D surgery:P5D
Well on the third postoperative day. Two days later he fell. => surgery:P3D surgery:P5D
Hospital day 2 and day 4 of admission => admission:P1D admission:P3D
Jaundice on day 3 of life => birth:P2D
Cough for 3/7, 2/52 history, rash x 3d, fell 3/7 ago => P3D P2W P3D 2024-05-12
A 54-year-old man, pain 7/10, BP 120/80, vision 6/12, given in 1000 ml =>
Seen on 3/7/2024 => 2024-03-07
Give b.i.d. or TDS or q6h or q4-6h or nocte => PT12H PT8H PT6H PT6H P1D
Gout at the age of 54, fits aged 3 months => birth:P54Y birth:P3M
Seen two weeks after discharge and 3 days prior to admission => discharge:P2W admission:-P3D
Six months post-op, the day before surgery => surgery:P6M surgery:None surgery:-P1D
On the day of admission, a year after her diagnosis => admission:P0D diagnosis:P1Y
Admitted on 3 March 2024. Fever on day 2. => 2024-03-03 2024-03-04
"""


def read(text):
    doc = NLP(text)
    doc._.dct = "2024-05-15"
    doc.spans["timexes"] = settle_times(doc, [], numpy.zeros(len(doc)), clinical=True)
    return NORMALIZE(doc)


@pytest.mark.parametrize("text, expected", [x.split(" =>") for x in CASES.strip().splitlines()])
def test_clinical_forms(text, expected):
    doc = read(text)
    times = [span._.timex for span in doc.spans["timexes"]]
    assert [x.value or f"{x.anchor}:{x.offset}" for x in times] == expected.split()


def test_a_second_run_follows_the_anchors():
    doc = read("Seen two weeks after discharge.")
    assert doc.spans["timexes"][0].text == "two weeks"
    doc.spans["timexes"] = [doc[1:5]]
    for day, value in (("2024-03-01", "2024-W11"), ("2024-03-08", "2024-W12"), (None, None)):
        doc._.anchors = day and {"discharge": day}
        assert NORMALIZE(doc).spans["timexes"][0]._.timex.value == value
