"""What importing the package brings in, each time in a new process."""

import re
import subprocess
import sys

from tests.helpers import ROOT

WITHOUT_FAISS = """
import sys
sys.modules["faiss"] = None
import spacy

nlp = spacy.blank("en")
assert "sentence_transformers" not in sys.modules
try:
    from spacy_discourse.commonsense import Index
except ModuleNotFoundError as error:
    print(error)
try:
    nlp.add_pipe("discourse_bridge_evidence", config={"index": "facts"})
except ModuleNotFoundError as error:
    print(error)
"""
# Stops as soon as FAISS is asked for.
IMPORT_ORDER = """
import os, sys

def on_event(event, arguments):
    if event == "import" and arguments[0] == "faiss":
        print("torch" in sys.modules, flush=True)
        os._exit(0)

sys.addaudithook(on_event)
from spacy_discourse.commonsense._vectors import empty_index
"""


def run(script):
    return subprocess.check_output([sys.executable, "-c", script], text=True)


def test_without_the_extra_spacy_works_and_the_error_says_what_to_install():
    assert run(WITHOUT_FAISS).count('pip install ".[commonsense]"') == 2


def test_torch_is_imported_before_faiss():
    assert run(IMPORT_ORDER) == "True\n"
    importers = [
        file.name
        for file in (ROOT / "spacy_discourse").rglob("*.py")
        if re.search(r"^\s*(import|from) faiss", file.read_text("utf-8"), re.MULTILINE)
    ]
    assert importers == ["_faiss.py"]
