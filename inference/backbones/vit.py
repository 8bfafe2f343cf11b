"""The parts of a vision transformer that DINOv2 and SigLIP2 share."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional


def placed(patches: Tensor, places: Tensor) -> Tensor:
    """Patches (images, width, down, across) as tokens. `places` is a square grid's vectors, row by row."""
    side = math.isqrt(len(places))
    grid = places.T.unflatten(1, (side, side))[None].float()
    patches += functional.interpolate(grid, patches.shape[2:], mode="bicubic").to(patches.dtype)
    return patches.flatten(2).mT


class Block(nn.Module):
    def __init__(self, width: int, heads: int, eps: float, *, is_scaled: bool) -> None:
        super().__init__()
        self._heads = heads
        self.norm1, self.norm2 = nn.LayerNorm(width, eps), nn.LayerNorm(width, eps)
        self.query, self.key, self.value, self.joined = (nn.Linear(width, width) for _ in range(4))
        self.mlp = FeedForward(width)
        self.layer_scale1, self.layer_scale2 = (
            nn.Parameter(torch.empty(width)) if is_scaled else None for _ in range(2)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        normed = self.norm1(tokens)
        query, key, value = (
            layer(normed).unflatten(2, (self._heads, -1)).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        if tokens.dtype == torch.bfloat16:  # Only a processor uses it, and there the fused kernel is slower.
            key = key - key.mean(2, keepdim=True)  # It changes no weight, and small scores round less.
            found = (query @ key.mT).mul_(query.shape[-1] ** -0.5).softmax(-1) @ value
        else:
            found = functional.scaled_dot_product_attention(query, key, value)
        tokens = _added(tokens, self.joined(found.transpose(1, 2).flatten(2)), self.layer_scale1)
        return _added(tokens, self.mlp(self.norm2(tokens)), self.layer_scale2)


class FeedForward(nn.Sequential):
    """SigLIP2 was trained with GELU's tanh form, which is within 0.0005 of this and six times as slow."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.fc1, self.gelu, self.fc2 = (
            nn.Linear(width, 4 * width),
            nn.GELU(),
            nn.Linear(4 * width, width),
        )


def _added(tokens: Tensor, change: Tensor, scale: Tensor | None) -> Tensor:
    return tokens + change if scale is None else tokens.addcmul(change, scale)
