import json
import random
from pathlib import Path

import anafora
import pytest
from anafora import evaluate

from spacy_discourse import DiscourseError, FormatError, formats
from spacy_discourse.annotations.record import Record
from spacy_discourse.formats.anafora_writer import to_anafora
from spacy_discourse.io.worker import Worker
from spacy_discourse.scoring.relations import links_of
from spacy_discourse.scoring.thyme import score_containers, score_doc_time

SIX = ["CONTAINS", "BEFORE", "OVERLAP", "BEGINS_ON", "ENDS_ON", "SIMULTANEOUS"]
TEXT = "2024-03-22\nPostop: no fever.\nPain got worse after surgery."
ANN = """T1\tDOCTIME 0 10\t2024-03-22
T2\tPREPOSTEXP 11 17\tPostop
T3\tEvent 22 27\tfever
T4\tEVENT 29 33;38 43\tPain worse
T5\tEVENT 50 57\tsurgery
A1\tNegated T3
A2\tDocTimeRel T4 BEFORE/OVERLAP
A3\tExperiencer T5 Patient
R1\tCONTAINS Arg1:T2 Arg2:T3
R2\tBEGINS-ON Arg1:T4 Arg2:T5
"""


@pytest.fixture
def note(tmp_path):
    (tmp_path / "note.txt").write_bytes(TEXT.replace("\n", "\r\n").encode())
    (tmp_path / "note.ann").write_text(ANN)
    return formats.read_brat(tmp_path / "note.ann")


def content(record):
    nodes = [node.model_dump(exclude={"id", "instances"}) for node in record.nodes]
    return record.text, record.dct, nodes, set(links_of(record))


def test_brat(note, tmp_path):
    assert (note.text, note.dct) == (TEXT, "2024-03-22")
    assert [(x.offsets, x.negated) for x in note.events][:2] == [
        ((22, 27), True),
        ((29, 43), False),
    ]
    assert [x.relation for x in note.tlinks] == ["CONTAINS", "CONTAINS", "BEGINS_ON"]
    assert note.events[2].experiencer == "patient"
    (tmp_path / "note.txt").write_text("Another text")
    with pytest.raises(FormatError, match="line 1"):
        formats.read_brat(tmp_path / "note.ann")


@pytest.mark.parametrize("kind", ["anafora", "timeml"])
def test_round_trip(note, tmp_path, kind):
    if kind == "timeml":
        note.events[2].experiencer = None  # TimeML has no place for it.
    getattr(formats, f"write_{kind}")(tmp_path / "out.xml", note)
    assert content(getattr(formats, f"read_{kind}")(tmp_path / "out.xml")) == content(note)


def test_anafora_prefers_gold_and_finds_its_line_ends(note, tmp_path):
    (tmp_path / "note.Temporal-Relation.gold.completed.xml").write_text(to_anafora(note))
    (tmp_path / "note.Temporal-Relation.ana.inprogress.xml").write_text("<data/>")
    assert content(formats.read_anafora(tmp_path)) == content(note)


def test_timeml_keeps_any_ids(note, tmp_path):
    formats.write_timeml(tmp_path / "out.tml", note)
    back = formats.read_timeml(tmp_path / "out.tml")
    assert [x.id for x in back.nodes] == ["T3", "T4", "T5", "T2"]


def test_anafora_doctime_gaps_and_a_counted_mark(tmp_path):
    (tmp_path / "a.txt").write_text("03/22/2024 Pain got worse", encoding="utf-8-sig")
    (tmp_path / "a.xml").write_text(
        "<data><annotations><entity><id>1</id><span>1,11</span><type>DOCTIME</type></entity>"
        "<entity><id>2</id><span>12,16;21,26</span><type>EVENT</type></entity>"
        "<relation><type>TLINK</type><properties><Source>2</Source><Type>BEFORE</Type>"
        "<Target>1</Target></properties></relation></annotations></data>"
    )
    record = formats.read_anafora(tmp_path / "a.xml")
    assert (record.dct, record.timexes, record.tlinks[0].target) == ("2024-03-22", [], "dct")
    assert record.text[slice(*record.events[0].offsets)] == "Pain got worse"
    (tmp_path / "a.txt").write_text("Something altogether different was written")
    with pytest.warns(UserWarning, match="has the text changed|date of writing") as caught:
        formats.read_anafora(tmp_path / "a.xml")
    assert len(caught) == 2


def test_write_anafora_keeps_another_text(note, tmp_path):
    before = (tmp_path / "note.txt").read_bytes()
    with pytest.raises(DiscourseError, match="note.txt holds another text"):
        formats.write_anafora(tmp_path / "note.xml", Record(text="Other"))
    assert not (tmp_path / "note.xml").exists()
    formats.write_anafora(tmp_path / "note.xml", note)
    assert (tmp_path / "note.txt").read_bytes() == before
    assert content(formats.read_anafora(tmp_path / "note.xml")) == content(note)


@pytest.mark.parametrize("name", ["note.ann", "note.xml"])
def test_convert_keeps_the_text_beside_an_input(cli, note, name):
    formats.write_anafora("note.xml", note)
    assert "is an input" in cli(f"convert {name} -o note.txt", status=1).err


