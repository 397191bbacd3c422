import pytest

from spacy_discourse import FormatError
from spacy_discourse.formats.ecbplus import read_checked_sentences, read_ecbplus
from spacy_discourse.formats.same_events import read_same_events
from tests.helpers import MODEL_LABELS

SENTENCES = ["Dam fails", "The dam burst and burst again .", "It fell .", "Nobody knows why ."]
MARKUP = """<Markables>
<ACTION_OCCURRENCE m_id="1"><token_anchor t_id="1"/></ACTION_OCCURRENCE>
<ACTION_OCCURRENCE m_id="2"><token_anchor t_id="4"/></ACTION_OCCURRENCE>
<ACTION_OCCURRENCE m_id="3"><token_anchor t_id="6"/></ACTION_OCCURRENCE>
<NON_HUMAN_PART m_id="4"><token_anchor t_id="3"/></NON_HUMAN_PART>
<ACTION_OCCURRENCE m_id="5"><token_anchor t_id="10"/></ACTION_OCCURRENCE>
<ACTION_OCCURRENCE m_id="6" instance_id="ACT1"/>
</Markables><Relations>
<CROSS_DOC_COREF r_id="9" note="ACT1"><source m_id="2"/><source m_id="5"/><target m_id="6"/>
</CROSS_DOC_COREF></Relations>"""


def chains(record):
    return [(record.text[x.start : x.end], x.chain) for x in record.event_chains]


def test_ecbplus_gives_the_events_of_its_checked_sentences(tmp_path):
    words = [(i, word) for i, sentence in enumerate(SENTENCES) for word in sentence.split()]
    tokens = "".join(
        f'<token t_id="{n}" sentence="{i}">{x}</token>' for n, (i, x) in enumerate(words)
    )
    (tmp_path / "7_1ecb.xml").write_text(f"<Document>{tokens}{MARKUP}</Document>")
    (tmp_path / "checked.csv").write_text("Topic,File,Sentence Number\n7,1ecb,1\n7,1ecb,2\n")
    checked = read_checked_sentences(tmp_path / "checked.csv")
    record = read_ecbplus(tmp_path / "7_1ecb.xml", checked["7_1ecb"])
    assert record.text == "Dam fails\n\nThe dam burst and burst again. It fell."
    assert record.collection == "ecbplus-7"
    assert chains(record) == [("burst", "ACT1"), ("burst", "7_1ecb-3"), ("fell", "ACT1")]


def test_names_join_mentions_only_within_a_folder(tmp_path):
    path = tmp_path / "folders.txt"
    texts = ["=== a-1 -\nIt {fell|x} and {broke}.", "=== a-2 -\nA {fall|x}.", "=== b-1 -\n{Rain|x}"]
    path.write_text("\n".join(["version 1", *texts]))
    found = dict(pair for record in read_same_events(path) for pair in chains(record))
    assert found["fell"] == found["fall"] and len(set(found.values())) == 3
    path.write_text("version 1\n=== a-1 -\nIt {fell|x and broke.")
    with pytest.raises(FormatError, match="brace"):
        read_same_events(path)


def test_the_model_labelled_folders_are_read():
    files = (MODEL_LABELS / "same-events").glob("*.txt")
    records = [record for file in files for record in read_same_events(file)]
    assert len({record.id for record in records}) == len(records) > 150
