"""Features of short pieces of video, from X-CLIP. It was trained on Kinetics, as the paper's backbone was."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from transformers import XCLIPModel

from inference.arrays import FloatArray, Image
from inference.backbones.device import best_device
from inference.backbones.pretrained import pretrained

_SIDE = 224
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Xclip:
    def __init__(self, folder: Path) -> None:
        self.device = best_device()
        self._model = self.device.load(lambda path, _: pretrained(XCLIPModel, path), folder)

    @torch.inference_mode()
    def embed(self, segment: Sequence[Image]) -> FloatArray:
        """512 values for a segment of eight pictures."""
        squares = [
            cv2.resize(i, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).astype(np.uint8) for i in segment
        ]
        pixels = self.device.pixels(squares, _MEAN, _DEVIATION)[None]
        return np.asarray(self._model.get_video_features(pixels).pooler_output[0].float().cpu().numpy())
