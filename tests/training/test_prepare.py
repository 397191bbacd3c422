"""Declaring corpora, and splitting them."""

import pytest

from spacy_discourse import DiscourseError
from spacy_discourse.formats import Record, read_jsonl, write_jsonl
from spacy_discourse.training.assets import check_assets
from spacy_discourse.training.prepare import prepare
from tests.helpers import MODEL_LABELS, ROOT, SAMPLE

CONFIG = """
[corpora]

[corpora.diary]
files = ["diary/*.jsonl"]
reader = {"@misc": "spacy-discourse.FormatReader.v1", "format": "jsonl"}
exclude_files = ["draft*"]
exclude_ids = ["private"]
split = {"@misc": "spacy-discourse.SplitByPath.v1", "test": ["late.jsonl"]}
layers = {"dates": {"@misc": "tests.DateLayer.v1", "file": "date.txt"}}
curation = {"shout": {"@misc": "tests.Shout.v1"}}
output_names = {"test": "late"}
"""
CODE = """
from spacy.util import registry

@registry.misc("tests.DateLayer.v1")
def build_date_layer(file: str):
    def add(records, assets):
        for record in records:
            record.dct = (assets / file).read_text()
    return add

@registry.misc("tests.Shout.v1")
def build_shout():
    return lambda record: record.model_copy(update={"text": record.text.upper()})
"""


def test_a_corpus_is_one_block_of_config_and_one_file_of_code(cli, tmp_path):
    (tmp_path / "diary").mkdir()
    for name, ids in {"early": ["a", "private"], "late": ["b"], "draft": ["c"]}.items():
        write_jsonl(f"diary/{name}.jsonl", [Record(id=x, text=x) for x in ids])
    for name, text in {"date.txt": "2024-03-02", "mine.cfg": CONFIG, "mine.py": CODE}.items():
        (tmp_path / name).write_text(text)
    cli("prepare out --assets . --config mine.cfg --code mine.py")
    found = [
        (x.parent.name, x.stem, r.text, r.dct)
        for x in tmp_path.glob("out/*/*")
        for r in read_jsonl(x)
    ]
    assert sorted(found) == [
        ("test", "late", "b", "2024-03-02"),
        ("train", "diary", "A", "2024-03-02"),
    ]


READER = 'reader = {"@misc": "spacy-discourse.FormatReader.v1", "format": "jsonl"}'


@pytest.mark.parametrize(
    "block, cause",
    [
        (READER, r"mine.cfg, \[corpora.a\]: files"),
        (f'files = ["*"]\n{READER}\nsplitt = "dev"', r"mine.cfg, \[corpora.a\]: splitt"),
        (f'files = ["*"]\n{READER}\nsplit = "valid"', r"mine.cfg, \[corpora.a\]: split"),
        ('files = ["*"]\nreader = {"@misc": "Missing.v1"}', "(?s)mine.cfg.*Missing.v1"),
        (
            'files = ["*"]\nreader = {"@misc": "spacy-discourse.FormatReader.v1"}',
            "(?s)mine.cfg.*format",
        ),
        ("no setting", "mine.cfg"),
        (f'files = ["a/*.jsonl"]\n{READER}', r"lacks the corpus 'a': no file matches a/\*.jsonl"),
        (f'files = ["/a/*.jsonl"]\n{READER}', r"mine.cfg, \[corpora.a\]: files.*relative"),
        (f'files = ["*"]\n{READER.replace("jsonl", "jsonll")}', "jsonll"),
    ],
)
def test_a_wrong_declaration_is_named(tmp_path, block, cause):
    (tmp_path / "mine.cfg").write_text(f"[corpora]\n[corpora.a]\n{block}\n")
    with pytest.raises(DiscourseError, match=cause):
        prepare(tmp_path / "out", assets=tmp_path, labels=[], config=tmp_path / "mine.cfg")


def test_an_optional_corpus_may_be_missing(tmp_path):
    config = tmp_path / "mine.cfg"
    config.write_text(f'[corpora]\n[corpora.a]\nfiles = ["a/*"]\n{READER}\noptional = true\n')
    with pytest.warns(UserWarning, match="lacks the corpus 'a'"):
        assert not any(prepare(tmp_path, assets=tmp_path, labels=[], config=config).values())


def test_our_own_texts_are_split_without_the_public_corpora(tmp_path):
    counts = prepare(tmp_path, assets=None, labels=[], model_labels=MODEL_LABELS)
    sizes = [counts[tmp_path / x / "genres.jsonl"] for x in ("extended", "dev", "test")]
    assert sizes == [128, 16, 16]
    held_out = read_jsonl(tmp_path / "test" / "genres.jsonl")
    assert {link.scheme for record in held_out for link in record.tlinks} == {"interval"}


def test_preparing_again_leaves_nothing_from_before(tmp_path):
    prepare(tmp_path, assets=None, labels=[SAMPLE], model_labels=MODEL_LABELS)
    (tmp_path / "train" / "gum.jsonl").write_text('{"text": "Stale"}')
    prepare(tmp_path, assets=None, labels=[ROOT / "tests" / "data" / "bus.conllu"])
    assert [record.id for path in tmp_path.glob("*/*") for record in read_jsonl(path)] == ["bus"]


def test_preparing_keeps_a_file_that_it_did_not_write(tmp_path):
    (tmp_path / "train").mkdir()
    (tmp_path / "train" / "genres.jsonl").write_text('{"text": "Mine"}')
    prepare(tmp_path, assets=None, labels=[SAMPLE])
    assert read_jsonl(tmp_path / "train" / "genres.jsonl")[0].text == "Mine"


@pytest.mark.filterwarnings("ignore:.*skipped")
def test_the_real_corpora_match_the_manifest_and_split_cleanly(assets, tmp_path):
    assert check_assets(assets, ROOT / "assets" / "manifest.json", tmp_path) == 1180
    extras = ["clinical", "aspect", "silver", "knowledge", "commonsense"]
    assert check_assets(assets, ROOT / "assets" / "manifest.json", tmp_path, extras) == 2562
    paths = prepare(tmp_path, assets=assets, labels=[SAMPLE], model_labels=MODEL_LABELS)
    corpus = {path: read_jsonl(path) for path in paths}
    extended = {x.id: x for path in tmp_path.glob("extended/*") for x in corpus.pop(path)}
    for record in (x for path in tmp_path.glob("train/*") for x in corpus[path]):
        labelled = {name: value for name, value in record if value is not None}
        assert labelled.items() <= dict(extended[record.id]).items()
    assert extended["GUM_bio_galois"].tlinks and extended["APW19980807.0261"].bridges
    held_out = {x.id for path in corpus if path.parent.name != "train" for x in corpus[path]}
    assert held_out.isdisjoint(extended)
    for split in ("dev", "test"):
        of_gum = {x.id for x in corpus.pop(tmp_path / split / "genres.jsonl") if "GUM" in x.id}
        assert len(of_gum) == 6
        assert of_gum < {x.id for x in corpus[tmp_path / split / "gum.jsonl"]}
    ids = [record.id for records in corpus.values() for record in records]
    assert len(ids) == len(set(ids))
    platinum = corpus[tmp_path / "test" / "platinum.jsonl"]
    assert sum(x.scheme == "matres" for record in platinum for x in record.tlinks) == 837
    assert len(corpus[tmp_path / "test" / "dense.jsonl"]) == 9
    for record in corpus[tmp_path / "test" / "gum.jsonl"]:
        starts = {token.start for token in record.tokens}
        assert all(mention.start in starts for mention in record.mentions)
