"""The clinical grammar and its anchors. The cases are model-labelled."""

from dataclasses import astuple

import numpy
import pytest
import spacy

from spacy_discourse.clinical.times.normalize import ClinicalTimes
from spacy_discourse.pipeline.event_tagger.time_spans import settle_times
from spacy_discourse.pipeline.timex_normalizer.component import TimexNormalizer

NLP = spacy.blank("en")
NORMALIZE = TimexNormalizer("times", day_first=False, narrative=None, domain=ClinicalTimes())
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
Six months post-op, the day before surgery => surgery:P6M surgery:-P1D
On the day of admission, a year after her diagnosis => admission:P0D diagnosis:P1Y
Admitted on 3 March 2024. Fever on day 2. => 2024-03-03 2024-03-04
Day 3 of chemotherapy, then day 5 => chemotherapy:P2D chemotherapy:P4D
Day 3 post-transplant, then day +30 => transplant:P3D transplant:P30D
On postoperative days 2 and 3, and intraoperatively => surgery:P2D surgery:P3D surgery:None
In the third week, and the second week of life => admission:P2W3D birth:P1W
4 hourly, alternate days, twice daily, for 3hours, four weekly doses => PT4H P2D PT12H PT3H
At 32 weeks gestation, 34+2 weeks, the 20th week of pregnancy => P32W P240D P20W
The day before yesterday; the third day of March => 2024-05-13 2024-03-03
Twenty-four hours after surgery, 2-3 days after surgery => surgery:PT24H P3D
POD 1. Forty-eight hours later, for twenty-four hours => surgery:P1D surgery:P1DT48H PT24H
Since the age of 12, and when she was 54 years old => birth:P12Y birth:P54Y
Cough 3/7, wheeze 2/52, seen on 3/7 => P3D P2W 2024-03-07
Down to 3/10, in 2/12 nodes, from 2010 to 1950 ng/mL, 30 pack-years, POD 99999999 =>
"""


def read(text, anchors=None):
    doc = NLP(text)
    doc._.dct, doc._.anchors = "2024-05-15", anchors
    doc.spans["timexes"] = settle_times(doc, [], numpy.zeros(len(doc)), ClinicalTimes())
    return NORMALIZE(doc)


@pytest.mark.parametrize("text, expected", [x.split(" =>") for x in CASES.strip().splitlines()])
def test_clinical_forms(text, expected):
    doc = read(text)
    times = [span._.timex for span in doc.spans["timexes"]]
    assert [x.value or f"{x.anchor}:{x.offset}" for x in times] == expected.split()


@pytest.mark.parametrize(
    "words, own, anchor",
    [
        ("the liver transplant he fell", None, "transplant"),
        ("the transplant fever developed", None, "transplant"),
        ("the liver transplant", "liver transplant", "liver transplant"),
        ("the transplant", "liver transplant", "liver transplant"),
        ("the kidney transplant", "liver transplant", "transplant"),
        ("starting warfarin", None, "warfarin"),
        ("starting warfarin therapy", "warfarin", "warfarin"),
        ("stopping warfarin", "warfarin", "end of warfarin"),
        ("warfarin was stopped", "warfarin", "end of warfarin"),
        ("the first dose of insulin", None, "insulin"),
        ("the second operation", "surgery", "second surgery"),
        ("hospital discharge", "admission", "discharge"),
        ("the patient was admitted", None, "admission"),
        ("symptom onset", None, "onset"),
    ],
)
def test_the_anchor_is_the_head_of_its_phrase(words, own, anchor):
    doc = read(f"Two days after {words}.", own and {own: "2024-03-01"})
    timex = doc.spans["timexes"][0]._.timex
    assert (timex.anchor, timex.value) == (anchor, "2024-03-03" if own == anchor else None)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("6 hours after surgery", "2024-03-05 2024-03-05T05 2024-03-05T05"),
        ("POD 1", "2024-03-05 2024-03-05T00 2024-03-05T23"),
        ("2 hours before admission", "2024-03-01 2024-02-29T22 2024-03-01T21"),
        ("the third week", "2024-W12 2024-03-15T00 2024-03-21T23"),
        ("at age 54", "2014 2014-02-28T00 2015-02-27T23"),
        # No more exact than the time that it counts on from.
        ("at age 54, and two days later", "2014 2014-03-02T00 2015-03-01T23"),
        ("99999999 years after surgery", ""),
    ],
)
def test_places(text, expected):
    anchors = {"surgery": "2024-03-04T23:00", "admission": "2024-03-01", "DOB": "1960-02-29"}
    doc = read(text, anchors)
    value, start, end = astuple(doc.spans["timexes"][-1]._.timex)[:3]
    assert (f"{value} {start:%Y-%m-%dT%H} {end:%Y-%m-%dT%H}" if start else "") == expected


def test_a_second_run_follows_the_anchors():
    doc = read("Seen two weeks after discharge.")
    assert doc.spans["timexes"][0].text == "two weeks"
    doc.spans["timexes"] = [doc[1:5]]
    for day, value in (("2024-03-01", "2024-W11"), ("2024-03-08", "2024-W12"), (None, None)):
        doc._.anchors = day and {"discharge": day}
        assert NORMALIZE(doc).spans["timexes"][0]._.timex.value == value
