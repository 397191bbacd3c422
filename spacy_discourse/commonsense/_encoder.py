"""The fine-tuned encoder of Galván Sosa (2021, section 4.3.3), which scores each choice alone.

The thesis encodes the passage again for every choice. Here the choices attend to the passage and
it does not attend to them, so one pass over it serves them all.
"""

import json
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from spacy.util import minibatch
from torch import Tensor, nn
from torch.nn import functional

from ..errors import BackboneError, FormatError
from ..files import read_bytes
from ..models.encoder.backbone import BERT_LAYERS, Backbone, fingerprint, load_pretrained
from ..models.encoder.hub import lasting_name
from ._folders import read_settings, replacing
from ._scoring import Asked, pieces_of

FORMAT_VERSION = 1
SETTINGS, _WEIGHTS = FILES = ("reader.json", "weights.safetensors")
_CHOICES_AT_ONCE = 64


class EncoderScorer(nn.Module):
    def __init__(self, backbone: str | Path, *, frozen_layers: int, rank: int) -> None:
        super().__init__()
        self.tokenizer, encoder = load_pretrained(backbone, "give that as `backbone`")
        if encoder.config.model_type not in BERT_LAYERS:
            raise BackboneError(f"'{backbone}' is not laid out like BERT or RoBERTa.")
        self.settings = {
            "version": FORMAT_VERSION,
            "backbone": lasting_name(backbone),
            "fingerprint": fingerprint(encoder),
            "frozen_layers": frozen_layers,
            "rank": rank,
        }
        self.backbone = Backbone(encoder, frozen_layers, rank)
        self.head = nn.Linear(2 * self.backbone.width, 1, bias=False)
        nn.init.zeros_(self.head.weight)
        # RoBERTa's positions start after that of its padding, and BERT's at zero.
        self._first_position = getattr(encoder.embeddings, "padding_idx", -1) + 1

    @classmethod
    def load(cls, folder: Path, backbone: str | Path | None = None) -> "EncoderScorer":
        kinds = {"backbone": str, "fingerprint": str, "frozen_layers": int, "rank": int}
        saved = read_settings(folder / SETTINGS, FORMAT_VERSION, **kinds)
        source = backbone or saved["backbone"]
        scorer = cls(source, frozen_layers=saved["frozen_layers"], rank=saved["rank"])
        if scorer.settings["fingerprint"] != saved["fingerprint"]:
            raise BackboneError(
                f"'{source}' is not the backbone that this reader was trained on: its weights "
                f"differ. Give a copy of {saved['backbone']} as `backbone`."
            )
        try:
            found = safetensors.torch.load(read_bytes(folder / _WEIGHTS))
        except SafetensorError:
            raise FormatError(folder / _WEIGHTS, None, "the file is damaged") from None
        if _shapes(found) != _shapes(scorer.trained()):
            raise FormatError(folder / _WEIGHTS, None, f"the weights do not fit {SETTINGS}")
        scorer.load_state_dict(found, strict=False)
        return scorer

    def save(self, path: Path) -> None:
        tensors = {name: tensor.detach().half().cpu() for name, tensor in self.trained().items()}
        with replacing(path, FILES) as folder:
            (folder / _WEIGHTS).write_bytes(safetensors.torch.save(tensors))
            (folder / SETTINGS).write_text(json.dumps(self.settings, indent=2) + "\n", "utf-8")

    def trained(self) -> dict[str, Tensor]:
        return {name: x for name, x in self.named_parameters() if x.requires_grad}

    def room(self, asked: Asked) -> int:
        positions = self.backbone.encoder.config.max_position_embeddings - self._first_position
        return positions - 2 - max(len(pieces) for pieces, _ in self._choices(asked))

    def logits(self, passage: str, questions: Sequence[Asked]) -> list[Tensor]:
        start, end = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        choices = [choice for asked in questions for choice in self._choices(asked)]
        read = [start, *pieces_of(self.tokenizer, passage), end]
        pooled = []
        for batch in minibatch(choices, _CHOICES_AT_ONCE):
            encoded = self._encode(read, [pieces for pieces, _ in batch])
            pooled += [
                torch.cat([rows[0], rows[-length:].mean(dim=0)])
                for rows, (_, length) in zip(encoded, batch, strict=True)
            ]
        logits = self.head(torch.stack(pooled))[:, 0]
        return list(logits.split([len(asked.choices) for asked in questions]))

    def _choices(self, asked: Asked) -> list[tuple[list[int], int]]:
        """Each choice's pieces, after its evidence and the question, and how many are its own."""
        start, end = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        question = pieces_of(self.tokenizer, asked.question)
        result = []
        for choice, lines in zip(asked.choices, asked.lines, strict=True):
            evidence = pieces_of(self.tokenizer, " ".join(lines))
            own = [*pieces_of(self.tokenizer, choice), end]
            result.append(([start, *evidence, end, *question, *own], len(own)))
        return result

    def _encode(self, passage: list[int], choices: list[list[int]]) -> tuple[Tensor, ...]:
        """Each choice is placed as in one sequence with the passage: its start marker, then it."""
        encoder = self.backbone.encoder
        positions = [*range(len(passage))]
        for pieces in choices:
            positions += [0, *range(len(passage), len(passage) + len(pieces) - 1)]
        second = int(encoder.config.type_vocab_size > 1)
        segments = [0] * len(passage) + [second] * sum(map(len, choices))
        ids, places, types = torch.tensor(
            [[*chain(passage, *choices)], positions, segments], device=self.head.weight.device
        )[:, None]
        hidden = encoder.embeddings(
            input_ids=ids, position_ids=places + self._first_position, token_type_ids=types
        )[0]
        lengths = [len(passage), *map(len, choices)]
        for layer in encoder.encoder.layer:
            is_last = layer is encoder.encoder.layer[-1]
            hidden = _apply_layer(layer, hidden, lengths, encoder.config, is_last=is_last)
        return hidden.split(lengths[1:])


def _apply_layer(
    layer: Any, hidden: Tensor, lengths: list[int], config: Any, *, is_last: bool
) -> Tensor:
    """`hidden` is (pieces, width), the passage first. Nothing reads the passage's last output."""

    def by_segment(role: nn.Module) -> tuple[Tensor, ...]:
        heads = role(hidden).unflatten(-1, (config.num_attention_heads, -1))
        return heads.transpose(0, 1)[None].split(lengths, dim=2)

    attention = layer.attention.self
    queries, keys, values = map(by_segment, (attention.query, attention.key, attention.value))
    mixed = []
    for i in range(is_last, len(lengths)):
        key, value = (torch.cat([x[0], x[i]], dim=2) if i else x[0] for x in (keys, values))
        mixed.append(functional.scaled_dot_product_attention(queries[i], key, value))
    context = torch.cat(mixed, dim=2)[0].transpose(0, 1).flatten(1)
    hidden = layer.attention.output(context, hidden[-len(context) :])
    return layer.output(layer.intermediate(hidden), hidden)


def _shapes(tensors: dict[str, Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items()}
