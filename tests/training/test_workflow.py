"""The command line and project.yml, run as users run them."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import spacy
import srsly

from spacy_discourse import DiscourseError
from spacy_discourse.formats import read_jsonl
from spacy_discourse.training.assets import check_assets, checksum
from spacy_discourse.training.prepare import prepare
from spacy_discourse.training.release import needed_strings
from tests.helpers import HOUSE, MODEL_LABELS, ROOT, SAMPLE


def run(*arguments, cwd, **env):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=os.environ | env, text=True, capture_output=True)


def no_hub(folder):
    return {"HF_HUB_OFFLINE": "1", "HF_HOME": str(folder), "HF_HUB_CACHE": str(folder)}


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    shutil.copytree(SAMPLE, tmp_path / "assets" / "sample")
    shutil.copy(ROOT / "assets" / "manifest.json", tmp_path / "assets")
    shutil.copy(ROOT / "project.yml", tmp_path)
    return tmp_path


def test_annotate_prints_a_readable_result_from_any_folder(tmp_path):
    (tmp_path / "note.txt").write_text(HOUSE, encoding="utf-16")
    result = run("-m", "spacy_discourse", "annotate", "note.txt", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert re.search(r"e1 bought +AFTER +e2 sold", result.stdout)
    assert re.search(r"The roof +-> +a house", result.stdout)


def test_annotate_says_how_to_do_without_the_hub(tmp_path):
    (tmp_path / "note.txt").write_text("Hi")
    result = run("-m", "spacy_discourse", "annotate", "note.txt", cwd=tmp_path, **no_hub(tmp_path))
    assert result.returncode == 1
    assert "--backbone" in result.stderr and "Traceback" not in result.stderr


def test_downloads_are_unpacked_and_checked(tmp_path):
    (tmp_path / "original").write_text("one\n")
    files = dict.fromkeys(["a.txt", "sub/b.txt"], checksum(tmp_path / "original"))
    manifest = tmp_path / "manifest.json"
    asset = {"folder": "toy", "in_archive": "data/", "files": files}
    manifest.write_text(json.dumps({"assets": {"toy": asset}}))
    with zipfile.ZipFile(tmp_path / "toy.zip", "w") as archive:
        for name in files:
            archive.writestr(f"repository-abc123/data/{name}", "one\n")
    assert check_assets(tmp_path, manifest, tmp_path) == 2
    (tmp_path / "toy.zip").unlink()
    (tmp_path / "toy" / "a.txt").write_text("two\n")
    (tmp_path / "toy" / "sub" / "b.txt").unlink()
    with pytest.raises(DiscourseError, match=r"toy lacks .*b\.txt\ntoy differs .*a\.txt"):
        check_assets(tmp_path, manifest, tmp_path)


def test_training_without_the_assets_names_each_one(project):
    result = run("-m", "spacy", "project", "run", "train", cwd=project)
    assert result.returncode != 0
    for asset in srsly.read_yaml(project / "project.yml")["assets"]:
        is_named = f"{Path(asset['dest']).stem} is missing" in result.stderr
        assert is_named != asset.get("extra", False)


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
    assert check_assets(assets, ROOT / "assets" / "manifest.json", tmp_path) == 798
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


def test_the_demo_ends_in_a_wheel_that_needs_no_hub(project):
    result = run("-m", "spacy", "project", "run", "demo", cwd=project)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    output = project / "output" / "demo"
    event_f1 = re.search(r"Event F1 \| ([\d.]+)", (output / "results.md").read_text())
    assert float(event_f1[1]) > 70
    (wheel,) = (output / "dist").glob("*.whl")
    site = project / "site"
    assert run("-m", "pip", "install", "--no-deps", "-t", site, wheel, cwd=project).returncode == 0
    script = f"import spacy; doc = spacy.load('en_discourse')({HOUSE!r}); print(doc.spans)"
    result = run("-c", script, cwd=site, PYTHONPATH=str(site), **no_hub(project / "empty"))
    assert "bought" in result.stdout, result.stderr


def test_the_installed_pipeline_has_the_settings_of_the_training_config(nlp):
    config = spacy.util.load_config(ROOT / "configs" / "discourse.cfg")
    for name in ("event_tagger", "temporal_linker", "mention_detector", "bridging_resolver"):
        fresh = spacy.blank("en")
        settings = dict(config["components"][name])
        fresh.add_pipe(settings.pop("factory"), name=name, config=settings)
        for key, value in fresh.get_pipe_config(name).items():
            assert isinstance(value, dict) or nlp.get_pipe_config(name)[key] == value


def test_a_release_keeps_the_strings_that_its_components_need_and_no_words_of_texts(nlp):
    doc = nlp("Zorblat ran to the wolves.")
    kept = needed_strings(nlp)
    assert "Zorblat" not in kept
    assert all(token.tag_ in kept and token.dep_ in kept for token in doc)
    # This needs the lemmatizer's rules, from a pipeline that was saved with only such strings.
    assert doc[1].lemma_ == "run"
