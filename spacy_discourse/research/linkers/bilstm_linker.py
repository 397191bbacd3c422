"""A BiLSTM over each sentence's token vectors and tags (Pandit 2021, section 6.5)."""

from functools import partial
from typing import Any

import numpy
import torch
from spacy.attrs import POS
from spacy.parts_of_speech import NAMES  # type: ignore[attr-defined]
from spacy.tokens import Doc
from torch import Tensor, nn
from torch.nn import functional

from ...models.head import GRAPH_SCALE, Arrays, Head, Tensors, Tok2Vec, make_head
from .interactions import Arithmetic, PairScorer
from .pair_knowledge import KnowledgeShim, Sources
from .sentences import sentence_words

_TAGS = (
    *("", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
    *("PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
_TAG_ROWS = {key: _TAGS.index(name) if name in _TAGS else 0 for key, name in NAMES.items()}
# A longer sentence is cut, or unpunctuated text would make every row that long.
_MAX_WORDS = 100
_SENTENCES_AT_ONCE = 256


class BiLSTMLinkerV1(nn.Module):
    def __init__(
        self,
        *,
        input_width: int,
        graph_width: int,
        knowledge_width: int,
        labels: int,
        width: int,
        hidden_width: int,
        graph_interacts: bool,
    ) -> None:
        super().__init__()
        self.project = nn.Linear(input_width, 2 * width)
        self.dropout = nn.Dropout()
        # Two LSTMs over rows padded at the end: twice as fast on a CPU as a packed sequence.
        self.lstms = nn.ModuleList(nn.LSTM(2 * width + len(_TAGS), width) for _ in range(2))
        node_width = 2 * width + graph_width
        interacting = node_width if graph_interacts else 2 * width
        interaction = Arithmetic(node_width, interacting, knowledge_width, hidden_width)
        self.scorer = PairScorer(node_width, interaction, hidden_width, labels)

    def forward(
        self,
        vectors: Tensor,
        *,
        words: Tensor,
        tags: Tensor,
        readings: Tensor,
        places: Tensor,
        graph: Tensor,
        pairs: Tensor,
        knowledge: Tensor,
        **unused: Tensor,
    ) -> Tensors:
        """`readings` holds positions in `words` for each direction, (2, steps, sentences), and
        `places` the step and the sentence at which each reaches each node, (2, 2, nodes).
        """
        one_hot = functional.one_hot(tags, len(_TAGS))
        inputs = torch.cat([self.dropout(self.project(vectors[words])), one_hot], dim=-1)
        parts = []
        for lstm, reading, (steps, sentences) in zip(self.lstms, readings, places, strict=True):
            chunks = reading[: int(steps.max()) + 1].split(_SENTENCES_AT_ONCE, dim=1)
            states = torch.cat([lstm(functional.embedding(x, inputs))[0] for x in chunks], dim=1)
            parts.append(states[steps, sentences])
        return self.scorer(torch.cat([*parts, GRAPH_SCALE * graph], dim=-1), pairs, knowledge)


def _add_sentences(doc: Doc, inputs: Arrays) -> Arrays:
    heads = inputs["tokens"][:, 1]
    words, numbers = sentence_words(doc, heads)
    position = numpy.arange(len(words)) - numpy.searchsorted(numbers, numbers)
    runs = numpy.cumsum(position % _MAX_WORDS == 0)
    is_read = numpy.isin(runs, runs[numpy.searchsorted(words, heads)])
    words = words[is_read]
    _, starts, runs, lengths = numpy.unique(
        runs[is_read], return_index=True, return_inverse=True, return_counts=True
    )
    ends = starts + lengths - 1
    steps = numpy.minimum(numpy.arange(lengths.max())[:, None], lengths - 1)
    at = numpy.searchsorted(words, heads)
    own = runs[at]
    return inputs | {
        "words": words,
        "tags": numpy.array([_TAG_ROWS[key] for key in doc.to_array(POS)[words].tolist()]),
        "readings": numpy.array([starts + steps, ends - steps]),
        "places": numpy.array([(at - starts[own], own), (ends[own] - at, own)]),
    }


def _build(name: str, tok2vec: Tok2Vec, sources: Sources, **settings: Any) -> Head:
    module = partial(BiLSTMLinkerV1, **settings)
    model = make_head(name, tok2vec, module)
    model.shims[0] = KnowledgeShim(module, _add_sentences, sources)
    return model


def build_bilstm_linker_v1(
    tok2vec: Tok2Vec,
    width: int = 48,
    hidden_width: int = 128,
    graph_interacts: bool = True,
    priors: str | None = None,
) -> Head:
    """A BiLSTM over each sentence's vectors and parts of speech (Pandit 2021, section 6.5).

    Args:
        tok2vec: Gives (tokens, width) for each Doc.
        width: The size of the LSTM's state, in each direction.
        hidden_width: The size of the hidden layer over a pair.
        graph_interacts: Whether graph vectors enter the pair's product and difference, or are only
            concatenated.
        priors: A file of event-order counts, in TemProb's format. It is read once, and saved with
            the weights.

    Returns:
        A model for the temporal linker, which gives logits of shape (pairs, labels).
    """
    return _build(
        "bilstm_linker",
        tok2vec,
        Sources(priors=priors),
        width=width,
        hidden_width=hidden_width,
        graph_interacts=graph_interacts,
    )


def build_frozen_knowledge_linker_v1(
    tok2vec: Tok2Vec, conceptnet: str, event_order: str, width: int = 48, hidden_width: int = 128
) -> Head:
    """The BiLSTM linker, with two MLPs that read the pair's lemmas.

    Initializing it trains an MLP on each graph. Both stay frozen, and are saved with it.

    Args:
        tok2vec: Gives (tokens, width) for each Doc.
        conceptnet: A file of ConceptNet's triples.
        event_order: A file of event-order counts, in TemProb's format.
        width: The size of the LSTM's state, in each direction.
        hidden_width: The size of the hidden layer over a pair.

    Returns:
        A model for the temporal linker, which gives logits of shape (pairs, labels).
    """
    return _build(
        "frozen_knowledge_linker",
        tok2vec,
        Sources(conceptnet=conceptnet, event_order=event_order),
        width=width,
        hidden_width=hidden_width,
        graph_interacts=True,
    )
