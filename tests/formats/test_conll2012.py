"""CoNLL-2012, alone and beside MMAX2's levels."""

import pytest

from spacy_discourse import DiscourseError, FormatError
from spacy_discourse.cli.corpora import convert
from spacy_discourse.formats.corpora import corpus_paths, read_corpus
from tests.formats.helpers import texts

CONLL = """#begin document (nw/bus); part 000
bus 0 0 A DT (TOP(NP* - - - - * (1 -
bus 0 1 bus NN *)) - - - - * 1) -

bus 0 0 The DT (TOP(NP* - - - - * - (bridging$1$0-0-1
bus 0 1 door NN *)) - - - - * - bridging$1)
#end document
"""


WORDS = "".join(
    f'<word id="word_{n}">{x}</word>' for n, x in enumerate(["A", "bus", "The", "door"], start=1)
)


def level(pointer):
    return (
        '<markables><markable id="a" span="word_1..word_2"/>'
        f'<markable id="b" span="word_3,word_4" {pointer}="a"/></markables>'
    )


@pytest.mark.parametrize(
    "files",
    [
        {"bus.conll": CONLL},
        {"bus.v4_gold_conll": CONLL, "bus_entity_level.xml": level("bridged_from")},
        {
            "Basedata/bus_words.xml": f"<words>{WORDS}</words>",
            "markables/bus_phrase_level.xml": level("related_phrase"),
        },
    ],
)
def test_each_layout_gives_the_bridge(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    (record,) = (x for path in corpus_paths(tmp_path, None) for x in read_corpus(path, None))
    words = {x.id: record.text[x.start : x.end] for x in record.mentions}
    assert record.id == "bus"
    assert [(words[x.anaphor], words[x.antecedent]) for x in record.bridges] == [
        ("The door", "A bus")
    ]


def test_a_pointer_outside_the_text(tmp_path):
    (tmp_path / "bus.conll").write_text(CONLL.replace("0-0-1", "0-0-2"))
    with pytest.raises(FormatError, match="line 5.*outside the text"):
        read_corpus(tmp_path / "bus.conll", None)


def test_convert_keeps_the_words_beside_a_level(tmp_path):
    (tmp_path / "bus_words.xml").write_text(f"<words>{WORDS}</words>")
    (tmp_path / "bus_phrase_level.xml").write_text(level("related_phrase"))
    with pytest.raises(DiscourseError, match="is an input"):
        convert([tmp_path], tmp_path / "bus_words.xml")


ARRAU = """#begin document (bus); part 000
bus 0 1 1 Bo nnp (S(NP* (1|(2) - - (markable$0|(markable$1) 0$per3|1$per3 -
bus 0 1 2 &apos;s pos * - - - - - -
bus 0 1 3 bus nn *) 1) - - markable$0) - -
bus 0 1 4 came vbd *) - - - - - -

bus 0 2 1 The dt (S(NP* (3 (bridging$1$1-1-3 1$poss (markable$2 1$per3|2$per3 -
bus 0 2 2 door nn *)) 3) bridging$1) - markable$2) - -
#end document
"""


def test_arrau_counts_from_one_and_has_its_own_columns(tmp_path):
    (tmp_path / "bus.conll").write_text(ARRAU)
    (record,) = read_corpus(tmp_path / "bus.conll", None)
    assert texts(record, "mentions") == ["Bo", "Bo 's bus", "The door"]
    _, bus, door = record.mentions
    assert [x.entity for x in record.mentions] == ["2", "1", "3"]
    assert [(x.anaphor, x.antecedent, x.kinds) for x in record.bridges] == [
        (door.id, bus.id, ["poss"])
    ]
    (tmp_path / "bus.conll").write_text(ARRAU.replace("1-1-3", "0-1-2"))
    with pytest.raises(FormatError, match="line 7.*outside the text"):
        read_corpus(tmp_path / "bus.conll", None)


def test_a_column_of_sentence_numbers_changes_nothing(tmp_path):
    (tmp_path / "a.conll").write_text(CONLL)
    first, second = CONLL.split("\n\n")
    numbered = first.replace("bus 0 ", "bus 0 0 "), second.replace("bus 0 ", "bus 0 1 ")
    (tmp_path / "b.conll").write_text("\n\n".join(numbered))
    assert read_corpus(tmp_path / "b.conll", None) == read_corpus(tmp_path / "a.conll", None)
