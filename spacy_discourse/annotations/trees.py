"""A record's `tokens` layer as examples for spaCy's tagger, lemmatizer and parser."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from .record import Record, TokenRecord


def syntax_examples(
    nlp: Language, records: Iterable[Record], sentences: int = 8
) -> Iterator[Example]:
    """Runs of `sentences` sentences, so that the parser learns where they end."""
    for doc in (_to_doc(nlp, record) for record in records if record.tokens):
        for run in minibatch(doc.sents, sentences):
            reference = doc[run[0].start : run[-1].end].as_doc()
            yield Example(nlp.make_doc(reference.text), reference)


def _to_doc(nlp: Language, record: Record) -> Doc:
    labelled = record.tokens or []
    tokens: list[TokenRecord] = []
    positions = []
    for i, token in enumerate(labelled):
        positions.append(len(tokens))
        tokens.append(token)
        end = labelled[i + 1].start if i + 1 < len(labelled) else token.end
        start = token.end + record.text.startswith(" ", token.end)
        if start < end:  # spaCy makes a token of any other whitespace.
            gap = record.text[start:end]
            tokens.append(
                TokenRecord(
                    start=start, end=end, lemma=gap, pos="SPACE", tag="_SP", head=i, dep="dep"
                )
            )
    return Doc(
        nlp.vocab,
        words=[record.text[token.start : token.end] for token in tokens],
        spaces=[record.text.startswith(" ", token.end) for token in tokens],
        lemmas=[token.lemma for token in tokens],
        pos=[token.pos for token in tokens],
        tags=[token.tag for token in tokens],
        morphs=[token.morph for token in tokens],
        heads=[positions[token.head] for token in tokens],
        deps=[token.dep for token in tokens],
    )
