"""How loud a track is, fifty times a second."""

from collections.abc import Callable, Iterator

import numpy as np

from app.base.arrays import FloatArray
from app.edit.take import MediaFile
from app.media.audio.sound import mono_blocks

LEVELS_A_SECOND = 50
SILENCE_DB = -100.0
SAMPLE_RATE = 16000
_RUMBLE_HZ = 200  # Wind and handling lie below it.

_STEP = SAMPLE_RATE // LEVELS_A_SECOND
_WINDOW = np.hanning(_STEP).astype(np.float32)
_WINDOW /= np.linalg.norm(_WINDOW)
_PHASES = 2 * np.pi * np.outer(np.arange(1, _RUMBLE_HZ // LEVELS_A_SECOND), np.arange(_STEP)) / _STEP
# The lowest basis vectors of a Fourier transform, normalised. Subtracting their power is quicker than a whole
# transform.
_RUMBLE = (
    np.vstack([np.full(_STEP, 0.5**0.5), np.cos(_PHASES), np.sin(_PHASES)]) * (2 / _STEP) ** 0.5
).astype(np.float32)

OnLevels = Callable[[MediaFile, int, FloatArray], None]


def levels(media: MediaFile, track: int) -> FloatArray:
    """(steps, 2), in dB below full scale: the power above the rumble, and the peak of everything."""
    return _in_db([_measured(block) for block in mono_blocks(media, track, SAMPLE_RATE, rough=True)])


def metered_blocks(media: MediaFile, track: int, on_levels: OnLevels) -> Iterator[FloatArray]:
    """The track in mono at SAMPLE_RATE. At the end, `on_levels` gets its levels without a second decoding."""
    rows = []
    for block in mono_blocks(media, track, SAMPLE_RATE, rough=True):
        rows.append(_measured(block))
        yield block
    on_levels(media, track, _in_db(rows))


def _measured(block: FloatArray) -> FloatArray:
    steps = np.pad(block, (0, -len(block) % _STEP)).reshape(-1, _STEP)
    tapered = steps * _WINDOW
    rumble = np.einsum("sn,rn->sr", tapered, _RUMBLE)
    power = np.einsum("sn,sn->s", tapered, tapered) - np.square(rumble).sum(axis=1)
    return np.column_stack([power, np.abs(steps).max(axis=1) ** 2])


def _in_db(rows: list[FloatArray]) -> FloatArray:
    powers = np.concatenate([np.zeros((0, 2)), *rows])
    return np.asarray(10 * np.log10(np.maximum(powers, 10 ** (SILENCE_DB / 10))), np.float32)
