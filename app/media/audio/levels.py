"""How loud a track and each of its channels are, and how like a voice, fifty times a second."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from app.base.arrays import FloatArray
from app.edit.take import MediaFile
from app.media.audio.sound import SoundReader, to_mono

LEVELS_A_SECOND = 50
SILENCE_DB = -100.0
SAMPLE_RATE = 16000
# The columns. The first three are in dB below full scale: the power above the rumble, the peak of everything,
# and the power with a deep voice's fundamental. Then come how periodic the sound is, from 0 to about 1, and
# its correlation with the first channel.
POWER, PEAK, BODY, VOICING, LIKE_FIRST = COLUMNS = range(5)
_RUMBLE_HZ = 200  # Wind and handling lie below it.
_BODY_HZ = 100
_BLOCK_SAMPLES = 10 * SAMPLE_RATE

_STEP = SAMPLE_RATE // LEVELS_A_SECOND
_WINDOW = np.hanning(_STEP).astype(np.float32)
_WINDOW /= np.linalg.norm(_WINDOW)
_BASIS_HZ = np.arange(LEVELS_A_SECOND, _RUMBLE_HZ, LEVELS_A_SECOND)
_PHASES = 2 * np.pi * np.outer(_BASIS_HZ // LEVELS_A_SECOND, np.arange(_STEP)) / _STEP
# The lowest basis vectors of a Fourier transform, normalised. Subtracting their power is quicker than a whole
# transform.
_RUMBLE = (
    np.vstack([np.full(_STEP, 0.5**0.5), np.cos(_PHASES), np.sin(_PHASES)]) * (2 / _STEP) ** 0.5
).astype(np.float32)
_BELOW_BODY = np.r_[0, _BASIS_HZ, _BASIS_HZ] < _BODY_HZ

_PITCH_RATE = 4000
_PITCH_STEP = _PITCH_RATE // LEVELS_A_SECOND
_PITCH_WINDOW = np.hanning(2 * _PITCH_STEP).astype(np.float32)
_PITCH_FFT = 256
_PITCH_BAND = np.interp(np.fft.rfftfreq(_PITCH_FFT, 1 / _PITCH_RATE), [60, 250, 1200, 2000], [0, 1, 1, 0])
_PITCH_LAGS = slice(_PITCH_RATE // 400, _PITCH_RATE // 70)

OnLevels = Callable[[MediaFile, int, FloatArray], None]


def levels(media: MediaFile, track: int) -> FloatArray:
    """(lanes, steps, columns). The first lane is the track in mono. Several channels each follow it."""
    return np.concatenate([measured for _, measured in _blocks(media, track)], axis=1)


def metered_blocks(media: MediaFile, track: int, on_levels: OnLevels) -> Iterator[FloatArray]:
    """The track in mono at SAMPLE_RATE. At the end, `on_levels` gets its levels without a second decoding."""
    rows = []
    for block, measured in _blocks(media, track):
        rows.append(measured)
        yield block
    on_levels(media, track, np.concatenate(rows, axis=1))


def _blocks(media: MediaFile, track: int) -> Iterator[tuple[FloatArray, FloatArray]]:
    total, channels = max(round(media.duration * SAMPLE_RATE), 1), media.tracks[track].channels
    with ExitStack() as stack:
        readers = [
            stack.enter_context(closing(SoundReader(media, track, SAMPLE_RATE, rough=True, apart=apart)))
            for apart in [False] + [True] * (channels > 2)
        ]
        for start in range(0, total, _BLOCK_SAMPLES):
            read = [reader.read(start, min(_BLOCK_SAMPLES, total - start)) for reader in readers]
            mono = to_mono(read[0])
            lanes = [mono, *(read[-1].T if channels > 1 else ())]
            yield mono, np.stack([_measured(lane, read[-1][:, 0]) for lane in lanes])


def _measured(block: FloatArray, first: FloatArray) -> FloatArray:
    steps = np.pad(block, (0, -len(block) % _STEP)).reshape(-1, _STEP)
    tapered = steps * _WINDOW
    rumble = np.square(np.einsum("sn,rn->sr", tapered, _RUMBLE))
    whole = np.einsum("sn,sn->s", tapered, tapered)
    powers = [
        whole - rumble.sum(axis=1),
        np.abs(steps).max(axis=1) ** 2,
        whole - rumble[:, _BELOW_BODY].sum(axis=1),
    ]
    in_db = 10 * np.log10(np.maximum(np.array(powers, float), 10 ** (SILENCE_DB / 10)))
    firsts = np.pad(first, (0, -len(first) % _STEP)).reshape(-1, _STEP) * _WINDOW
    alike = np.einsum("sn,sn->s", tapered, firsts) / np.sqrt(
        whole * np.einsum("sn,sn->s", firsts, firsts) + 1e-30
    )
    return np.column_stack([*in_db, _voicing(steps), alike]).astype(np.float32)


def _voicing(steps: FloatArray) -> FloatArray:
    """The autocorrelation's peak at a voice's pitch. The spectrum is flattened, or wind would have one."""
    slow = np.einsum("nk->n", steps.reshape(-1, SAMPLE_RATE // _PITCH_RATE))
    frames = sliding_window_view(np.pad(slow, _PITCH_STEP // 2), 2 * _PITCH_STEP)[::_PITCH_STEP]
    flattened = np.abs(np.fft.rfft(frames * _PITCH_WINDOW, _PITCH_FFT)) * _PITCH_BAND.astype(np.float32)
    correlation = np.fft.irfft(flattened)
    return np.asarray(correlation[:, _PITCH_LAGS].max(axis=1) / np.maximum(correlation[:, 0], 1e-9))
