import json

import pytest
import torch
from transformers import AutoModel

from spacy_discourse import BackboneError, DiscourseError, FormatError
from spacy_discourse.commonsense import Index, Reader
from spacy_discourse.commonsense._encoder import EncoderScorer
from spacy_discourse.commonsense._evaluation import Outcome, retrieval_table, word_overlap
from spacy_discourse.commonsense._questions import Question, Story, read_stories

TEA = "I filled the kettle and took a mug from the shelf. Then I sat in the garden with my tea."
QUESTIONS = [
    ("Where did they sit?", ["On the bus", "In the garden", "At the office"], 1),
    ("What did they boil?", ["Water", "Potatoes"], 0),
    ("Where was the mug?", ["In the car", "Under the bed", "In the sink", "On the shelf"], 3),
]
WATER = "People boil water for tea."
FILLER = "The committee met again to go over the budget. Nothing was decided that day. "


@pytest.fixture(scope="module")
def reader():
    return Reader.load()


def write_questions(path):
    rows = [{"passage": TEA, "question": q, "choices": c, "answer": i} for q, c, i in QUESTIONS]
    rows[0] |= {"answer": "In the garden", "type": "text"}
    path.write_text("\n".join(map(json.dumps, rows)))


@pytest.mark.parametrize(("question", "choices", "right"), QUESTIONS)
def test_it_answers_with_any_number_of_choices_in_any_order(reader, question, choices, right):
    answer = reader.answer(TEA, question, choices)
    assert (answer.choice, answer.index) == (choices[right], right)
    assert sum(answer.scores) == pytest.approx(1) and max(answer.scores) == answer.scores[right]
    assert (answer.evidence, answer.passage, answer.is_cut) == ([], TEA, False)
    backwards = reader.answer(TEA, question, reversed(choices))
    assert backwards.scores[::-1] == pytest.approx(answer.scores, abs=1e-4)


def test_questions_that_share_a_pass_do_not_change_each_other(reader):
    together = reader._answer_all(TEA, [x[:2] for x in QUESTIONS])
    for answer, (question, choices, _) in zip(together, QUESTIONS, strict=True):
        assert answer.scores == pytest.approx(
            reader.answer(TEA, question, choices).scores, abs=1e-4
        )


def test_the_shared_pass_equals_the_stock_encoder_under_a_mask(tiny_backbone):
    scorer = EncoderScorer(tiny_backbone, frozen_layers=0, rank=2)
    passage, choice = [0, 40, 41, 42, 2], [0, 2, 50, 51, 2]
    mask = torch.zeros(1, 1, 10, 10)
    mask[..., :5, 5:] = -1e9
    expected = AutoModel.from_pretrained(tiny_backbone)(
        input_ids=torch.tensor([passage + choice]),
        position_ids=torch.tensor([[0, 1, 2, 3, 4, 0, 5, 6, 7, 8]]) + 2,
        token_type_ids=torch.tensor([[0] * 5 + [1] * 5]),
        attention_mask=mask,
    ).last_hidden_state[0, 5:]
    assert torch.allclose(scorer._encode(passage, [[0, 60, 2], choice])[1], expected, atol=1e-5)


def test_given_evidence_decides_what_the_passage_leaves_open(reader):
    passage, choices = "I came home late and let myself in.", ["Under the doormat", "In the shed"]
    for place in choices:
        line = f"The spare key is kept {place.lower()}"
        answer = reader.answer(passage, "Where was the spare key?", choices, evidence=[line])
        assert (answer.choice, answer.evidence) == (place, [line])


@pytest.mark.parametrize("strategy", ["question-answer", "question-passage-answer"])
def test_an_index_supplies_evidence_unless_some_is_given(reader, facts, strategy):
    index = Index.load(facts)
    retrieving = Reader(reader._scorer, index, strategy)
    asked = TEA, "What did they boil?", ["Water", "Potatoes"]
    assert "A kettle is used for boiling water." in retrieving.answer(*asked).evidence
    assert retrieving.answer(*asked, evidence=[]) == reader.answer(*asked)
    hits = index.search("making tea", 2)
    assert retrieving.answer(*asked, evidence=hits).evidence == [hit.text for hit in hits]


@pytest.mark.parametrize("filler", [FILLER, FILLER.replace(".", "").lower()])
def test_a_long_passage_keeps_what_matters_even_at_its_end(reader, filler):
    passage = filler * 80 + "Finally Mia parked her bicycle behind the bakery."
    answer = reader.answer(
        passage, "Where did Mia park her bicycle?", ["At the station", "Behind the bakery"]
    )
    assert answer.choice == "Behind the bakery"
    assert answer.is_cut and answer.passage.endswith("bakery.") and len(answer.passage) < 3000


