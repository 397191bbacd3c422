"""What the tests of training share."""

from spacy_discourse.formats import read_jsonl
from tests.helpers import SAMPLE, SYNTAX

RECORDS = read_jsonl(SAMPLE / "stories.jsonl")[:3]
HEADS = ["event_tagger", "temporal_linker", "mention_detector", "bridging_resolver"]
ANNOTATORS = [*SYNTAX, "kg_attributer"]


def weights(nlp, name):
    return nlp.get_pipe(name).model.shims[0].to_bytes()
