"""Pictures and text in one space, from SigLIP2."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import SiglipTextConfig, SiglipTextModel, SiglipVisionConfig, SiglipVisionModel

from inference.arrays import FloatArray, Image
from inference.backbones.device import Device, best_device
from inference.backbones.halving import halving
from inference.backbones.pretrained import pretrained
from inference.backbones.quantising import quantise

_SIDE, _TEXT_TOKENS, _VOCABULARY_TOKENS = 224, 64, 256000
_HALF = (0.5, 0.5, 0.5)
# It was trained with GELU's tanh form, which is within 0.0005 of this and six times as slow on a processor.
_ACTIVATION = "gelu"


class SiglipPictures:
    def __init__(self, folder: Path, side: int = _SIDE) -> None:
        self.device, self._size = best_device(), (side, side)
        self._model = self.device.load(_read_pictures_half, folder)

    @halving
    @torch.inference_mode()
    def embed(self, images: Sequence[Image]) -> FloatArray:
        """(images, 768), each of length 1. Pictures of any shape are squeezed square, as in training."""
        squares = [cv2.resize(i, self._size, interpolation=cv2.INTER_AREA).astype(np.uint8) for i in images]
        pixels = self.device.pixels(squares, _HALF, _HALF)
        return _unit(self._model(pixels, interpolate_pos_encoding=True).pooler_output)


class SiglipText:
    """Apart from the pictures' half, since it is often not needed."""

    def __init__(self, folder: Path) -> None:
        self._device = best_device()
        self._model = self._device.load(_read_text_half, folder, is_text=True)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(_TEXT_TOKENS)  # It pads to as many by itself.

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> FloatArray:
        """(texts, 768), each of length 1. Its product with a picture's vector says how well they match."""
        lowered = [text.lower() for text in texts]  # As in training.
        tokens = torch.tensor([one.ids for one in self._tokenizer.encode_batch(lowered)])
        return self._device.with_cpu_fallback(
            lambda: _unit(self._model(tokens.to(self._device.kind)).pooler_output)
        )


def _read_pictures_half(folder: Path, device: Device) -> Any:
    config = SiglipVisionConfig(hidden_act=_ACTIVATION)  # The published settings are transformers' defaults.
    model = pretrained(SiglipVisionModel, folder, config=config, attn_implementation=device.attention)
    quantise(model.encoder, device)
    return model


def _read_text_half(folder: Path, _: Device) -> Any:
    config = SiglipTextConfig(hidden_act=_ACTIVATION, vocab_size=_VOCABULARY_TOKENS)
    return pretrained(SiglipTextModel, folder, config=config)


def _unit(vectors: torch.Tensor) -> FloatArray:
    return torch.nn.functional.normalize(vectors.float(), dim=-1).cpu().numpy()