@pytest.mark.parametrize("kind", ["timeml", "anafora"])
@pytest.mark.parametrize("encoding", ["Shift_JIS", "unheard-of"])
def test_an_encoding_that_xml_lacks(tmp_path, kind, encoding):
    (tmp_path / "a.xml").write_text(f'<?xml version="1.0" encoding="{encoding}"?><data/>')
    with pytest.raises(FormatError, match="save the file as UTF-8"):
        getattr(formats, f"read_{kind}")(tmp_path / "a.xml")


def test_e3c_with_wide_characters_and_faults(tmp_path):
    (tmp_path / "a.xml").write_text(
        '<xmi:XMI><Sofa sofaString="&#128512; fever"/><METADATA docTime="soon"/>'
        '<EVENT xmi:id="1" begin="3" end="8" TLINK="9" contextualModality="ODD"/></xmi:XMI>'
    )
    with pytest.warns(UserWarning, match="unknown id|date of writing") as caught:
        record = formats.read_e3c(tmp_path / "a.xml")
    assert (len(caught), record.dct, record.events[0].modality) == (2, None, None)
    assert record.events[0].offsets == (2, 7)


def assert_parity(golds):
    choose, pairs = random.Random(0).choice, []
    for gold in golds:
        predicted = gold.model_copy(deep=True)
        for link in predicted.tlinks[::3]:
            link.relation = choose(SIX)
        for link in predicted.tlinks[1::4]:
            link.source, link.target = link.target, link.source
        pairs.append((gold, predicted))
    files = [
        [anafora.AnaforaData(anafora.ElementTree.fromstring(to_anafora(x))) for x in pair]
        for pair in pairs
    ]

    def official(view, kind):
        total = kind()
        for data in files:
            total.update(evaluate.score_data(*data, include=[view], scores_type=kind)[view])
        return pytest.approx([total.precision(), total.recall(), total.f1()])

    for closure, kind in ((True, evaluate.TemporalClosureScores), (False, evaluate.Scores)):
        for only in ([], ["CONTAINS"]):
            ours = score_containers(pairs, *only, closure=closure)
            assert list(ours.values()) == official(("TLINK", "Type", *only), kind)
    ours = list(score_doc_time(pairs).values())[:3]
    assert ours == official(("EVENT", "DocTimeRel"), evaluate.Scores)


def test_scores_equal_the_official_ones(note):
    assert_parity([note] * 4)


def test_scores_of_interval_links_between_events_and_of_doc_time(note):
    predicted = note.model_dump()
    predicted["events"] = predicted["events"][:2]
    predicted["tlinks"] = [
        {"source": "T3", "relation": "IS_INCLUDED", "target": "T2"},
        {"source": "T4", "relation": "AFTER", "target": "T3"},
        {"source": "T4", "relation": "INCLUDES", "target": "dct"},
        {"source": "T3", "relation": "BEFORE", "target": "dct"},
    ]
    pairs = [(note, Record(**predicted))]
    assert score_containers(pairs)["links_f"] == 0.5
    assert score_containers(pairs, "CONTAINS")["links_f"] == 1
    assert score_containers(pairs, between_events=True)["links_f"] == 0
    scores = score_doc_time(pairs)
    assert (scores["doc_time_acc"], scores["doc_time_r"]) == pytest.approx((1 / 2, 1 / 3))


def test_scores_equal_the_official_ones_on_e3c(assets):
    training = ["EN100017", "EN100022", "EN100024", "EN100029"]
    assert_parity([formats.read_e3c(assets / "e3c" / "layer1" / f"{x}.xml") for x in training])


def test_annotate_writes_anafora_with_anchors_and_convert_reads_it(cli):
    text = {"id": "a", "text": "She left.", "anchors": {"Birth": "1 May 1970"}}
    Path("in.jsonl").write_text(json.dumps(text))
    record = json.loads(cli("annotate in.jsonl --format jsonl --anchor surgery=2024-03-22").out)
    assert record["anchors"] == {"surgery": "2024-03-22", "birth": "1970-05-01"}
    assert "surgery=" in cli("annotate in.jsonl --anchor surgery", status=1).err
    cli("annotate in.jsonl --format anafora -o out")
    cli("convert out -o back.jsonl")
    (back,) = formats.read_jsonl("back.jsonl")
    assert (back.id, back.text, back.events[0].offsets) == ("a", "She left.", (4, 8))


def test_an_anafora_run_resumes_and_keeps_a_labelled_text(cli, monkeypatch):
    Path("in.csv").write_text("id,text\na,She left.\nb,He came.\n")
    annotate, seen = Worker.annotate, []

    def one_then_stop(self, texts):
        seen.append(texts[0].id)
        yield from annotate(self, texts[:1])
        if len(texts) > 1:
            raise OSError("stopped")

    monkeypatch.setattr(Worker, "annotate", one_then_stop)
    cli("annotate in.csv --format anafora -o out", status=1)
    assert "Resuming after 1" in cli("annotate in.csv --format anafora -o out").err
    assert seen == ["a", "b"]
    assert [formats.read_anafora(f"out/{x}").text for x in seen] == ["She left.", "He came."]
    Path("out/a/a.gold.xml").write_text("<data/>")
    Path("a.txt").write_text("She stayed.")
    assert "another text" in cli("annotate a.txt --format anafora -o out", status=1).err
    assert Path("out/a/a").read_text() == "She left."
