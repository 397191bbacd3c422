import pytest

from spacy_discourse import formats
from tests.formats.helpers import TEXT

ANN = """T1\tDOCTIME 0 10\t2024-03-22
T2\tPREPOSTEXP 11 17\tPostop
T3\tEvent 22 27\tfever
T4\tEVENT 29 33;38 43\tPain worse
T5\tEVENT 50 57\tsurgery
A1\tNegated T3
A2\tDocTimeRel T4 BEFORE/OVERLAP
A3\tExperiencer T5 Patient
R1\tCONTAINS Arg1:T2 Arg2:T3
R2\tBEGINS-ON Arg1:T4 Arg2:T5
"""


@pytest.fixture
def note(tmp_path):
    (tmp_path / "note.txt").write_bytes(TEXT.replace("\n", "\r\n").encode())
    (tmp_path / "note.ann").write_text(ANN)
    return formats.read_brat(tmp_path / "note.ann")