@pytest.mark.parametrize("lines", [[*[FILLER] * 60, WATER], [FILLER * 60 + WATER]])
def test_too_much_evidence_is_cut_by_relevance_too(reader, lines):
    answer = reader.answer(TEA, "What did they boil?", ["Water", "Potatoes"], evidence=lines)
    assert WATER in answer.evidence and len(answer.evidence) < 80 and not answer.is_cut


@pytest.mark.parametrize(
    ("question", "choices", "cause"),
    [
        ("Why?", [], "at least one choice"),
        ("Why?", "Water", "not one string"),
        ("Why?", {"A": "Water"}, "mapping"),
        (" ", ["Water"], "with words"),
        ("Why?", ["Water", None], "with words"),
        ("Why? " * 500, ["Water"], "no room"),
    ],
    ids=range(6),
)
def test_a_bad_question_is_refused(reader, question, choices, cause):
    with pytest.raises(DiscourseError, match=cause):
        reader.answer(TEA, question, choices)


def test_what_is_no_reader_is_refused(tmp_path, tiny_backbone):
    with pytest.raises(FormatError, match="reader.json"):
        Reader.load(tmp_path)
    with pytest.raises(BackboneError, match="commonsense train"):
        Reader.load(tiny_backbone)
    with pytest.raises(DiscourseError, match="strategy is"):
        Reader.load(strategy="passage")


def test_a_text_to_text_model_reads_with_no_training():
    answer = Reader.load("google/flan-t5-small").answer(TEA, *QUESTIONS[0][:2])
    assert answer.choice == "In the garden"


def test_training_fits_its_questions_and_saves_what_it_learned(cli, tmp_path, tiny_backbone, facts):
    write_questions(tmp_path / "asked.jsonl")
    cli(
        f"commonsense train asked.jsonl -o reader --backbone {tiny_backbone} --frozen-layers 0 "
        f"--epochs 40 --learn-rate 0.005 --index {facts}"
    )
    report = cli(f"commonsense evaluate asked.jsonl --reader reader --index {facts}").out
    assert "| All | 3 | 100.0 |" in report and "| Text | 1 | 100.0 |" in report
    assert f"| {facts.name}, question-passage-answer |" in report
    with pytest.raises(BackboneError, match="weights differ"):
        Reader.load(tmp_path / "reader", backbone="sentence-transformers/all-MiniLM-L6-v2")


def test_the_command_prints_scores_and_evidence(cli, tmp_path, facts):
    (tmp_path / "tea.txt").write_text(TEA)
    asking = "commonsense answer tea.txt 'What did they boil?' Potatoes Water"
    lines = cli(f"{asking} --index {facts}").out.splitlines()
    assert lines[1].startswith("* ") and lines[1].endswith("Water") and lines[2] == "Evidence"
    assert json.loads(cli(f"{asking} --json").out)["choice"] == "Water"


def test_the_baseline_and_the_comparison_count_as_documented():
    question = Question("Where?", ["the garden", "the bus", "a garden"], 0)
    assert word_overlap(TEA, question) == 0.5

    def scored(*scores):
        return [Outcome(Story(TEA, []), question, x > 0.5, x) for x in scores]

    report = retrieval_table(scored(0.4, 0.4, 0.9, 0.9), {"new": scored(0.6, 0.7, 0.8, 0.905)})
    assert "| new | 100.0 | 0.500 | 50.0 | 25.0 | 25.0 |" in report


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (
            "a.jsonl",
            '{"passage": "", "question": "Q", "choices": ["a", "b"], "answer": 2}',
            "0 are",
        ),
        ("a.jsonl", '{"passage": "", "question": "Q", "answer": 0}', "'choices' is missing"),
        ("a.tsv", "0\t0,1\t0,1\tNo stop\ta\tb", "tokenised story"),
        ("a.xml", "<data><instance/></data>", "no <text>"),
    ],
)
def test_bad_questions_are_named_with_their_line(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(FormatError, match=f"{name}, line 1: .*{cause}"):
        read_stories(tmp_path / name)


def test_the_real_corpora_read_whole_and_the_reader_knows_them(assets, reader):
    for name, size in {"mcscript/test-data.xml": 2797, "mcscript2/ranking_test.tsv": 3610}.items():
        stories = read_stories(assets / name)
        assert sum(len(story.questions) for story in stories) == size
    assert stories[0].text.endswith("!") and stories[0].questions[0].text.startswith("What ")
    right = [
        answer.index == question.right
        for text, asked in read_stories(assets / "mcscript" / "dev-data.xml")[:12]
        for question, answer in zip(
            asked, reader._answer_all(text, [x[:2] for x in asked]), strict=True
        )
    ]
    assert sum(right) / len(right) > 0.8
