"""Examples for the lexical aspect component, and its accuracy on them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ...annotations import store
from ...errors import DiscourseError, MissingComponentError
from ...formats.aspect import AspectLabel, read_aspect
from .component import FEATURES, GOLD_GROUP, LexicalAspect


def aspect_examples(nlp: Language, folder: Path | str | None, split: str) -> Iterator[Example]:
    """One Example a sentence, with every label that the files give it."""
    if folder is None:
        raise DiscourseError("The aspect corpus has no path. Set paths.aspect to its folder.")
    sentences: dict[str, list[AspectLabel]] = defaultdict(list)
    for label in read_aspect(folder, split):
        sentences[label.text].append(label)
    for text, labels in sentences.items():
        predicted, reference = nlp.make_doc(text), nlp.make_doc(text)
        predicted.spans[store.EVENTS] = []
        spans = [
            reference.char_span(x.start, x.end, x.label, alignment_mode="expand") for x in labels
        ]
        reference.spans[GOLD_GROUP] = [span for span in spans if span]
        yield Example(predicted, reference)


def build_aspect_corpus_v1(
    path: Path | None, split: str
) -> Callable[[Language], Iterator[Example]]:
    """A reader of sentences whose verbs are labelled for lexical aspect.

    Args:
        path: The folder of the duration, telicity and caption files.
        split: "train", "val" or "test".
    """
    return lambda nlp: aspect_examples(nlp, path, split)


def aspect_table(nlp: Language, folder: Path | str, split: str = "test") -> str:
    """Score a pipeline's lexical aspect component.

    Args:
        nlp: A pipeline that has the component.
        folder: The folder of the duration, telicity and caption files.
        split: "train", "val" or "test".

    Returns:
        A Markdown table of each feature's accuracy, beside that of always giving its commonest
        label in training.

    Raises:
        MissingComponentError: The pipeline lacks the component.
    """
    component = next((x for _, x in nlp.components if isinstance(x, LexicalAspect)), None)
    if component is None:
        raise MissingComponentError("This pipeline has no lexical_aspect component to score.")
    examples = list(aspect_examples(nlp, folder, split))
    others = [name for name in nlp.pipe_names if not _is_syntax(nlp, name)]
    parsed = nlp.pipe((example.predicted for example in examples), disable=others, batch_size=256)
    scores = component.score(
        [Example(doc, example.reference) for doc, example in zip(parsed, examples, strict=True)]
    )
    seen = Counter(label.label for label in read_aspect(folder, "train"))
    gold = Counter(span.label_ for eg in examples for span in eg.reference.spans[GOLD_GROUP])
    rows = ["| Feature | Labels | Accuracy | Majority baseline |", "| --- | --: | --: | --: |"]
    for yes, no in FEATURES:
        if total := gold[yes] + gold[no]:
            majority = gold[max(yes, no, key=seen.__getitem__)] / total
            accuracy = scores[f"{yes}_acc"]
            name = f"{yes.capitalize()} or {no}"
            rows.append(f"| {name} | {total} | {100 * accuracy:.1f} | {100 * majority:.1f} |")
    return "\n".join(rows)


def _is_syntax(nlp: Language, name: str) -> bool:
    meta = nlp.get_pipe_meta(name)
    is_encoder = meta.factory == "discourse_syntax" or "doc.tensor" in meta.assigns
    return is_encoder or any(x.startswith("token.") and "._." not in x for x in meta.assigns)
