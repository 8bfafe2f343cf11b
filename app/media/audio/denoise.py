"""A gentle clean-up of rumble, hum and steady noise, by FFmpeg's filters."""

import sys
from bisect import bisect_right
from collections.abc import Callable
from typing import cast

import numpy as np

from app.base.arrays import FloatArray
from app.base.time import Span
from app.edit.project import Project
from app.media.audio.filters import blocks, filtered
from app.media.audio.take_sound import SAMPLE_RATE, TakeSound, to_samples
from app.media.picture.filters import Step

_RUMBLE_HZ = 70
_REDUCTION_DB = 12  # More makes what is left of the noise warble.
_EXCERPTS = 8
_MAINS_HZ, _HARMONICS = (50, 60), 8
_HUM_PROMINENCE_DB = 10
_NOTCH_HZ = 4
# Set by afftdn: the centres of its bands, its hop, and how late its output is.
_BANDS_HZ = (80, 125, 195, 290, 440, 660, 1000, 1500, 2250, 3350, 5000, 7500, 11200, 16000, 24000)
_HOP_SAMPLES = SAMPLE_RATE // 80
_DELAY_SAMPLES = 2 * _HOP_SAMPLES
_SETTLING_SAMPLES = 48 * _HOP_SAMPLES
_LEAST_PAUSE_DB = 6  # Sound with no pause deeper than this, such as music, tells nothing of its noise.

type Read = Callable[[int, int], FloatArray]


class DenoisedSound(TakeSound):
    """The footage's sound, cleaned before it is cut, so that the filters never start cold at a jump."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._takes = list(project.takes.values())
        self._later_starts = [to_samples(take.start) for take in self._takes[1:]]
        self._steps: dict[int, list[Step]] = {}
        self._stream: tuple[int, _Stream] | None = None

    def read(self, start: int, count: int) -> FloatArray:
        take = bisect_right(self._later_starts, start)
        if take < len(self._later_starts) and (here := self._later_starts[take] - start) < count:
            return np.concatenate([self.read(start, here), self.read(start + here, count - here)])
        if take not in self._steps:
            self._steps[take] = _filters(super().read, self._takes[take])
        if not self._stream or self._stream[0] != take or not self._stream[1].is_near(start):
            self._stream = take, _Stream(super().read, self._steps[take], start)
        return self._stream[1].read(start, count)


class _Stream:
    """The filters, running on from a little before `start`."""

    def __init__(self, read: Read, steps: list[Step], start: int) -> None:
        # On a whole hop, so that playing from anywhere gives the filters the frames that the export does.
        self._settled = start - start % _HOP_SAMPLES
        begins = self._settled - _SETTLING_SAMPLES
        endless = blocks(lambda at, count: read(begins + at, count), sys.maxsize)
        self._frames = filtered(endless, [*steps, ("aformat", {"sample_fmts": "flt"})])
        self._first = begins - _DELAY_SAMPLES * any(name == "afftdn" for name, _ in steps)
        self._cleaned: FloatArray = np.zeros((0, 2), np.float32)

    def is_near(self, start: int) -> bool:
        return max(self._first, self._settled) <= start <= self._first + len(self._cleaned) + SAMPLE_RATE

    def read(self, start: int, count: int) -> FloatArray:
        parts, end = [self._cleaned], self._first + len(self._cleaned)
        while end < start + count:
            parts.append(cast(FloatArray, next(self._frames).to_ndarray()).reshape(-1, 2))
            end += len(parts[-1])
        kept_from = max(start - _SETTLING_SAMPLES, self._first)  # A change of speed reads back a little.
        self._cleaned, self._first = np.concatenate(parts)[kept_from - self._first :], kept_from
        return self._cleaned[start - kept_from : start - kept_from + count].copy()


def _filters(read: Read, take: Span) -> list[Step]:
    """Set by a few seconds from all over the take. A filter that adapted would differ with where it began."""
    first, length = to_samples(take.start), max(to_samples(take.duration) - SAMPLE_RATE, 0)
    starts = np.linspace(0, length, min(_EXCERPTS, length // SAMPLE_RATE + 1)).astype(int).tolist()
    excerpts = np.array([read(first + start, SAMPLE_RATE)[:, 0] for start in starts])
    notches: list[Step] = [
        ("bandreject", {"f": str(hz), "t": "h", "w": str(_NOTCH_HZ), "r": "f64"}) for hz in _hum(excerpts)
    ]
    return [("highpass", {"f": str(_RUMBLE_HZ), "r": "f64"}), *notches, *_noise_filter(excerpts)]


def _densities(frames: FloatArray) -> FloatArray:
    """Power spectra, scaled so that white noise has its own power in every bin."""
    window = np.hanning(frames.shape[-1])
    return np.asarray(np.abs(np.fft.rfft(frames * window)) ** 2 / np.sum(window**2))


def _hum(excerpts: FloatArray) -> list[int]:
    """The harmonics of the mains that stand out in most of the excerpts. A bin is 1 Hz wide."""
    steady = np.median(_densities(excerpts), axis=0)

    def stands_out(hz: int) -> bool:
        return bool(steady[hz] > 10 ** (_HUM_PROMINENCE_DB / 10) * np.median(steady[hz - 12 : hz + 13]))

    return max((list(filter(stands_out, range(hz, hz * _HARMONICS + 1, hz))) for hz in _MAINS_HZ), key=len)


def _noise_filter(excerpts: FloatArray) -> list[Step]:
    """It is given the spectrum of the quietest moments."""
    spectra = _densities(excerpts.reshape(-1, SAMPLE_RATE // 25))
    hz = np.linspace(0, SAMPLE_RATE / 2, spectra.shape[1])
    powers = spectra[:, hz > 500].mean(axis=1)
    if not (live := powers > 1e-12).any():
        return []
    quiet, loud = np.quantile(powers[live], [0.08, 0.9])
    if loud < quiet * 10 ** (_LEAST_PAUSE_DB / 10):
        return []
    noise = spectra[live & (powers <= quiet)].mean(axis=0)
    bands = [np.median(noise[(centre / 1.25 <= hz) & (hz <= centre * 1.25)]) for centre in _BANDS_HZ]
    bands_db = 10 * np.log10(np.maximum(bands, 1e-12))
    floor_db = float(np.clip(np.median(bands_db), -80, -20))
    shape = " ".join(f"{db:.0f}" for db in np.clip(bands_db - floor_db, -24, 24))
    return [
        (
            "afftdn",
            {"nr": str(_REDUCTION_DB), "nf": f"{floor_db:.0f}", "nt": "custom", "bn": shape, "gs": "4"},
        )
    ]
