"""The factories. Every `Language()` imports this module, so each imports its component late."""

from collections.abc import Callable
from functools import partial

from spacy.language import Language


@Language.factory(
    "discourse_sections",
    assigns=["doc._.sections", "doc._.dct", "token.is_sent_start"],
    default_config={"day_first": None},
)
def make_sections(nlp: Language, name: str, day_first: bool | None) -> Callable:
    """Finds messages, datelines, dated headings and stamped lines. It runs before the parser.

    Args:
        nlp: The pipeline.
        name: The component's name.
        day_first: Whether the stamp 03/04/2024 is in April, where no other date of the text shows
            the order. With None, it is if the normalizer says so, or if the text suggests it.
    """
    from .component import SectionFinder

    return SectionFinder(name, day_first=day_first, others_day_first=partial(_day_first, nlp))


def _day_first(nlp: Language) -> bool:
    return any(getattr(pipe, "day_first", None) for _, pipe in nlp.components)


@Language.factory("discourse_section_events", requires=["doc._.sections"], assigns=["doc.spans"])
def make_section_events(nlp: Language, name: str) -> Callable:
    """Adds the events and times that the layout shows. It runs after the event tagger.

    Args:
        nlp: The pipeline.
        name: The component's name.
    """
    from .events import SectionEvents

    return SectionEvents(name, tagger=partial(_tagger, nlp))


def _tagger(nlp: Language) -> Callable | None:
    return next((pipe for _, pipe in nlp.pipeline if hasattr(pipe, "keep_spans")), None)
