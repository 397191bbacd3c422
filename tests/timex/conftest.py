import pytest
import spacy


@pytest.fixture(scope="session")
def rules():
    """The pipeline for those who want only dates."""
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_timex_finder")
    nlp.add_pipe("discourse_timex_normalizer")
    return nlp
