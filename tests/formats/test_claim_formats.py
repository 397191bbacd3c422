import json
import zipfile

import pytest

from spacy_discourse import FormatError
from spacy_discourse.annotations.record import Record
from spacy_discourse.formats import read_conllu
from spacy_discourse.formats.dated_texts import text_checksum
from spacy_discourse.formats.framed_claims import frame_claims
from spacy_discourse.formats.marked_claims import (
    add_labels_apart,
    read_dated_claims,
    read_marked_claims,
)
from spacy_discourse.formats.quotations import read_quotations
from spacy_discourse.formats.slinks import read_slinks
from spacy_discourse.formats.uds import add_uds
from spacy_discourse.scoring.claims import score_claims
from spacy_discourse.scoring.salience import score_ranking
from tests.helpers import MODEL_LABELS


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def claims(record):
    def words(extent):
        return record.text[extent.start : extent.end] if hasattr(extent, "start") else extent

    return {words(x): (x.happened, x.stance, words(x.source)) for x in record.claims}


def marked(tmp_path, text):
    (record,) = read_marked_claims(write(tmp_path / "a.txt", f"version 1\n=== a-1 -\n{text}\n"))
    return record


def test_marks_give_stances_sources_and_key_events(tmp_path):
    record = marked(tmp_path, "Ann's^1 case: [a1 Bo {*left}.\nHe never {!paid}.] We {>meet}.")
    assert record.text == "Ann's case: Bo left.\nHe never paid. We meet."
    assert claims(record) == {
        "left": (True, "alleged", "Ann"),
        "paid": (False, "alleged", "Ann"),
        "meet": (False, "vouched", "nobody"),
    }
    assert [x.planned for x in record.claims] == [False, False, True]
    assert [x.offsets for x in record.salience] == [record.claims[0].offsets]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[a {left}", "never closed"), ("{left}]", "stray"), ("[a2 {left}]", "source 2")],
)
def test_a_bad_mark_is_named(tmp_path, text, cause):
    with pytest.raises(FormatError, match=f"a.txt.*{cause}"):
        marked(tmp_path, text)


def test_no_marked_text_is_in_two_splits():
    files = (MODEL_LABELS / "claims").rglob("*.txt")
    texts = [record.text for file in files for record in read_marked_claims(file)]
    assert len(set(texts)) == len(texts) > 200


def test_a_dated_text_says_what_is_still_to_come(tmp_path):
    text = "version 1\n=== a-1 2024-05-10\nI {paid|*2024-05-02} and {move|2024-06}, if {let|!-}.\n"
    (record,) = read_dated_claims(write(tmp_path / "a.txt", text))
    found = [(x.happened, x.planned) for x in record.claims]
    assert found == [(True, False), (False, True), (False, False)]
    assert [x.offsets for x in record.salience] == [(2, 6)]


def test_labels_that_stand_apart_fit_only_their_own_text(tmp_path):
    record = Record(id="a", text="Ann says Bo left.")
    line = {"version": 1, "id": "a", "checksum": text_checksum(record.text)}
    line["claims"] = [[12, 16, "reported", [0, 3]]]
    path = write(tmp_path / "a.jsonl", json.dumps(line))
    add_labels_apart([record], path)
    assert claims(record) == {"left": (None, "reported", "Ann")}
    with pytest.raises(FormatError, match="another text"):
        add_labels_apart([Record(id="a", text="Ann says Bo came.")], path)


def test_uds_labels_only_what_its_raters_agree_on(tmp_path):
    words = [("Ann", "NNP", 2, "nsubj"), ("said", "VBD", 0, "root"), ("Bo", "NNP", 4, "nsubj")]
    words.append(("left", "VBD", 2, "ccomp"))
    lines = [
        f"{i}\t{word}\t_\t_\t{tag}\t_\t{head}\t{dep}\t_\t_\n"
        for i, (word, tag, head, dep) in enumerate(words, 1)
    ]
    tree = write(tmp_path / "a.conllu", "# newdoc id = d\n# sent_id = d-0001\n" + "".join(lines))
    write(tmp_path / "ud_ids.json", json.dumps({"g": {"sentence_id": "d-0001"}}))
    votes = {"g-pred-2": {"x": 1, "y": 1}, "g-pred-4": {"x": 1, "y": 0}}
    nodes = {node: {"factuality": {"factual": {"value": own}}} for node, own in votes.items()}
    archive = write(tmp_path / "2.0/raw/sentence/annotations/factuality.zip", "")
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("factuality.json", json.dumps({"data": {"g": nodes}}))
    (record,) = read_conllu(tree)
    add_uds([record], tmp_path, [tree])
    assert claims(record) == {
        "said": (True, "vouched", "nobody"),
        "left": (None, "reported", "Ann"),
    }


