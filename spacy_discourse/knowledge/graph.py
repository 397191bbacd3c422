"""Lexical graphs: concepts, the words that name them, and the edges between them."""

import warnings
from dataclasses import dataclass
from pathlib import Path

from ..errors import FormatError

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


@dataclass
class Graph:
    # For each concept, its words and how often each is used in that sense.
    words: dict[str, dict[str, int]]
    edges: set[tuple[str, str]]


def entry_key(text: str) -> str:
    return "_".join(text.lower().split())


def read_graph(path: Path) -> Graph:
    """A folder of WordNet's database files, or a lexicon in WN-LMF."""
    if not path.exists():
        raise FormatError(path, None, "no such file or folder")
    return _read_wordnet(path) if path.is_dir() else _read_lmf(path)


def _read_wordnet(folder: Path) -> Graph:
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """NLTK would look for an installed WordNet here, to map other languages to."""

    # NLTK reads only from the folders on its path.
    nltk.data.path.append(str(folder.resolve()))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        try:
            synsets = list(Reader(str(folder.resolve()), None).all_synsets())
        except OSError as error:
            raise FormatError(folder, None, f"not a WordNet database: {error}") from None
    graph = Graph({}, set())
    for synset in synsets:
        lemmas = synset.lemmas()
        graph.words[synset.name()] = {entry_key(lemma.name()): lemma.count() for lemma in lemmas}
        related = [other for name in _SYNSET_RELATIONS for other in getattr(synset, name)()]
        for lemma in lemmas:
            forms = lemma.derivationally_related_forms() + lemma.pertainyms()
            related += [form.synset() for form in forms]
        graph.edges.update((synset.name(), other.name()) for other in related)
    return graph


def _read_lmf(path: Path) -> Graph:
    import wn
    from wn import lmf

    try:
        lexicons: list = lmf.load(path, progress_handler=None)["lexicons"]
    except wn.Error as error:
        raise FormatError(path, None, f"not a WN-LMF lexicon: {error}") from None
    graph = Graph({}, set())
    for lexicon in lexicons:
        for entry in lexicon.get("entries", ()):
            for sense in entry.get("senses", ()):
                uses = sum(count["value"] for count in sense.get("counts", ()))
                words = graph.words.setdefault(sense["synset"], {})
                words[entry_key(entry["lemma"]["writtenForm"])] = uses
        for synset in lexicon.get("synsets", ()):
            graph.edges.update((synset["id"], r["target"]) for r in synset.get("relations", ()))
    graph.edges = {edge for edge in graph.edges if all(end in graph.words for end in edge)}
    if not graph.words:
        raise FormatError(path, None, "the lexicon has no entries")
    return graph
