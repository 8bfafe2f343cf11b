"""Whisper's network, from its published weights.

Transformers' own takes three seconds to import, and on a processor runs half as fast.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from inference.arrays import FloatArray
from inference.backbones.byte_layers import to_bytes
from inference.backbones.device import Device
from inference.backbones.weights import fill, published

_SAMPLE_RATE, _WINDOW_SAMPLES, _FFT_SAMPLES, _HOP_SAMPLES = 16000, 480_000, 400, 160
_HEAD_WIDTH = 64  # In every size of the model.


class _Memory(NamedTuple):
    """Each is (sounds, heads, places, head width)."""

    keys: Tensor
    values: Tensor


class WhisperNetwork(nn.Module):
    def __init__(self, folder: Path, device: Device) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_bytes())
        self.settings = SimpleNamespace(**json.loads((folder / "generation_config.json").read_bytes()))
        with torch.device("meta"):
            self.encoder, self.decoder = _Encoder(config), _Decoder(config)
        fill(self, published(folder, "model."))
        self.token_vectors = self.decoder.embed_tokens.weight  # The same weights read tokens and score them.
        to_bytes(self.encoder, device)
        # Its time goes into reading all its weights for each token.
        to_bytes(self.decoder, device, even_with_bfloat16=True)


class Dictation:
    """Takes down several sounds at once, a token at a time, and notes where it listened for each token."""

    def __init__(
        self, network: WhisperNetwork, sounds: Sequence[FloatArray], timing_heads: Sequence[Sequence[int]]
    ) -> None:
        """`timing_heads` are pairs of a layer and a head."""
        self._network, self._timing_heads = network, timing_heads
        encoded = [network.encoder(sound) for sound in sounds]
        self._heard = [
            _Memory(*map(torch.cat, zip(*map(layer.encoder_attn.memory, encoded), strict=True)))
            for layer in network.decoder.each_layer
        ]
        keys = self._heard[0].keys
        shape = 2, *keys.shape[:2], len(network.decoder.embed_positions.weight), _HEAD_WIDTH
        self._written = [keys.new_empty(shape) for _ in self._heard]
        self._listened: list[Tensor] = []

    def step(self, token: Tensor) -> Tensor:
        """Given each sound's last token, the scores of its next."""
        place, decoder, listened = len(self._listened), self._network.decoder, []
        state = (self._network.token_vectors[token] + decoder.embed_positions.weight[place])[:, None]
        for layer, written, heard in zip(decoder.each_layer, self._written, self._heard, strict=True):
            normed, (keys, values) = layer.self_attn_layer_norm(state), written[..., : place + 1, :]
            keys[:, :, -1:], values[:, :, -1:] = layer.self_attn.memory(normed)
            state += layer.self_attn(normed, _Memory(keys, values))[0]
            found, scores = layer.encoder_attn(layer.encoder_attn_layer_norm(state), heard)
            state += found
            state += layer.feed_forward(state)
            listened.append(scores)
        self._listened.append(torch.cat([listened[layer][:, head] for layer, head in self._timing_heads], 1))
        next_scores: Tensor = decoder.embed_tokens(decoder.layer_norm(state[:, 0]))
        return next_scores.float()

    def attention(self, row: int, first: int, count: int) -> FloatArray:
        """(heads, tokens, ticks), before the softmax, for `count` steps from step `first`."""
        steps = [step[row] for step in self._listened[first : first + count]]
        return np.asarray(torch.stack(steps, 1).float().cpu().numpy())


class _Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.q_proj, self.v_proj, self.out_proj = (nn.Linear(width, width) for _ in range(3))
        self.k_proj = nn.Linear(width, width, bias=False)

    def memory(self, state: Tensor) -> _Memory:
        return _Memory(_by_head(self.k_proj(state)), _by_head(self.v_proj(state)))

    def forward(self, state: Tensor, memory: _Memory) -> tuple[Tensor, Tensor]:
        """For one token of each sound: what it finds, and its scores for each place."""
        scores = self._queries(state) @ memory.keys.mT
        return self._joined(scores.softmax(-1) @ memory.values), scores

    def within(self, state: Tensor) -> Tensor:
        """What each place of one sound finds at all the others."""
        queries, (keys, values) = self._queries(state), self.memory(state)
        if state.dtype != torch.bfloat16:
            return self._joined(functional.scaled_dot_product_attention(queries, keys, values, scale=1))
        # In bfloat16 on a processor, the fused kernel takes twice as long as this.
        heads = zip(queries[0], keys[0], values[0], strict=True)
        return self._joined(torch.stack([(q @ k.T).softmax(-1) @ v for q, k, v in heads])[None])

    def _queries(self, state: Tensor) -> Tensor:
        return _by_head(self.q_proj(state) * _HEAD_WIDTH**-0.5)

    def _joined(self, found: Tensor) -> Tensor:
        joined: Tensor = self.out_proj(found.transpose(1, 2).flatten(2))
        return joined