@pytest.mark.parametrize(
    ("verb", "relation", "expected"),
    [
        ("said", "EVIDENTIAL", (None, "reported", None)),
        ("alleged", "EVIDENTIAL", (None, "alleged", None)),
        ("denied", "NEG_EVIDENTIAL", (None, "denied", None)),
        ("regretted", "FACTIVE", (True, "vouched", "nobody")),
    ],
)
def test_subordination_links_give_stances(tmp_path, verb, relation, expected):
    text = f"""<TimeML><TEXT>Ann <EVENT eid="e1">{verb}</EVENT> Bo <EVENT eid="e2">left</EVENT>.
    </TEXT><MAKEINSTANCE eiid="i1" eventID="e1"/><MAKEINSTANCE eiid="i2" eventID="e2"/>
    <SLINK relType="{relation}" eventInstanceID="i1" subordinatedEventInstance="i2"/></TimeML>"""
    assert claims(read_slinks(write(tmp_path / "a.tml", text)))["left"] == expected


def test_a_quotation_is_its_speakers(tmp_path):
    write(tmp_path / "quotations/tsv/a.txt", "“ Bo walked home , ” said Ann .\n")
    write(tmp_path / "coref/tsv/a.ann", "MENTION\tT1\t0\t7\t0\t7\tAnn\nCOREF\tT1\tAnn-0\n")
    path = write(tmp_path / "quotations/tsv/a.ann", "QUOTE\tQ1\t0\t0\t0\t5\t_\nATTRIB\tQ1\tAnn-0\n")
    assert claims(read_quotations(path)) == {"walked": (None, "reported", "Ann")}


def test_scores_count_stances_and_sources_apart(tmp_path):
    gold = marked(tmp_path, "Ann Roe^1 says [a1 Bo {left}]. Cy says he {!paid}. Di^2 [r2 {ran}].")
    ours = marked(tmp_path, "Ann^1 Roe says [a1 Bo {left}]. Cy^2 says [a2 he {paid}]. Di {ran}.")
    scores = score_claims([(gold, ours)])
    assert scores["happened_r"] == pytest.approx(2 / 3)
    assert (scores["alleged_p"], scores["alleged_r"]) == (0.5, 1)
    assert (scores["source_p"], scores["source_r"]) == (0.5, 0.5)


def test_a_ranking_is_scored_at_the_lists_own_length_and_at_twice_that(tmp_path):
    gold = marked(tmp_path, "Bo {came}, {*saw} and {left}.")
    ours = marked(tmp_path, "Bo {*came}, {*saw} and {*left}.")
    for item, score in zip(ours.salience, (0.9, 0.8, 0.1), strict=True):
        item.score = score
    assert score_ranking([(gold, ours)]) == {"salience_r": 0, "salience_twice_r": 1}


def test_a_frame_makes_a_plain_paragraph_a_partys_claim(tmp_path):
    frames = {"version": 1, "parties": ["Ms Roe"], "claims": ["@ alleges this."], "facts": ["So."]}
    plain = marked(tmp_path, "Bo {came}, {saw} and {left}.")
    records = list(frame_claims([plain] * 30, write(tmp_path / "a.json", json.dumps(frames))))
    found = [(record.text, claim) for record in records for claim in record.claims]
    assert {text[x.start : x.end] for text, x in found} == {"came", "saw", "left"}
    alleged = [text[x.source.start : x.source.end] for text, x in found if x.stance == "alleged"]
    assert alleged == ["Roe"] * 3 * sum(record.text.count("alleges") for record in records) != []
