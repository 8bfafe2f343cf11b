"""A sound, fifty times a second: how surely it is speech, how loud, and how like a held vowel."""

from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
lazy import cv2
lazy from scipy import fft, ndimage

from inference.arrays import FloatArray
from inference.backbones.hub import ModelUnavailableError

SAMPLE_RATE = 16000
TICKS_A_SECOND = 50  # A tick is one step of Whisper's timestamps.
TICK_SAMPLES = SAMPLE_RATE // TICKS_A_SECOND
BLOCK_TICKS = 800  # A whole number of Silero's frames too.
AUDIBLE_DB = -90

_SILERO_FRAME, _SILERO_CONTEXT, _SILERO_STATE = 512, 64, (1, 1, 128)
_WARM_UP_FRAMES = 64
_USUAL_PEAK, _MOST_GAIN = 0.5, 100
_FRAME_SAMPLES, _FFT_SAMPLES = 640, 1024
_LOWEST_HZ, _HIGHEST_VOWEL_HZ, _PITCH_HZ = 120, 3500, (65, 420)
_BAND_EDGES_HZ = 120, 450, 800, 1200, 1700, 2400, 3500, 8000
_SHAPE_RANGE_DB = 30  # Weaker bands hold mostly noise.
_ABOVE_FLOOR_DB, _BELOW_PEAK_DB = 6, 30
_NO_SPEECH, _NEAR_SPEECH_TICKS = 0.2, 9

Mask = NDArray[np.bool_]


class Voice(NamedTuple):
    """Each has a value, or a row, for every tick."""

    speech: FloatArray  # Silero's probability that someone is speaking.
    level_db: FloatArray  # Without rumble.
    periodicity: FloatArray  # From 0, for noise, to about 1.
    shape_db: (
        FloatArray  # The level of a few broad bands, below that of all. It tells one vowel from another.
    )

    def sounding(self) -> Mask:
        """Which ticks stand out from the hum or hiss around them, and from the echo of a louder sound."""
        width = 2 * TICKS_A_SECOND + 1
        floor = ndimage.minimum_filter1d(ndimage.uniform_filter1d(self.level_db, 3), 2 * width)
        peak = ndimage.maximum_filter1d(self.level_db, width // 2)
        least = np.maximum(floor + _ABOVE_FLOOR_DB, peak - _BELOW_PEAK_DB)
        # Between phrases, the room's own small noises count only if they come near the level of the speech.
        voice_db = ndimage.maximum_filter1d(np.where(self.speech > 0.5, self.level_db, AUDIBLE_DB), 5 * width)
        is_between = ndimage.maximum_filter1d(self.speech, _NEAR_SPEECH_TICKS) < _NO_SPEECH
        least = np.where(is_between, np.maximum(least, voice_db - _BELOW_PEAK_DB), least)
        return np.asarray(self.level_db > np.maximum(least, AUDIBLE_DB))


def listen(blocks: Iterable[FloatArray]) -> Voice:
    """Each block but the last is `BLOCK_TICKS` long, and none is empty."""
    silero, before, rows = _Silero(), np.zeros(_FRAME_SAMPLES, np.float32), []
    for block in blocks:
        rows.append((silero.speech(block, before), *_measured(block, before)))
        before = np.concatenate([before, block])[-_FRAME_SAMPLES:]
    return Voice(*(np.concatenate(column).astype(np.float32) for column in zip(*rows, strict=True)))


class _Silero:
    """Silero's voice detector, run by OpenCV: its own loaders need TorchScript or onnxruntime."""

    def __init__(self) -> None:
        package = find_spec("silero_vad")  # Importing it would import torch.
        folder = Path(next(iter((package and package.submodule_search_locations) or ["silero_vad"])))
        try:
            weights = np.fromfile(folder / "data" / "silero_vad_16k_sequence.onnx", np.uint8)
            self._network = cv2.dnn.readNetFromONNX(weights)
        except (OSError, cv2.error) as error:
            raise ModelUnavailableError(
                "The voice detector, silero-vad, is missing or damaged. Install Cutaway again."
            ) from error
        self._state: list[FloatArray] = []

    def speech(self, block: FloatArray, before: FloatArray) -> FloatArray:
        # It misses much of a quiet recording, so each block is brought up to a usual level.
        gain = np.clip(_USUAL_PEAK / (np.quantile(np.abs(block[::4]), 0.999) + 1e-9), 0, _MOST_GAIN)
        padded = np.concatenate([before[-_SILERO_CONTEXT:], block, np.zeros(-len(block) % _SILERO_FRAME)])
        frames = sliding_window_view(padded * gain, _SILERO_CONTEXT + _SILERO_FRAME)[::_SILERO_FRAME]
        if not self._state:  # From a cold start, it takes the first second of wind or an engine for speech.
            self._state = [np.zeros(_SILERO_STATE, np.float32)] * 2
            self._run(frames[_WARM_UP_FRAMES::-1])
        middles = (np.arange(-(-len(block) // TICK_SAMPLES)) + 0.5) * TICK_SAMPLES
        return self._run(frames)[np.minimum(middles // _SILERO_FRAME, len(frames) - 1).astype(int)]

    def _run(self, frames: FloatArray) -> FloatArray:
        for name, values in zip(("input", "h", "c"), (frames, *self._state), strict=True):
            self._network.setInput(np.ascontiguousarray(values, np.float32), name)
        outputs = self._network.forward(["speech_probs", "hn", "cn"])
        speech, hidden, cell = (np.array(output, np.float32) for output in outputs)
        self._state = [hidden, cell]
        return speech.ravel()


def _measured(block: FloatArray, before: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    padded = np.pad(np.concatenate([before[-TICK_SAMPLES // 2 :], block]), (0, _FRAME_SAMPLES), "reflect")
    frames = sliding_window_view(padded, _FRAME_SAMPLES)[::TICK_SAMPLES][: -(-len(block) // TICK_SAMPLES)]
    hertz = np.fft.rfftfreq(_FFT_SAMPLES, 1 / SAMPLE_RATE)
    power = np.abs(fft.rfft((frames * np.hanning(_FRAME_SAMPLES)).astype(np.float32), _FFT_SAMPLES)) ** 2
    bands = np.add.reduceat(power, np.searchsorted(hertz, _BAND_EDGES_HZ[:-1]), axis=1)
    bands = bands * 2 / (0.375 * _FRAME_SAMPLES * _FFT_SAMPLES) + 1e-13
    autocorrelation = fft.irfft(power * ((hertz > _LOWEST_HZ) & (hertz < _HIGHEST_VOWEL_HZ)))
    lags = slice(SAMPLE_RATE // _PITCH_HZ[1], SAMPLE_RATE // _PITCH_HZ[0])
    return (
        10 * np.log10(bands.sum(axis=1)),
        autocorrelation[:, lags].max(axis=1) / (autocorrelation[:, 0] + 1e-12),
        np.maximum(10 * np.log10(bands / bands.sum(axis=1, keepdims=True)), -_SHAPE_RANGE_DB),
    )
