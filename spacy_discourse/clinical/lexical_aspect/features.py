"""What the aspect model is told about a verb. Trained weights depend on the exact values."""

from spacy.tokens import Doc, Token

from ...knowledge.event_words import EventWords
from ...lang.dependencies import UD_AUXILIARIES
from ...pipeline.syntax import connective, is_negated


def is_verb(token: Token) -> bool:
    return token.tag_.startswith("VB") or token.tag_ == "MD"


def main_verb(doc: Doc) -> Token:
    """The first verb that heads a sentence, or else the first verb, or else the first word."""
    verbs = [token for token in doc if is_verb(token)]
    heads = [x for x in verbs if (x.head if x.dep_ == "cop" else x).dep_ == "ROOT"]
    return (heads or verbs or [doc[0]])[0]


def verb_cues(verb: Token, words: EventWords) -> list[str]:
    lemma = verb.lemma_.lower()
    # A copula's subject and modifiers hang from its predicate.
    clause = verb.head if verb.dep_ in UD_AUXILIARIES else verb
    children = [child for child in clause.children if child != verb and not child.is_space]
    auxiliaries = "+".join(x.lemma_.lower() for x in children if x.dep_ in UD_AUXILIARIES)
    cues = _word_cues(lemma, words) + [
        f"tag={verb.tag_}",
        f"lemma,tag={lemma},{verb.tag_}",
        f"auxiliaries,tag={auxiliaries},{verb.tag_}",
        f"role={verb.dep_}",
        f"connective={connective(clause)}",
        f"negated={is_negated(clause)}",
    ]
    if verb.dep_ != "ROOT":
        cues.append(f"governor={verb.head.lemma_.lower() if clause == verb else clause.tag_}")
    for child in children:
        cues += _dependent_cues(lemma, child)
    return list(dict.fromkeys(cues))


def noun_cues(verb: str, words: EventWords) -> list[str]:
    """A noun's verb, which has no tense, auxiliary or object."""
    return [*_word_cues(verb, words), "alone"]


def _word_cues(lemma: str, words: EventWords) -> list[str]:
    return [f"lemma={lemma}", *(f"class={name}" for name in words.verb_classes(lemma))]


def _dependent_cues(lemma: str, child: Token) -> list[str]:
    role = child.dep_
    if role == "punct" or role in UD_AUXILIARIES:
        return []
    cues = [f"has={role}", f"lemma,has={lemma},{role}"]
    if role in ("compound:prt", "advmod"):
        cues += [f"{role}={child.lower_}", f"lemma,{role}={lemma},{child.lower_}"]
    elif role in ("obj", "nsubj", "nsubj:pass"):
        marks = [x.lower_ if x.dep_ == "det" else x.dep_ for x in child.lefts if _bounds(x)]
        cues += [f"{role}={child.lemma_.lower()}", f"{role},shape={marks[:1]},{child.tag_}"]
    elif preposition := connective(child):
        cues += [f"with={preposition}", f"lemma,with={lemma},{preposition}"]
    return cues


def _bounds(modifier: Token) -> bool:
    """Eating an apple, or two apples, has an end that eating apples lacks."""
    return modifier.dep_ in ("det", "nummod", "nmod:poss")
