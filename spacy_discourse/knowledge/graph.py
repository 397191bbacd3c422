"""Graphs: concepts, the words that name them, and the edges between them."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import FormatError
from .lines import content_lines, entry_key
from .priors import OrderPriors, is_count_line
from .triples import (
    Triple,
    is_conceptnet_line,
    is_verbocean_line,
    read_conceptnet,
    read_triples,
    read_verbocean,
)
from .wordnet import open_wordnet

_SYNSET_RELATIONS = (
    "hypernyms",
    "instance_hypernyms",
    "member_holonyms",
    "substance_holonyms",
    "part_holonyms",
    "attributes",
    "entailments",
    "causes",
    "also_sees",
    "verb_groups",
    "similar_tos",
    "topic_domains",
)
_TRIPLE_READERS = {
    "triples": read_triples,
    "conceptnet": read_conceptnet,
    "verbocean": read_verbocean,
}
_CAMEL_CASE = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z])(?=\d+[A-Z])")
_NAMESPACE = re.compile(r"^<?(?:https?://\S+[/#]|[A-Za-z]\w*:)(?=[A-Za-z]\S*$)")


@dataclass
class Graph:
    # For each concept, its words and how often each is used in that sense.
    words: dict[str, dict[str, int]]
    edges: set[tuple[str, str]]
    # The confidence, from 0 to 1, of each head, relation and tail.
    facts: dict[tuple[str, str, str], float] = field(default_factory=dict)
    # Whether `facts` says of each pair which relations do not hold, by a confidence of 0.
    has_false_facts: bool = False
    # The rest is known for lexicons alone. A part of speech is "n", "v", "a" or "r".
    parts_of_speech: dict[str, str] = field(default_factory=dict)
    definitions: dict[str, str] = field(default_factory=dict)
    # Concepts by offset and part of speech, as in WordNet's files of information content.
    by_offset: dict[str, str] = field(default_factory=dict)

    def link(self, head: str, relation: str, tail: str, confidence: float = 1.0) -> None:
        fact = head, relation, tail
        self.facts[fact] = max(confidence, self.facts.get(fact, 0))
        if confidence:
            self.edges.add((head, tail))


def read_graph(path: Path, kind: str | None = None) -> Graph:
    """`kind` is wordnet, lmf, conceptnet, verbocean, temprob or triples; by default, a guess."""
    if not path.exists():
        raise FormatError(path, None, "no such file or folder")
    kind = kind or _kind_of(path)
    if kind == "temprob":
        return order_graph(OrderPriors.from_file(path))
    if kind in _TRIPLE_READERS:
        graph = _triple_graph(_TRIPLE_READERS[kind](path))  # type: ignore[operator]
        if not graph.edges:
            raise FormatError(path, None, "the file holds no triples")
        return graph
    return {"wordnet": _read_wordnet, "lmf": _read_lmf}[kind](path)


def _kind_of(path: Path) -> str:
    if path.is_dir():
        return "wordnet"
    if path.suffix.lower() == ".xml":
        return "lmf"
    number, line = next(content_lines(path), (None, ""))
    if line.startswith(("<?xml", "<!DOCTYPE", "<LexicalResource")):
        return "lmf"
    if is_verbocean_line(line):
        return "verbocean"
    if is_count_line(line):
        return "temprob"
    if "\t" in line:
        return "conceptnet" if is_conceptnet_line(line) else "triples"
    found = (
        f"line {number} has no tab; save a spreadsheet as Unicode Text" if line else "it is empty"
    )
    raise FormatError(path, None, f"not a WN-LMF lexicon, nor tab-separated triples: {found}")


def order_graph(priors: OrderPriors) -> Graph:
    """Each relation's confidence is its share of the pair's count, read in both directions."""
    graph = Graph({}, set(), has_false_facts=True)
    for pair in priors.pairs():
        for head, tail in (pair, pair[::-1]):
            graph.words.setdefault(head, {head: 0})
            for relation, share in priors.probabilities(head, tail).items():
                # These two are "before" and "includes" from the other end.
                if relation not in ("after", "included"):
                    graph.link(head, relation, tail, share)
    return graph


def _triple_graph(triples: Iterable[Triple]) -> Graph:
    """Each end is a concept that its own text names. Weights over 1 are put on a log scale."""
    rows = list(triples)
    largest = max((row.weight for row in rows), default=1)
    graph = Graph({}, set())
    for row in rows:
        head, tail = entry_key(row.head), entry_key(row.tail)
        for concept, text in ((head, row.head), (tail, row.tail)):
            # An ontology's "ex:HeartValve" is "heart valve" in a text.
            local = _NAMESPACE.sub("", text).removesuffix(">")
            names = concept, entry_key(local), entry_key(_CAMEL_CASE.sub(" ", local))
            graph.words.setdefault(concept, {}).update(dict.fromkeys(names, 0))
        confidence = row.weight if largest <= 1 else math.log1p(row.weight) / math.log1p(largest)
        graph.link(head, entry_key(row.relation), tail, confidence)
    return graph


def _read_wordnet(folder: Path) -> Graph:
    try:
        synsets = list(open_wordnet(folder).all_synsets())
    except OSError as error:
        raise FormatError(folder, None, f"not a WordNet database: {error}") from None
    graph = Graph({}, set())
    for synset in synsets:
        name, lemmas = synset.name(), synset.lemmas()
        graph.words[name] = {entry_key(lemma.name()): lemma.count() for lemma in lemmas}
        graph.parts_of_speech[name] = _part_of_speech(synset.pos())
        graph.definitions[name] = " ".join([synset.definition(), *synset.examples()])
        graph.by_offset[f"{synset.offset()}{synset.pos()}"] = name
        for relation in _SYNSET_RELATIONS:
            for other in getattr(synset, relation)():
                graph.link(name, relation.removesuffix("s"), other.name())
        for lemma in lemmas:
            for form in lemma.derivationally_related_forms() + lemma.pertainyms():
                graph.link(name, "derivation", form.synset().name())
    return graph


def _read_lmf(path: Path) -> Graph:
    import wn
    from wn import lmf

    try:
        lexicons: list = lmf.load(path, progress_handler=None)["lexicons"]
    except wn.Error as error:
        raise FormatError(path, None, f"not a WN-LMF lexicon: {error}") from None
    graph = Graph({}, set())
    for entry in (entry for lexicon in lexicons for entry in lexicon.get("entries", ())):
        for sense in entry.get("senses", ()):
            uses = sum(count["value"] for count in sense.get("counts", ()))
            words = graph.words.setdefault(sense["synset"], {})
            words[entry_key(entry["lemma"]["writtenForm"])] = uses
            graph.parts_of_speech[sense["synset"]] = _part_of_speech(entry["lemma"]["partOfSpeech"])
    for synset in (synset for lexicon in lexicons for synset in lexicon.get("synsets", ())):
        texts = [*synset.get("definitions", ()), *synset.get("examples", ())]
        graph.definitions[synset["id"]] = " ".join(text["text"] for text in texts)
        for relation in synset.get("relations", ()):
            if synset["id"] in graph.words and relation["target"] in graph.words:
                graph.link(synset["id"], relation["relType"], relation["target"])
    if not graph.words:
        raise FormatError(path, None, "the lexicon has no entries")
    return graph


def _part_of_speech(letter: str) -> str:
    # A satellite is an adjective.
    return "a" if letter == "s" else letter
