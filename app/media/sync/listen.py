"""Reduces a recording to what microphones in different places have in common: the starts of sounds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft
from scipy.ndimage import uniform_filter1d

from app.base.arrays import FloatArray
from app.edit.take import MediaFile
from app.media.audio.levels import SAMPLE_RATE, OnLevels, metered_blocks

RATE = 8000
HOP = 128
STEP_RATE = RATE / HOP
WINDOW = 4096  # Samples in one correlation window. It is short enough that drift barely blurs its peak.
WINDOW_SECONDS = WINDOW / RATE

_READ_HOP = HOP * SAMPLE_RATE // RATE  # Sound is read at a higher rate, and the upper bins are dropped.
_TAPER, _READ_TAPER = (
    (np.sin(np.pi * (np.arange(2 * hop) + 0.5) / (2 * hop)) * HOP / hop).astype(np.float32)
    for hop in (HOP, _READ_HOP)
)
_BAND_EDGES = np.array([3, 9, 16, 25, 36, 50, 68, 92, 124])  # In bins of 31.25 Hz.
_PAST_STEPS = 16  # A power of two.
_ONSET_RATIO = 6  # A sound with this many times the recent power gets half the full weight.
_FLOOR = 1e-9  # The power in a bin of noise at -110 dBFS.
_CLEAR_RISE = 1.3  # In nepers of power. Steady noise stays under it.
_SAMPLE_SCALE = 600


@dataclass(frozen=True)
class Sound:
    attacks: NDArray[np.int8]  # The waveform at RATE, whitened, with echo and steady noise turned down.
    onsets: FloatArray  # (bands, steps): how fast each band gets louder, around a mean of 0.
    envelopes: FloatArray  # (bands, steps): amplitude around its local mean, with a mean square of 1.
    clear: NDArray[np.bool_]  # For each window, whether something stands out from the noise.

    @property
    def seconds(self) -> float:
        return len(self.attacks) / RATE

    def clear_at(self, times: FloatArray) -> NDArray[np.bool_]:
        return np.asarray(self.clear.take((times / WINDOW_SECONDS).astype(int), mode="clip"))


def listen(
    chapters: tuple[MediaFile, ...],
    on_seconds: Callable[[float], None],
    on_levels: OnLevels = lambda *_: None,
) -> Sound | None:
    """The first track with clear sound, or else the best there is. None if every track is silent.

    `on_levels` gets the levels of each track that is decoded.
    """
    candidates = []
    for track in range(max(len(chapter.tracks) for chapter in chapters)):
        sound = _analyse(_blocks(chapters, track, on_seconds, on_levels))
        if sound.clear.mean() > 0.1:
            return sound
        if sound.attacks.any():
            candidates.append(sound)
    return max(
        candidates, key=lambda sound: (sound.clear.sum(), np.count_nonzero(sound.attacks)), default=None
    )


def _blocks(
    chapters: tuple[MediaFile, ...], track: int, on_seconds: Callable[[float], None], on_levels: OnLevels
) -> Iterator[FloatArray]:
    done = 0
    for chapter in chapters:
        has_track = track < len(chapter.tracks)
        for block in metered_blocks(chapter, track, on_levels) if has_track else _silence(chapter):
            done += len(block)
            on_seconds(done / SAMPLE_RATE)
            yield block


def _silence(chapter: MediaFile) -> Iterator[FloatArray]:
    total = round(chapter.duration * SAMPLE_RATE)
    return (np.zeros(min(SAMPLE_RATE, total - at), np.float32) for at in range(0, total, SAMPLE_RATE))


def _analyse(blocks: Iterator[FloatArray]) -> Sound:
    attacks, levels = [], []
    context = (_PAST_STEPS + 1) * _READ_HOP
    held: FloatArray = np.zeros(context, np.float32)
    for block in chain(blocks, [np.zeros(2 * _READ_HOP, np.float32)]):
        held = np.concatenate([held, block])
        steps = (len(held) - context) // _READ_HOP - 1
        if steps > 0:
            frames = sliding_window_view(held, 2 * _READ_HOP)[::_READ_HOP]
            spectra = fft.rfft(frames * _READ_TAPER)[:, : HOP + 1]
            power = np.abs(spectra) ** 2
            attacks.append(_attacks(spectra, power))
            levels.append(np.add.reduceat(power[_PAST_STEPS:-1], _BAND_EDGES, axis=1)[:, :-1])
            held = held[steps * _READ_HOP :]
    return Sound(np.concatenate(attacks), *_onsets(np.concatenate(levels).T))


def _attacks(spectra: NDArray[np.complexfloating], power: FloatArray) -> NDArray[np.int8]:
    """The waveform with each bin's phase kept, weighted by how far its power exceeds the recent past.

    That favours the direct sound, which arrives before its echoes.
    """
    past, reach = power[:-1], 1
    while reach < _PAST_STEPS:
        past, reach = past[reach:] + past[:-reach], reach * 2
    now = power[_PAST_STEPS:]
    gain = np.sqrt(now) / (now + past * (_ONSET_RATIO / _PAST_STEPS) + _FLOOR)
    gain[:, : _BAND_EDGES[0]] = 0
    frames = fft.irfft(spectra[_PAST_STEPS:] * gain) * (_TAPER * _SAMPLE_SCALE)
    samples = (frames[:-1, HOP:] + frames[1:, :HOP]).ravel()
    return np.asarray(np.rint(samples).clip(-127, 127), np.int8)


def _onsets(power: FloatArray) -> tuple[FloatArray, FloatArray, NDArray[np.bool_]]:
    level = np.log(np.pad(power[:, 1:] + power[:, :-1], ((0, 0), (2, 1)), "symmetric") + 100 * _FLOOR)
    rise = (level[:, 2:] - level[:, :-2]).clip(0, 3)
    starts = np.arange(0, rise.shape[1], WINDOW // HOP)
    clear = np.maximum.reduceat(np.sort(rise, axis=0)[-2], starts) > _CLEAR_RISE
    rise -= uniform_filter1d(rise, round(STEP_RATE / 2), axis=1)
    amplitude = np.exp(level[:, 2:] / 2)
    # A few knocks on the microphone must not outweigh everything else.
    amplitude = amplitude.clip(max=np.quantile(amplitude.max(axis=0), 0.98))
    envelopes = amplitude - uniform_filter1d(amplitude, round(STEP_RATE / 2), axis=1)
    envelopes /= envelopes.std() + 1e-9
    # Most sounds raise every band. What sets one apart is how its bands differ.
    return rise - 0.6 * rise.mean(axis=0), envelopes, clear
