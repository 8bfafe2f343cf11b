"""The meaning of sentences as vectors, alike across languages."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from inference.arrays import FloatArray
from inference.backbones.halving import halving
from inference.backbones.hub import HubModel

SENTENCES = HubModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ("config.json", "model.safetensors", "tokenizer.json"),
)
_MOST_TOKENS = 128
_BATCH_SENTENCES = 32


class SentenceEncoder:
    """Any encoder in the layout of transformers, by the mean of its tokens. Torch is imported late."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        from inference.backbones.bert_network import BertNetwork
        from inference.backbones.device import best_device

        self._device = best_device()
        if folder == SENTENCES.local_folder():
            self._model = self._device.hold(BertNetwork, folder)
        else:
            from transformers import AutoModel

            self._model = self._device.load(AutoModel, folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.enable_padding()

    def embed(self, texts: Sequence[str], on_fraction: Callable[[float], None]) -> FloatArray:
        """(texts, width), each of length 1."""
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
        import torch

        encoded = self._tokenizer.encode_batch(texts)
        tokens = torch.tensor([one.ids for one in encoded], device=self._device.kind)
        mask = tokens.new_tensor([one.attention_mask for one in encoded])
        states = self._model(input_ids=tokens, attention_mask=mask)[0].float()
        return torch.nn.functional.normalize((states * mask[..., None]).sum(1), dim=-1).cpu().numpy()
