"""Picture features from DINOv2-small."""

import math
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from transformers import Dinov2Model

from inference.arrays import FloatArray, Image
from inference.backbones.device import Device, best_device
from inference.backbones.halving import halving
from inference.backbones.pretrained import pretrained
from inference.backbones.quantising import quantise

_PATCH_PIXELS = 14
_PATCHES = 112  # 14 by 8 for 16:9. The cost is nearly proportional to it.
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Dinov2:
    def __init__(self, folder: Path) -> None:
        self.device = best_device()
        self._model = self.device.load(_read, folder)

    @halving
    @torch.inference_mode()
    def embed(self, images: Sequence[Image]) -> FloatArray:
        """(images, 768): the class token, then the mean of the patch tokens."""
        rows = []
        for _, alike in groupby(map(_on_patch_grid, images), key=lambda image: image.shape):
            tokens = self._model(self.device.pixels(list(alike), _MEAN, _DEVIATION)).last_hidden_state.float()
            rows.append(torch.cat([tokens[:, 0], tokens[:, 1:].mean(dim=1)], dim=1).cpu().numpy())
        return np.concatenate(rows)


def _read(folder: Path, device: Device) -> Any:
    model = pretrained(Dinov2Model, folder, attn_implementation=device.attention)
    quantise(model.encoder.layer[1:], device)  # Quantising the first too would nearly double the error.
    return model


def _on_patch_grid(image: Image) -> Image:
    """The whole picture in about its own shape: a centre crop would lose hands at the edge."""
    aspect = image.shape[1] / image.shape[0]
    across, down = (max(1, round(math.sqrt(_PATCHES * ratio))) for ratio in (aspect, 1 / aspect))
    size = across * _PATCH_PIXELS, down * _PATCH_PIXELS
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)
