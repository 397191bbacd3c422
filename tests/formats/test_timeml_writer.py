"""TimeML that fits the 1.2.1 schema, and still reads back whole."""

import re
from xml.etree import ElementTree

import pytest

from spacy_discourse import FormatError, formats
from spacy_discourse.annotations.gold import to_record
from spacy_discourse.annotations.record import Record
from spacy_discourse.formats import read_timeml, write_timeml
from spacy_discourse.formats.timeml_writer import to_timeml
from tests.helpers import HOUSE, annotate


@pytest.mark.parametrize("dct", [None, "2024-03-25", "2024-03-25T09:30:00+01:00"])
def test_timeml_reads_back_to_the_same_annotations(nlp, tmp_path, dct):
    text = f"\r\n<b>{HOUSE}</b> & \x0c]]> Bo did not call yesterday, but wants to go. "
    record = to_record(annotate(nlp, text, dct))
    write_timeml(tmp_path / "a.tml", record)
    ignored = {"events": {"__all__": {"instances"}}, "timexes": {"__all__": {"earliest", "latest"}}}
    ignored |= dict.fromkeys(("id", "mentions", "bridges", "event_dates"), True)
    ignored |= dict.fromkeys(("entities", "roles", "claims", "salience", "event_chains"), True)
    back = read_timeml(tmp_path / "a.tml")
    assert len(record.tlinks) > 8 and not all(event.actual for event in record.events)
    assert back.model_dump(exclude=ignored) == record.model_dump(exclude=ignored)


def test_timeml_keeps_any_ids(note, tmp_path):
    formats.write_timeml(tmp_path / "out.tml", note)
    back = formats.read_timeml(tmp_path / "out.tml")
    assert [x.id for x in back.nodes] == ["T3", "T4", "T5", "T2"]


# For each element: the attributes that it must have, and those that it may.
ALLOWED = {
    "EVENT": ("eid class", ""),
    "TIMEX3": ("tid type value", "temporalFunction functionInDocument"),
    "MAKEINSTANCE": ("eiid eventID tense aspect pos", "polarity"),
    "TLINK": ("relType", "lid eventInstanceID timeID relatedToEventInstance relatedToTime"),
}
SHAPES = {
    "eid eventID": r"e\d+",
    "tid timeID relatedToTime": r"t\d+",
    "eiid eventInstanceID relatedToEventInstance": r"ei\d+",
    "class": "OCCURRENCE|PERCEPTION|REPORTING|ASPECTUAL|STATE|I_STATE|I_ACTION",
    "type": "DATE|TIME|DURATION|SET",
    "pos": "VERB|NOUN|ADJECTIVE|NONE",
    "relType": "I?BEFORE|I?AFTER|INCLUDES|IS_INCLUDED|DURING|SIMULTANEOUS|BEG.*|END.*",
    "value": r"[^+.]+",
}
AWKWARD = Record(
    id="a",
    text="Postop she ran out",
    dct="2024-03-22T09:30:00+01:00",
    timexes=[{"id": "e1", "start": 0, "end": 6, "label": "PREPOSTEXP"}],
    events=[
        {"id": "?>", "start": 11, "end": 14, "actual": False, "pos": "OTHER"},
        {"id": "t0", "start": 15, "end": 18, "label": "N/A", "negated": True},
    ],
    tlinks=[
        {"source": "e1", "relation": "OVERLAP", "target": "?>", "scheme": "thyme"},
        {"source": "t0", "relation": "DURING_INV", "target": "dct", "scheme": "timeml"},
    ],
    partial=["tlinks"],
)


def read_back(folder, xml):
    (folder / "a.tml").write_text(xml)
    return read_timeml(folder / "a.tml")


def test_every_element_fits_the_schema(nlp):
    predicted = to_record(annotate(nlp, f"{HOUSE} She may go on Monday."))
    for record in (AWKWARD, predicted):
        root = ElementTree.fromstring(to_timeml(record))
        for tag, (required, optional) in ALLOWED.items():
            for element in root.iter(tag):
                assert (
                    {*required.split()} <= {*element.keys()} <= {*f"{required} {optional}".split()}
                )
                for names, shape in SHAPES.items():
                    values = [x for name, x in element.items() if name in names.split()]
                    assert all(re.fullmatch(shape, x) for x in values), element.attrib


def test_what_the_schema_refuses_still_reads_back(tmp_path):
    ignored = {"events": {"__all__": {"instances"}}}
    back = read_back(tmp_path, to_timeml(AWKWARD))
    assert back.model_dump(exclude=ignored) == AWKWARD.model_dump(exclude=ignored)


@pytest.mark.parametrize(
    "label, exact, written",
    [
        ("DATE", None, "XXXX-XX-XX"),
        ("DATE", "2024-W12-WE", "2024-W12-WE"),
        ("DATE", "PAST_REF", "PAST_REF"),
        ("TIME", "2024-03-22T09:30-05:00", "2024-03-22T09:30"),
        ("TIME", "2024-03-22TXX:XX", "2024-03-22"),
        ("DURATION", None, "PXD"),
        ("DURATION", "P1.5Y", "PXY"),
        ("DURATION", "P2DE", "P2E"),
        ("DURATION", "PT90M", "PT90M"),
    ],
)
def test_a_value_is_written_as_the_nearest_valid_one(tmp_path, label, exact, written):
    timex = {"id": "t1", "start": 0, "end": 4, "label": label, "value": exact}
    xml = to_timeml(Record(text="then", timexes=[timex]))
    assert ElementTree.fromstring(xml).find("TEXT/TIMEX3").get("value") == written
    assert read_back(tmp_path, xml).timexes[0].value == exact


def test_a_correction_in_the_file_wins_over_the_note(tmp_path):
    xml = to_timeml(AWKWARD).replace('value="XXXX-XX-XX"', 'value="2024"')
    back = read_back(tmp_path, xml.replace('relType="DURING"', 'relType="BEFORE"'))
    assert (back.timexes[0].value, back.tlinks[0].relation) == ("2024", "BEFORE")


def test_a_note_from_a_later_release_is_refused(tmp_path):
    with pytest.raises(FormatError, match="a.tml, line .*version"):
        read_back(tmp_path, to_timeml(AWKWARD).replace('"version":1', '"version":2'))
