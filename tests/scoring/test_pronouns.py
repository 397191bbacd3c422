import pytest
import spacy
from spacy.tokens import Doc

from spacy_discourse.annotations.entities import set_entities
from spacy_discourse.annotations.record import MentionRecord, Record
from spacy_discourse.annotations.types import Entity
from spacy_discourse.scoring.pronouns import judge_pronouns


@pytest.mark.parametrize(
    ("name", "entity", "expected"),
    [
        ("the office", "office", (True, True)),
        ("Moore", "office", (True, False)),
        (None, "office", (True, None)),
        ("the office", None, (False, False)),
    ],
)
def test_a_name_is_right_only_for_the_head_of_a_gold_mention(name, entity, expected):
    doc = Doc(
        spacy.blank("en").vocab,
        words=["Moore", "office", "says", "it"],
        tags=["NNP", "NN", "VBZ", "PRP"],
        heads=[1, 2, 2, 2],
        deps=["compound", "nsubj", "ROOT", "obj"],
    )
    set_entities(doc, [Entity("it", None, [doc[3:]])], {(18, 20): name} if name else {})
    mentions = [MentionRecord(id="a", start=0, end=12, entity="office")]
    mentions += [MentionRecord(id="b", start=18, end=20, entity=entity)] if entity else []
    (judged,) = judge_pronouns(doc, Record(text=doc.text, mentions=mentions), ["it"])
    assert judged[1:] == expected
