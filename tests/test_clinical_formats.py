import json
import random
from pathlib import Path

import anafora
import pytest
from anafora import evaluate

from spacy_discourse import FormatError, formats
from spacy_discourse.formats.anafora_writer import to_anafora
from spacy_discourse.scoring.clinical import score_containers, score_doc_time
from spacy_discourse.scoring.relations import links_of

SIX = ["CONTAINS", "BEFORE", "OVERLAP", "BEGINS_ON", "ENDS_ON", "SIMULTANEOUS"]
TEXT = "2024-03-22\nPostop: no fever.\nPain got worse after surgery."
ANN = """T1\tDOCTIME 0 10\t2024-03-22
T2\tPREPOSTEXP 11 17\tPostop
T3\tEvent 22 27\tfever
T4\tEVENT 29 33;38 43\tPain worse
T5\tEVENT 50 57\tsurgery
A1\tNegated T3
A2\tDocTimeRel T4 BEFORE/OVERLAP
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
    (tmp_path / "note.txt").write_text("Another text")
    with pytest.raises(FormatError, match="line 1"):
        formats.read_brat(tmp_path / "note.ann")


@pytest.mark.parametrize("kind", ["anafora", "timeml"])
def test_round_trip(note, tmp_path, kind):
    getattr(formats, f"write_{kind}")(tmp_path / "out.xml", note)
    assert content(getattr(formats, f"read_{kind}")(tmp_path / "out.xml")) == content(note)


def test_anafora_prefers_gold_and_finds_its_line_ends(note, tmp_path):
    (tmp_path / "note.Temporal-Relation.gold.completed.xml").write_text(to_anafora(note))
    (tmp_path / "note.Temporal-Relation.ana.inprogress.xml").write_text("<data/>")
    assert content(formats.read_anafora(tmp_path)) == content(note)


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
