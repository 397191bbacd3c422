"""Records a release for these tests. With that release installed, in its checkout:

python -m tests.compatibility.record tests/compatibility/releases/VERSION
"""

import contextlib
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from spacy_discourse import DatePin, TLink
from spacy_discourse.cli import app
from spacy_discourse.io import progress
from tests.compatibility import outputs, surface
from tests.helpers import HOUSE, ROOT, SAMPLE

TEXTS = [HOUSE, "Bo woke on Monday and then ate. The kitchen was cold.", "Cy left after he paid."]
NOTE = "She denies fever. On POD 2 she had a rash. Her father had a stroke."


def save(path, data):
    """Innermost lists and mappings stay on one line, so that a change reads as one."""
    text = json.dumps(data, indent=1)
    text = re.sub(r"[\[{]\n[^\[\]{}]*[\]}]", lambda x: re.sub(r"\n *", " ", x[0]), text)
    path.write_text(text + "\n")


def command(*arguments):
    subprocess.run([sys.executable, "-m", "spacy_discourse", *map(str, arguments)], check=True)


def record_surface(folder):
    parts = ("python_names", "registered_functions", "factories", "extensions", "commands")
    found = {name: getattr(surface, name)() for name in parts}
    found |= {"project": surface.project(ROOT), "config_paths": surface.config_paths(ROOT)}
    save(folder / "surface.json", found)


def record_pipelines(folder):
    """In fp32, since int8 results differ from one CPU to the next."""
    stored = DocBin()
    for name in outputs.PIPELINES:
        nlp = spacy.load(name, config={"components.transformer.precision": "fp32"})
        docs = list(outputs.sample_docs(nlp, clinical="clinical" in name))
        save(folder / f"{name}.json", [outputs.describe(doc) for doc in docs])
        if name == "en_discourse":
            first, second, *_ = docs[0].spans["events"]
            docs[0]._.pins = [DatePin(first, "2024-03"), TLink(first, "SIMULTANEOUS", second)]
            stored.add(nlp(docs[0]))
        elif name == "en_discourse_clinical":
            doc = nlp.make_doc(
                "She denies fever. On POD 2 she had a rash. Her father had a stroke."
            )
            doc._.anchors = {"surgery": "2024-03-22"}
            stored.add(nlp(doc))
    stored.to_disk(folder / "docs.spacy")
    save(folder / "docs.json", [outputs.describe(x) for x in stored.get_docs(spacy.vocab.Vocab())])


def record_interrupted_runs(folder):
    """Two of three texts are done, in a file of results and in a folder of them."""
    folder.mkdir()
    lines = [json.dumps({"id": i, "text": x, "dct": "2024-03-22"}) for i, x in enumerate(TEXTS)]
    (folder / "texts.jsonl").write_text("\n".join(lines[:2]) + "\n")
    progress.Progress.end = lambda self: self._file.close()
    with contextlib.chdir(folder):
        for output in (["out.jsonl"], ["anafora", "--format", "anafora"]):
            app(["annotate", "texts.jsonl", "-o", *output], standalone_mode=False)
    (folder / "texts.jsonl").write_text("\n".join(lines) + "\n")


def record_trained_pipeline(folder):
    """Every default component, as narrow as it can be and still learn something."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        command("prepare", work / "corpus", "--labels", SAMPLE, "--labels", SAMPLE / "trees.conllu")
        command("embed", SAMPLE / "lexicon.xml", work / "table.npz", "--rounds", 20)
        paths = ["--paths.train", work / "corpus/train", "--paths.dev", work / "corpus/dev"]
        syntax = ["--components.tok2vec.model.encode.width", 16, "--training.batcher.size", 50]
        syntax += ["--components.tok2vec.model.embed.rows", "[300,50,200,50,10]"]
        syntax += ["--components.parser.model.hidden_width", 16]
        command("train", ROOT / "configs/syntax.cfg", work / "syntax", *paths, *syntax)
        heads = ["--paths.syntax", work / "syntax", "--paths.table", work / "table.npz"]
        heads += ["--components.transformer.model.frozen_layers", 5, "--training.batcher.size", 50]
        heads += ["--components.transformer.model.rank", 2, "--training.optimizer.learn_rate", 0.01]
        for head in ("event_tagger", "temporal_linker", "mention_detector", "bridging_resolver"):
            heads += [f"--components.{head}.model.width", 16]
        command("train", ROOT / "configs/discourse_sm.cfg", work / "trained", *paths, *heads)
        command("assemble", work / "trained", folder / "pipeline", "--name", "discourse_sm")
    nlp = spacy.load(folder / "pipeline", config={"components.transformer.precision": "fp32"})
    save(folder / "pipeline.json", [outputs.describe(nlp(text)) for text in TEXTS])


if __name__ == "__main__":
    release = Path(sys.argv[1]).resolve()
    release.mkdir(parents=True)
    record_surface(release)
    record_pipelines(release)
    record_interrupted_runs(release / "interrupted")
    record_trained_pipeline(release)
