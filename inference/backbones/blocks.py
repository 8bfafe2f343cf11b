"""The parts of a transformer that the networks written out here share."""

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
        tokens = _added(tokens, self.attended(self.norm1(tokens)), self.layer_scale1)
        return _added(tokens, self.mlp(self.norm2(tokens)), self.layer_scale2)

    def attended(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        query, key, value = (
            layer(tokens).unflatten(2, (self._heads, -1)).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        # Only a processor uses bfloat16, and there the fused kernel is slower.
        if tokens.dtype == torch.bfloat16 and mask is None:
            key = key - key.mean(2, keepdim=True)  # It changes no weight, and small scores round less.
            found = (query @ key.mT).mul_(query.shape[-1] ** -0.5).softmax(-1) @ value
        else:
            found = functional.scaled_dot_product_attention(query, key, value, mask)
        joined: Tensor = self.joined(found.transpose(1, 2).flatten(2))
        return joined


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
