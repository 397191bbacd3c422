"""Readers of the corpora that say when events happened."""

from pathlib import Path

from spacy.util import registry

from ...annotations.record import Record
from ...formats.newsreader import read_timelines
from ...formats.qa_tempeval import read_qa_tempeval
from ...formats.storyline import read_storyline
from ...formats.tdg import read_tdg
from ...formats.timeml import read_timeml
from ...formats.timeset import read_timeset
from ..declarations import Reader


@registry.misc("spacy-discourse.TDGReader.v1")
def build_tdg_reader_v1() -> Reader:
    """Read a file of temporal dependency graphs."""
    return read_tdg


@registry.misc("spacy-discourse.StoryLineReader.v1")
def build_storyline_reader_v1() -> Reader:
    """Read a document of the Event StoryLine corpus."""
    return lambda path: [read_storyline(path)]


@registry.misc("spacy-discourse.TimeLineReader.v1")
def build_timeline_reader_v1() -> Reader:
    """Read a folder that holds SemEval-2015 TimeLine's `texts` and `timelines`."""
    return lambda path: read_timelines(path / "texts", path / "timelines")


@registry.misc("spacy-discourse.TimeSETReader.v1")
def build_timeset_reader_v1() -> Reader:
    """Read an `.ann` file of TimeSET."""
    return lambda path: [read_timeset(path)]


@registry.misc("spacy-discourse.QATempEvalReader.v1")
def build_qa_tempeval_reader_v1() -> Reader:
    """Read a file of QA-TempEval's questions, and the folder `question-events` beside it."""
    return lambda path: read_qa_tempeval(path, path.with_name("question-events"))


@registry.misc("spacy-discourse.TimexReader.v1")
def build_timex_reader_v1() -> Reader:
    """Read a TimeML file in which only the time expressions are labelled."""

    def read(path: Path) -> list[Record]:
        return [read_timeml(path).model_copy(update={"events": None, "tlinks": None})]

    return read
