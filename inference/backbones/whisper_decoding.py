"""Running Whisper's encoder, and its decoder a token at a time."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import WhisperFeatureExtractor, WhisperForCausalLM, WhisperModel

from inference.arrays import FloatArray
from inference.backbones.device import Device
from inference.backbones.pretrained import pretrained
from inference.backbones.quantising import quantise


class WhisperHalves:
    """Loaded apart: only the decoder must report its attention, which the fused kernel cannot do."""

    def __init__(self, folder: Path, device: Device) -> None:
        self.device = device
        self.encoder, self.decoder = device.load(_read_encoder, folder), device.load(_read_decoder, folder)
        self.settings = self.decoder.generation_config
        self._spectrum = WhisperFeatureExtractor(feature_size=self.encoder.config.num_mel_bins)

    def encode(self, sound: FloatArray) -> Tensor:
        """(1, ticks, width), over 30 s."""
        spectrum = self._spectrum(sound, sampling_rate=self._spectrum.sampling_rate, return_tensors="pt")
        encoded: Tensor = self.encoder(spectrum.input_features.to(self.device.kind, self.device.precision))[0]
        return encoded

    def opening(self, encoded: Tensor) -> Tensor:
        """The scores of the first token, which names the language, for (1, ticks, width) of any length."""
        start = torch.tensor([[self.settings.decoder_start_token_id]], device=encoded.device)
        scores: Tensor = self.decoder(input_ids=start, encoder_outputs=(encoded,), use_cache=False).logits
        return scores[0, 0].float()


class Decoding:
    """Decodes several sounds at once, and records the attention of the heads that follow the speech."""

    def __init__(self, whisper: WhisperHalves, encoded: Sequence[Tensor]) -> None:
        self._whisper, self._cache = whisper, None
        self._encoded = torch.cat(list(encoded))
        self.rows = list(range(len(encoded)))  # The sounds that are still being decoded.
        self._attention: list[list[Tensor]] = [[] for _ in encoded]

    def step(self, tokens: Sequence[Sequence[int]]) -> Tensor:
        """Given the newest tokens of each of `rows`, the scores of its next."""
        found = self._whisper.decoder(
            input_ids=torch.tensor(tokens, device=self._encoded.device),
            encoder_outputs=(self._encoded,),
            cache=self._cache,
            use_cache=True,
            output_attentions=True,
        )
        self._cache = found.cache
        heads = [
            found.cross_attentions[layer][:, head, -1:]
            for layer, head in self._whisper.settings.alignment_heads
        ]
        for row, attention in zip(self.rows, torch.cat(heads, 1), strict=True):
            self._attention[row].append(attention)
        scores: Tensor = found.logits[:, -1].float()
        return scores

    def keep_only(self, rows: list[int]) -> None:
        """A sound that has ended would otherwise cost as much at each step as one that goes on."""
        if self._cache is not None and rows != self.rows:
            kept = torch.tensor([self.rows.index(row) for row in rows], device=self._encoded.device)
            self._cache.batch_select_indices(kept)
            self._encoded, self.rows = self._encoded[kept], rows

    def attention(self, row: int, count: int) -> FloatArray:
        """(heads, tokens, ticks), for the first `count` steps."""
        return torch.stack(self._attention[row][:count], 1).float().cpu().numpy()


def _read_encoder(folder: Path, device: Device) -> Any:
    encoder = pretrained(WhisperModel, folder, attn_implementation=device.attention).get_encoder()
    quantise(encoder, device)
    return encoder


def _read_decoder(folder: Path, device: Device) -> Any:
    decoder = pretrained(WhisperForCausalLM, folder, attn_implementation="eager")
    quantise(
        decoder, device, even_with_bfloat16=True
    )  # Its time goes into reading its weights for each token.
    return decoder
