"""The two halves of SigLIP2's base network, from its published weights."""

from pathlib import Path

import torch
from torch import Tensor, nn

from inference.backbones.blocks import Block, FeedForward, placed
from inference.backbones.byte_layers import to_bytes
from inference.backbones.device import Device
from inference.backbones.weights import fill, published

SIDE, TEXT_TOKENS = 224, 64
_WIDTH, _HEADS, _LAYERS, _PATCH_PIXELS, _EPS = 768, 12, 12, 16, 1e-6  # Its config.json states none.
_RENAMED = {
    "embeddings.patch_embedding": "patches",
    "embeddings.position_embedding.weight": "places",
    "encoder.layers": "blocks",
    "post_layernorm": "last_norm",
    "final_layer_norm": "last_norm",
    "layer_norm": "norm",
    "self_attn.q_proj": "query",
    "self_attn.k_proj": "key",
    "self_attn.v_proj": "value",
    "self_attn.out_proj": "joined",
}


class _Half(nn.Module):
    def __init__(self, places: int) -> None:
        super().__init__()
        self.places = nn.Parameter(torch.empty(places, _WIDTH))
        self.blocks = nn.Sequential(*(Block(_WIDTH, _HEADS, _EPS, is_scaled=False) for _ in range(_LAYERS)))
        self.last_norm = nn.LayerNorm(_WIDTH, _EPS)


class PictureNetwork(_Half):
    """Normalised pixels (images, 3, height, width), of any size, become a vector for each image."""

    def __init__(self, folder: Path, device: Device) -> None:
        with torch.device("meta"):
            super().__init__((SIDE // _PATCH_PIXELS) ** 2)
            self.patches = nn.Conv2d(3, _WIDTH, _PATCH_PIXELS, stride=_PATCH_PIXELS)
            self.head = _Pooling()
        fill(self, published(folder, "vision_model.", _RENAMED))
        to_bytes(self.blocks, device)

    def forward(self, pixels: Tensor) -> Tensor:
        tokens = placed(self.patches(pixels), self.places).contiguous()
        vectors: Tensor = self.head(self.last_norm(self.blocks(tokens)))
        return vectors


class TextNetwork(_Half):
    """Tokens (texts, TEXT_TOKENS), on the CPU, become a vector for each text."""

    def __init__(self, folder: Path, _: Device) -> None:
        with torch.device("meta"):
            super().__init__(TEXT_TOKENS)
            self.head = nn.Linear(_WIDTH, _WIDTH)
        weights = published(folder, "text_model.", _RENAMED)
        # Not a parameter, so that its 790 MB stay on the disk. A query needs a few rows.
        self._vocabulary = weights.pop("embeddings.token_embedding.weight")
        fill(self, weights)

    def forward(self, tokens: Tensor) -> Tensor:
        state = self._vocabulary[tokens].to(self.places) + self.places
        vectors: Tensor = self.head(self.last_norm(self.blocks(state)[:, -1]))
        return vectors


class _Pooling(nn.Module):
    """One learned question, put to all of a picture's tokens."""

    def __init__(self) -> None:
        super().__init__()
        self.probe = nn.Parameter(torch.empty(1, 1, _WIDTH))
        self.attention = nn.MultiheadAttention(_WIDTH, _HEADS, batch_first=True)
        self.layernorm, self.mlp = nn.LayerNorm(_WIDTH, _EPS), FeedForward(_WIDTH)

    def forward(self, tokens: Tensor) -> Tensor:
        found, _ = self.attention(self.probe.expand(len(tokens), -1, -1), tokens, tokens, need_weights=False)
        pooled: Tensor = found + self.mlp(self.layernorm(found))
        return pooled[:, 0]
