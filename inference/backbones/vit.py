"""DINOv2's network, from its published weights. Importing transformers' own takes three seconds."""

import json
import math
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

_RENAMED = {
    "embeddings.patch_embeddings.projection": "patches",
    "embeddings.": "",
    "encoder.layer.": "blocks.",
    "attention.attention.": "",
    "attention.output.dense": "joined",
    "mlp.": "",
    ".lambda1": "",
}


class VisionTransformer(nn.Module):
    """Normalised pixels (images, 3, height, width) become tokens: the class's, then one for each patch."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_bytes())
        width, patch, eps = config["hidden_size"], config["patch_size"], config["layer_norm_eps"]
        places = 1 + (config["image_size"] // patch) ** 2
        with torch.device("meta"):  # No time goes into random weights.
            self.patches = nn.Conv2d(3, width, patch, stride=patch)
            self.cls_token = nn.Parameter(torch.empty(1, 1, width))
            self.mask_token = nn.Parameter(torch.empty(1, width))
            self.position_embeddings = nn.Parameter(torch.empty(1, places, width))
            self.blocks = nn.Sequential(
                *(
                    _Block(width, config["num_attention_heads"], width * config["mlp_ratio"], eps)
                    for _ in range(config["num_hidden_layers"])
                )
            )
            self.layernorm = nn.LayerNorm(width, eps)
        weights = load_file(folder / "model.safetensors")
        for old, new in _RENAMED.items():
            weights = {name.replace(old, new): values for name, values in weights.items()}
        self.load_state_dict(weights, assign=True)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        patches = self.patches(pixels)
        side = math.isqrt(self.position_embeddings.shape[1])
        grid = self.position_embeddings[:, 1:].unflatten(1, (side, side)).permute(0, 3, 1, 2).float()
        patches += functional.interpolate(grid, patches.shape[2:], mode="bicubic").to(patches.dtype)
        first = (self.cls_token + self.position_embeddings[:, :1]).expand(len(pixels), -1, -1)
        tokens: torch.Tensor = self.layernorm(self.blocks(torch.cat([first, patches.flatten(2).mT], dim=1)))
        return tokens


class _Block(nn.Module):
    def __init__(self, width: int, heads: int, hidden: int, eps: float) -> None:
        super().__init__()
        self._heads = heads
        self.norm1, self.norm2 = nn.LayerNorm(width, eps), nn.LayerNorm(width, eps)
        self.query, self.key, self.value, self.joined = (nn.Linear(width, width) for _ in range(4))
        self.fc1, self.fc2 = nn.Linear(width, hidden), nn.Linear(hidden, width)
        self.layer_scale1, self.layer_scale2 = (nn.Parameter(torch.empty(width)) for _ in range(2))

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        normed = self.norm1(tokens)
        query, key, value = (
            layer(normed).unflatten(2, (self._heads, -1)).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        attended = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        tokens = tokens.addcmul(self.joined(attended), self.layer_scale1)
        return tokens.addcmul(self.fc2(functional.gelu(self.fc1(self.norm2(tokens)))), self.layer_scale2)