class _Layer(nn.Module):
    def __init__(self, width: int, *, listens: bool) -> None:
        super().__init__()
        self.self_attn, self.self_attn_layer_norm = _Attention(width), nn.LayerNorm(width)
        if listens:
            self.encoder_attn, self.encoder_attn_layer_norm = _Attention(width), nn.LayerNorm(width)
        self.fc1, self.fc2 = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.final_layer_norm = nn.LayerNorm(width)

    def feed_forward(self, state: Tensor) -> Tensor:
        change: Tensor = self.fc2(functional.gelu(self.fc1(self.final_layer_norm(state))))
        return change


class _Stack(nn.Module):
    def __init__(self, width: int, layers: int, places: int, *, listens: bool) -> None:
        super().__init__()
        self.embed_positions = nn.Embedding.from_pretrained(torch.empty(places, width))
        self.each_layer = [_Layer(width, listens=listens) for _ in range(layers)]
        self.layers, self.layer_norm = nn.ModuleList(self.each_layer), nn.LayerNorm(width)


class _Encoder(_Stack):
    def __init__(self, config: dict[str, int]) -> None:
        width = config["d_model"]
        super().__init__(width, config["encoder_layers"], config["max_source_positions"], listens=False)
        self.conv1 = nn.Conv1d(config["num_mel_bins"], width, 3, padding=1)
        self.conv2 = nn.Conv1d(width, width, 3, stride=2, padding=1)

    def forward(self, sound: FloatArray) -> Tensor:
        state = spectrum(sound, self.conv1.in_channels)[None].to(self.conv1.weight)
        state = functional.gelu(self.conv2(functional.gelu(self.conv1(state)))).mT.contiguous()
        state += self.embed_positions.weight
        for layer in self.each_layer:
            state += layer.self_attn.within(layer.self_attn_layer_norm(state))
            state += layer.feed_forward(state)
        encoded: Tensor = self.layer_norm(state)
        return encoded


class _Decoder(_Stack):
    def __init__(self, config: dict[str, int]) -> None:
        width = config["d_model"]
        super().__init__(width, config["decoder_layers"], config["max_target_positions"], listens=True)
        self.embed_tokens = nn.Linear(width, config["vocab_size"], bias=False)


def _by_head(state: Tensor) -> Tensor:
    return torch.unflatten(state, 2, (-1, _HEAD_WIDTH)).transpose(1, 2)


def spectrum(sound: FloatArray, bands: int) -> Tensor:
    """(bands, hundredths of a second), over 30 s, on the scale that Whisper was trained on."""
    padded = functional.pad(torch.tensor(sound, dtype=torch.float32), (0, _WINDOW_SAMPLES - len(sound)))
    window = torch.hann_window(_FFT_SAMPLES)
    frames = torch.stft(padded, _FFT_SAMPLES, _HOP_SAMPLES, window=window, return_complex=True)[:, :-1]
    levels = (_mel_filters(bands) @ frames.abs().square().contiguous()).clamp(min=1e-10).log10()
    return levels.clamp(min=levels.max() - 8) / 4 + 1


@cache
def _mel_filters(bands: int) -> Tensor:
    """Triangles of equal area on Slaney's scale, which is linear up to 15 mels at 1 kHz, then logarithmic."""
    growth = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(_SAMPLE_RATE / 2 / 1000) / growth, bands + 2)
    corners = 1000 * np.where(mels < 15, mels / 15, np.exp((mels - 15) * growth))
    hertz = np.fft.rfftfreq(_FFT_SAMPLES, 1 / _SAMPLE_RATE)
    triangles = (corners[band : band + 3] for band in range(bands))
    filters = [np.interp(hertz, three, [0, 2 / (three[2] - three[0]), 0]) for three in triangles]
    return torch.tensor(np.array(filters), dtype=torch.float32)
