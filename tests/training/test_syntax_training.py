import pytest
import spacy
from spacy.util import load_config

from spacy_discourse.annotations.trees import syntax_examples
from spacy_discourse.errors import DiscourseError
from spacy_discourse.formats import read_conllu, write_jsonl
from spacy_discourse.training import loop
from spacy_discourse.training.syntax_training import train_syntax
from tests.helpers import HOUSE, ROOT, SAMPLE, SYNTAX


def configure(folder, backbone, records):
    write_jsonl(folder / "trees.jsonl", records)
    model = "components.tok2vec.model"
    overrides = {
        "paths.train": str(folder / "trees.jsonl"),
        "paths.dev": str(folder / "trees.jsonl"),
        f"{model}.width": 64,
        f"{model}.tok2vec.name": str(backbone),
        f"{model}.tok2vec.layers": 1,
        f"{model}.tok2vec.precision": "fp32",
        "training.max_epochs": 25,
        "training.learn_rate": 0.01,
        "training.dropout": 0.0,
    }
    return load_config(ROOT / "configs" / "transformer_syntax.cfg", overrides=overrides)


def test_it_learns_a_few_trees_and_loads_again(tmp_path, tiny_backbone):
    records = read_conllu(SAMPLE / "trees.conllu")[:3]
    train_syntax(configure(tmp_path, tiny_backbone, records), tmp_path / "syntax")
    nlp = spacy.load(tmp_path / "syntax")
    scores = nlp.evaluate(list(syntax_examples(nlp, records, 32)))
    assert min(scores[name] for name in ("dep_las", "tag_acc", "lemma_acc", "sents_f")) > 0.9


def test_the_joint_stage_takes_that_syntax_beside_another_backbone(make_config, nlp, tmp_path):
    syntax = spacy.blank("en")
    for name in SYNTAX:
        syntax.add_pipe(name, source=nlp)
    syntax.to_disk(tmp_path / "syntax")
    trained = loop.train(make_config(1, {"paths.syntax": str(tmp_path / "syntax")}), tmp_path / "x")
    assert [x.dep_ for x in trained(HOUSE)] == [x.dep_ for x in nlp(HOUSE)]


def test_texts_without_trees_are_refused(tmp_path, tiny_backbone):
    records = read_conllu(SAMPLE / "trees.conllu")[:1]
    for token in records[0].tokens:
        token.tag = ""
    with pytest.raises(DiscourseError, match="No word has a tag"):
        train_syntax(configure(tmp_path, tiny_backbone, records), tmp_path / "syntax")
