"""The meaning of sentences as vectors, alike across languages."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
lazy import torch
lazy from tokenizers import Tokenizer
lazy from transformers import AutoModel

from inference.arrays import FloatArray
from inference.backbones.halving import halving
from inference.backbones.hub import HubModel
lazy from inference.backbones.device import best_device
lazy from inference.backbones.pretrained import pretrained

SENTENCES = HubModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ("config.json", "model.safetensors", "tokenizer.json"),
)
_MOST_TOKENS = 128
_BATCH_SENTENCES = 32


class SentenceEncoder:
    """Any encoder in the layout of transformers, by the mean of its tokens."""

    def __init__(self, folder: Path) -> None:
        self._device = best_device()
        self._model = self._device.load(lambda path, _: pretrained(AutoModel, path), folder, is_text=True)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.enable_padding()

    def embed(self, texts: Sequence[str], on_fraction: Callable[[float], None]) -> FloatArray:
        """(texts, width), each of length 1."""
        # Texts of like length need little padding.
        order = np.argsort([len(text) for text in texts], kind="stable").tolist()
        batches = (
            [texts[i] for i in order[first : first + _BATCH_SENTENCES]]
            for first in range(0, len(texts), _BATCH_SENTENCES)
        )
        rows: list[FloatArray] = []
        for _, vectors in self._device.run(self._batch, batches):
            rows.extend(vectors)
            on_fraction(len(rows) / len(texts))
        return np.array(rows)[np.argsort(order)]

    @halving
    def _batch(self, texts: list[str]) -> FloatArray:
        encoded = self._tokenizer.encode_batch(texts)
        tokens = torch.tensor([one.ids for one in encoded], device=self._device.kind)
        mask = tokens.new_tensor([one.attention_mask for one in encoded])
        states = self._model(input_ids=tokens, attention_mask=mask)[0].float()
        return torch.nn.functional.normalize((states * mask[..., None]).sum(1), dim=-1).cpu().numpy()
