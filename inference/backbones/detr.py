"""People in a picture, from DETR."""

import math
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig

from inference.arrays import FloatArray, Image
from inference.backbones.device import Device, best_device
from inference.backbones.pretrained import pretrained

_CELL_PIXELS = 32
_CELLS = 144  # 16 by 9 for 16:9. The cost is nearly proportional to it.
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_PERSON = 1  # COCO's number for the class.
_LEAST_CONFIDENCE = 0.5
_HEAD_BAND = 0.2  # The top of a box, as a share of its height.

# The weights name their ResNet's layers as timm does. transformers has the same network under other names, so
# renaming them saves depending on timm and torchvision.
_TIMM = r"conv_encoder\.model\."
_RENAMED = {
    _TIMM + "conv1": "model.embedder.embedder.convolution",
    _TIMM + "bn1": "model.embedder.embedder.normalization",
} | {
    rf"{_TIMM}layer{stage + 1}\.(\d+)\.{old}": rf"model.encoder.stages.{stage}.layers.\1.{new}"
    for stage in range(4)
    for old, new in [
        (r"downsample\.0", "shortcut.convolution"),
        (r"downsample\.1", "shortcut.normalization"),
        *((f"conv{layer + 1}", f"layer.{layer}.convolution") for layer in range(3)),
        *((f"bn{layer + 1}", f"layer.{layer}.normalization") for layer in range(3)),
    ]
}


class Detr:
    def __init__(self, folder: Path) -> None:
        self.device = best_device()
        self._model = self.device.load(_read, folder)

    @torch.inference_mode()
    def people(self, image: Image) -> FloatArray:
        """(people, 6): left, top, right, bottom, how far across the head is, and the confidence.

        Each is from 0 to 1. A hand or an arm alone also counts as a person.
        """
        aspect = image.shape[1] / image.shape[0]
        columns, rows = (max(1, round(math.sqrt(_CELLS * ratio))) for ratio in (aspect, 1 / aspect))
        size = columns * _CELL_PIXELS, rows * _CELL_PIXELS
        small = np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)
        result = self._model(self.device.pixels([small], _MEAN, _DEVIATION), output_attentions=True)
        confidence = result.logits[0].float().softmax(-1)[:, _PERSON].cpu().numpy()
        middles, sizes = np.split(result.pred_boxes[0].float().cpu().numpy(), 2, axis=1)
        boxes = np.hstack([middles - sizes / 2, middles + sizes / 2]).clip(0, 1)
        attention = result.cross_attentions[-1][0].float().mean(0).reshape(-1, rows, columns).cpu().numpy()
        found = [
            (*boxes[query], _head_across(boxes[query], attention[query]), confidence[query])
            for query in np.flatnonzero(confidence >= _LEAST_CONFIDENCE)
        ]
        return np.array(found).reshape(-1, 6)


def _head_across(box: FloatArray, attention: FloatArray) -> float:
    """DETR places each side of a box by attending to the part that touches it: at the top, the head."""
    left, top, right, bottom = box
    down, across = ((np.arange(cells) + 0.5) / cells for cells in attention.shape)
    near_top = np.exp(-(((down - top) / max(_HEAD_BAND * (bottom - top), 1 / len(down))) ** 2))
    is_within = abs(across - (left + right) / 2) <= (right - left + 1 / len(across)) / 2
    # Squared, so that the peak counts for more than the faint attention around it.
    weights = (near_top @ attention) ** 2 * is_within + 1e-12
    return float(np.clip(np.average(across, weights=weights), left, right))


def _read(folder: Path, _: Device) -> Any:
    config = DetrConfig.from_json_file(folder / "config.json")
    config.backbone_config = ResNetConfig.from_dict({"out_features": ["stage4"]})
    return pretrained(
        DetrForObjectDetection, folder, config=config, key_mapping=_RENAMED, attn_implementation="eager"
    )
