"""Whether the person in a crop faces the camera, by SigLIP2."""

from collections.abc import Sequence
from pathlib import Path

import torch

from inference.arrays import FloatArray, Image
from inference.backbones.byte_layers import to_bytes
from inference.backbones.halving import halving
from inference.backbones.siglip import SiglipPictures
from inference.heads import head_scores


class Facing(SiglipPictures):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        # At this width, bytes are a quarter quicker than bfloat16 too.
        to_bytes(self._model.encoder, self.device, even_with_bfloat16=True)

    @halving
    def scores(self, crops: Sequence[Image]) -> FloatArray:
        """The crops go in at their own size, which costs half as much as the model's and does as well."""
        pixels = self.device.pixels(crops, [0.5] * 3, [0.5] * 3)
        vectors = self._model(pixels, interpolate_pos_encoding=True).pooler_output.float()
        return head_scores("facing", torch.nn.functional.normalize(vectors, dim=-1).cpu().numpy())
