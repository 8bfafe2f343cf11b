"""DINOv2's network, from its published weights. Importing transformers' own takes three seconds."""

import json
from pathlib import Path

import torch
from torch import Tensor, nn

from inference.backbones.blocks import Block, placed
from inference.backbones.byte_layers import to_bytes
from inference.backbones.device import Device
from inference.backbones.weights import fill, published

_RENAMED = {
    "embeddings.patch_embeddings.projection": "patches",
    "embeddings.": "",
    "encoder.layer.": "blocks.",
    "attention.attention.": "",
    "attention.output.dense": "joined",
    ".lambda1": "",
}


class Dinov2Network(nn.Module):
    """Normalised pixels (images, 3, height, width) become tokens: the class's, then one for each patch."""

    def __init__(self, folder: Path, device: Device) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_bytes())
        width, patch, eps = config["hidden_size"], config["patch_size"], config["layer_norm_eps"]
        places = 1 + (config["image_size"] // patch) ** 2
        with torch.device("meta"):
            self.patches = nn.Conv2d(3, width, patch, stride=patch)
            self.cls_token = nn.Parameter(torch.empty(1, 1, width))
            self.mask_token = nn.Parameter(torch.empty(1, width))
            self.position_embeddings = nn.Parameter(torch.empty(1, places, width))
            self.blocks = nn.Sequential(
                *(
                    Block(width, config["num_attention_heads"], eps, is_scaled=True)
                    for _ in range(config["num_hidden_layers"])
                )
            )
            self.layernorm = nn.LayerNorm(width, eps)
        fill(self, published(folder, renamed=_RENAMED))
        to_bytes(self.blocks[1:], device)  # In bytes, the first would nearly double the error.

    def forward(self, pixels: Tensor) -> Tensor:
        patches = placed(self.patches(pixels), self.position_embeddings[0, 1:])
        first = (self.cls_token + self.position_embeddings[:, :1]).expand(len(pixels), -1, -1)
        tokens: Tensor = self.layernorm(self.blocks(torch.cat([first, patches], dim=1)))
        return tokens
