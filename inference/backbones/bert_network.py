"""The usual sentence encoder's network. Loading transformers' own takes longer than an hour's narration."""

import json
from pathlib import Path

import torch
from torch import Tensor, nn

from inference.backbones.blocks import Block
from inference.backbones.device import Device
from inference.backbones.weights import fill, published

_RENAMED = {
    "embeddings.position_embeddings.weight": "places",
    "embeddings.token_type_embeddings.weight": "kinds",
    "embeddings.LayerNorm": "first_norm",
    "encoder.layer": "blocks",
    "attention.self.": "",
    "attention.output.dense": "joined",
    "attention.output.LayerNorm": "norm1",
    "intermediate.dense": "mlp.fc1",
    "output.dense": "mlp.fc2",
    "output.LayerNorm": "norm2",
}


class BertNetwork(nn.Module):
    def __init__(self, folder: Path, _: Device) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_bytes())
        width, eps = config["hidden_size"], config["layer_norm_eps"]
        with torch.device("meta"):
            self.places = nn.Parameter(torch.empty(config["max_position_embeddings"], width))
            self.kinds = nn.Parameter(torch.empty(config["type_vocab_size"], width))
            self.first_norm = nn.LayerNorm(width, eps)
            self.blocks = nn.ModuleList(
                _NormedAfter(width, config["num_attention_heads"], eps, is_scaled=False)
                for _ in range(config["num_hidden_layers"])
            )
        weights = published(folder, renamed=_RENAMED)
        self._vocabulary = weights["embeddings.word_embeddings.weight"]  # No parameter, so it stays on disk.
        fill(self, {name: weights[name] for name in self.state_dict()})

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> tuple[Tensor]:
        """Asked and answered as transformers' encoders are: first comes a vector for each token."""
        words = self._vocabulary[input_ids.cpu()].to(self.places)
        tokens = self.first_norm(words + self.kinds[0] + self.places[: words.shape[1]])
        for block in self.blocks:
            tokens = block(tokens, attention_mask[:, None, None].bool())
        return (tokens,)


class _NormedAfter(Block):
    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        tokens = self.norm1(tokens + self.attended(tokens, mask))
        normed: Tensor = self.norm2(tokens + self.mlp(tokens))
        return normed
