"""Pictures and text in one space, from SigLIP2."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch

from inference.arrays import FloatArray, Image
from inference.backbones.device import best_device
from inference.backbones.halving import halving
from inference.backbones.siglip_network import SIDE, TEXT_TOKENS, PictureNetwork, TextNetwork

_HALF = (0.5, 0.5, 0.5)


class SiglipPictures:
    def __init__(self, folder: Path, side: int = SIDE) -> None:
        self.device, self._size = best_device(), (side, side)
        self._model = self.device.hold(PictureNetwork, folder)

    @halving
    @torch.inference_mode()
    def embed(self, images: Sequence[Image]) -> FloatArray:
        """(images, 768), each of length 1. Pictures of any shape are squeezed square, as in training."""
        squares = [cv2.resize(i, self._size, interpolation=cv2.INTER_AREA).astype(np.uint8) for i in images]
        return _unit(self._model(self.device.pixels(squares, _HALF, _HALF)))


class SiglipText:
    """Apart from the pictures' half, since it is often not needed."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._device = best_device()
        self._model = self._device.hold(TextNetwork, folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(TEXT_TOKENS)  # It pads to as many by itself.

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> FloatArray:
        """(texts, 768), each of length 1. Its product with a picture's vector says how well they match."""
        encoded = self._tokenizer.encode_batch([text.lower() for text in texts])  # As in training.
        return self._device.surely(lambda: _unit(self._model(torch.tensor([one.ids for one in encoded]))))


def _unit(vectors: torch.Tensor) -> FloatArray:
    return torch.nn.functional.normalize(vectors.float(), dim=-1).cpu().numpy()
