"""Miwa and Bansal's (2016) relation model, as Galván Sosa (2021) applies it to temporal links.

An LSTM reads each sentence, and a tree LSTM runs up and down the dependency path of each pair.
Their model stays within a sentence; here, all the sentences hang from one root.
"""

from functools import partial

import numpy
import torch
from spacy.tokens import Doc
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

from ...models.head import Arrays, Features, Head, Tensors, Tok2Vec, hash_features, make_head

_MAX_PATH = 12
_MAX_SENTENCE = 200
_PADDING = -1

_State = tuple[Tensor, Tensor]


class _Cell(nn.Module):
    """A child-sum tree LSTM cell. With one child it is a plain LSTM's."""

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.read = nn.Linear(input_width, 4 * width)
        self.gates = nn.Linear(width, 3 * width, bias=False)
        self.forget = nn.Linear(width, width, bias=False)

    def forward(self, read: Tensor, children: list[_State]) -> _State:
        """`read` is `self.read` of each node's input, which many paths share."""
        *own, forget = read.chunk(4, dim=-1)
        summed = self.gates(torch.stack([hidden for hidden, _ in children]).sum(dim=0))
        enter, leave, new = (a + b for a, b in zip(own, summed.chunk(3, dim=-1), strict=True))
        cell = enter.sigmoid() * new.tanh()
        for hidden, child in children:
            cell = cell + (forget + self.forget(hidden)).sigmoid() * child
        return leave.sigmoid() * cell.tanh(), cell

    def along(self, read: Tensor, chains: Tensor) -> _State:
        """The state at the end of each row of `chains`, (chains, steps), which indexes `read`."""
        hidden = cell = read.new_zeros(len(chains), self.forget.in_features)
        for step in chains.T:
            is_node = (step != _PADDING)[:, None]
            new_hidden, new_cell = self(read[step], [(hidden, cell)])
            hidden, cell = new_hidden.where(is_node, hidden), new_cell.where(is_node, cell)
        return hidden, cell


class TreeLSTMLinkerV1(nn.Module):
    def __init__(self, *, input_width: int, graph_width: int, labels: int, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout()
        self.tags, self.dependencies = Features(25), Features(25)
        self.sequence = nn.LSTM(input_width + 25, width, bidirectional=True)
        # The root above all sentences, and the time of writing.
        self.beyond = nn.Parameter(0.1 * torch.randn(2, 2 * width + 25))
        self.up, self.down = _Cell(2 * width + 25, width), _Cell(2 * width + 25, width)
        self.entities, self.placing = Features(25), Features(width)
        self.hidden = nn.Linear(width + 2 * (3 * width + 25 + graph_width), width)
        self.output = nn.Linear(width, labels + 1)

    def forward(
        self,
        vectors: Tensor,
        *,
        tokens: Tensor,
        graph: Tensor,
        features: Tensor,
        pairs: Tensor,
        pair_features: Tensor,
        words: Tensor,
        sentences: Tensor,
        chains: Tensor,
        tops: Tensor,
        paths: Tensor,
    ) -> Tensors:
        """As TemporalLinkerV1. `add_paths` says what the last five arguments hold."""
        embedded = self.dropout(torch.cat([vectors, self.tags(words[:, :1])], dim=-1))
        packed = pack_sequence(list(embedded.split(sentences.tolist())), enforce_sorted=False)
        states = torch.cat(unpack_sequence(self.sequence(packed)[0]))
        nodes = torch.cat([torch.cat([states, self.dependencies(words[:, 1:])], -1), self.beyond])
        read = self.up.read(nodes)
        hidden, cell = self.up.along(read, chains)
        top, _ = self.up(read[tops[paths[:, 0]]], [(hidden[x], cell[x]) for x in paths.T])
        down, _ = self.down.along(
            self.down.read(nodes), torch.cat([tops[:, None], chains.flip(1)], 1)
        )
        own = torch.cat([states[tokens].mean(dim=1), self.entities(features), graph], dim=-1)
        own = torch.cat([own, own.new_zeros(1, own.shape[1])])
        ends = torch.cat([down[torch.cat([paths, paths.flip(1)])], own[pairs]], dim=-1)
        joined = self.dropout(torch.cat([top.repeat(2, 1), ends.flatten(1)], dim=-1))
        # A tree does not say which of two sentences comes first.
        mixed = self.hidden(joined) + self.placing(pair_features[:, :1])
        logits = self.output(self.dropout(mixed.tanh()))
        return {"labels": logits[:, :-1], "vague": logits[:, -1]}


def add_paths(doc: Doc, inputs: Arrays) -> Arrays:
    """Adds each token's tag and label (`words`), the `sentences`' lengths, and the paths.

    A row of `chains` climbs from a node to just below the same row of `tops`, where it meets
    another. `paths` holds the two rows of each pair, but not of its reverse.
    """
    root, writing = len(doc), len(doc) + 1
    climbs = [
        [head, *(token.i for token in doc[head].ancestors), root]
        for head in inputs["tokens"][:, 1].tolist()
    ]
    climbs.append([writing, root])
    rows: dict[tuple[int, ...], int] = {}
    paths = []
    for pair in inputs["pairs"][: len(inputs["pairs"]) // 2].tolist():
        a, b = (climbs[node] for node in pair)
        top = next(token for token in a if token in b)
        halves = [(*climb[: climb.index(top)][:_MAX_PATH], top) for climb in (a, b)]
        paths.append([rows.setdefault(half, len(rows)) for half in halves])
    chains = numpy.full((len(rows), max(map(len, rows))), _PADDING)
    for row, (*chain, _) in zip(chains, rows, strict=True):
        row[: len(chain)] = chain
    lengths = [
        min(_MAX_SENTENCE, len(sentence) - start)
        for sentence in doc.sents
        for start in range(0, len(sentence), _MAX_SENTENCE)
    ]
    return inputs | {
        "words": hash_features([(f"tag={x.tag_}", f"dep={x.dep_}") for x in doc]),
        "sentences": numpy.array(lengths),
        "chains": chains,
        "tops": numpy.array([half[-1] for half in rows]),
        "paths": numpy.array(paths),
    }


def build_tree_lstm_linker_v1(tok2vec: Tok2Vec, width: int = 100) -> Head:
    """An LSTM over the sentence, under a tree LSTM over each pair's dependency path.

    Args:
        tok2vec: Gives (tokens, width) for each Doc.
        width: The size of the LSTMs' states.

    Returns:
        A model for the temporal linker, which gives logits of shape (pairs, labels).
    """
    module = partial(TreeLSTMLinkerV1, width=width)
    return make_head("temporal_linker", tok2vec, module, add_paths)
