"""An instruction-tuned model such as Flan-T5, which scores a choice by its likelihood."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from ..errors import BackboneError
from ..models.encoder.hub import from_hub, load_tokenizer
from ._scoring import Asked, pieces_of

# T5 has no last position, but gets slow and less exact on long inputs.
_PASSAGE_PIECES = 512


class PromptedScorer:
    def __init__(self, source: str) -> None:
        self.source = source
        model, self.tokenizer = from_hub(source, "reader", "name that folder", self._load)
        if model is None:
            raise BackboneError(
                f"'{source}' is neither a trained reader nor a text-to-text model such as "
                "google/flan-t5-base. Fine-tune an encoder first, with `commonsense train`."
            )
        self._model = model.eval()

    def _load(self, offline: bool) -> tuple[Any, Any]:
        if not AutoConfig.from_pretrained(self.source, local_files_only=offline).is_encoder_decoder:
            return None, None
        model = AutoModelForSeq2SeqLM.from_pretrained(
            self.source, local_files_only=offline, use_safetensors=True, dtype=torch.float32
        )
        return model, load_tokenizer(self.source, offline)

    def room(self, asked: Asked) -> int:
        return _PASSAGE_PIECES

    def logits(self, passage: str, questions: Sequence[Asked]) -> list[Tensor]:
        return [self._likelihoods(passage, asked) for asked in questions]

    def _likelihoods(self, passage: str, asked: Asked) -> Tensor:
        # Sorted, since the model would otherwise favour a choice for its place.
        options = " - ".join(sorted(asked.choices))
        prompt = f"{passage} Question: {asked.question} OPTIONS: - {options} Answer:"

        @lru_cache(maxsize=1)
        def encoded(evidence: str) -> Any:
            return self._model.get_encoder()(input_ids=self._ids(f"{evidence} {prompt}"))

        totals = []
        for labels, lines in zip(map(self._ids, asked.choices), asked.lines, strict=True):
            mean_loss = self._model(encoder_outputs=encoded(" ".join(lines)), labels=labels).loss
            totals.append(-mean_loss * labels.numel())
        return torch.stack(totals)

    def _ids(self, text: str) -> Tensor:
        return torch.tensor([[*pieces_of(self.tokenizer, text), self.tokenizer.eos_token_id]])
