"""Sound at another speed and at its own pitch, which can be read from any point."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
lazy from scipy.ndimage import map_coordinates  # Slow to import, and only a long stretch needs it.

from app.base.arrays import FloatArray
from app.media.audio.filters import blocks, filtered
from app.media.audio.take_sound import SAMPLE_RATE, ramp

_SECTION_SAMPLES = 5 * SAMPLE_RATE
_MARGIN_SAMPLES = SAMPLE_RATE // 4  # atempo needs this long to settle, and ends a little short.
_JOIN_SAMPLES = 960
_MOST_SLIP_SAMPLES = 480  # Half a period at 50 Hz. Over a section, it bends the pitch by under 4 cents.
_SLOWEST_TEMPO = Fraction(1, 2)  # Of one atempo filter.
_LEAD_SAMPLES = 768  # Measured: below normal speed, atempo's output is early by this * (1 / speed - 1).


class Stretch:
    """`length` samples of what `read` gives from sample 0 on, played at `speed`.

    Each sample from FFmpeg's atempo depends on all that went before. So the sound is stretched in sections
    that start at fixed places, which gives the same samples in whatever order they are asked for, in bounded
    memory and with no drift.
    """

    def __init__(self, read: Callable[[int, int], FloatArray], speed: Fraction, length: int) -> None:
        self._read, self._speed, self._length = read, speed, length
        # The latest of each, with where it begins, since reading straight on asks for it again.
        self._latest_section: tuple[int, FloatArray] | None = None
        self._latest_stretched: tuple[int, FloatArray] | None = None

    def read(self, start: int, count: int) -> FloatArray:
        parts = []
        for begins in range(start - start % _SECTION_SAMPLES, start + count, _SECTION_SAMPLES):
            if not self._latest_section or self._latest_section[0] != begins:
                self._latest_section = begins, self._joined_to_next(begins)
            parts.append(self._latest_section[1][max(start - begins, 0) : start + count - begins])
        return np.concatenate(parts)

    def _joined_to_next(self, begins: int) -> FloatArray:
        """Two sections that met out of phase would cancel, so this one is resampled to end in phase."""
        own = self._stretched(begins)
        if begins + _SECTION_SAMPLES >= self._length:
            return own[_MARGIN_SAMPLES:]
        following = self._stretched(begins + _SECTION_SAMPLES)[:_MARGIN_SAMPLES][-_JOIN_SAMPLES:]
        join = _SECTION_SAMPLES - _JOIN_SAMPLES
        numbers = np.arange(_SECTION_SAMPLES)
        slips = np.minimum(numbers / join, 1) * _best_slip(own, _MARGIN_SAMPLES + join, following)
        positions = _MARGIN_SAMPLES + numbers + slips
        section = np.stack([map_coordinates(side, [positions], order=3) for side in own.T], axis=1)
        share = ramp(numbers[join:], join, 2 * _SECTION_SAMPLES, _JOIN_SAMPLES)
        section[join:] += share * (following - section[join:])
        return section

    def _stretched(self, begins: int) -> FloatArray:
        if not self._latest_stretched or self._latest_stretched[0] != begins:
            self._latest_stretched = begins, self._stretch(begins)
        return self._latest_stretched[1]

    def _stretch(self, begins: int) -> FloatArray:
        """One section, with a margin on each side."""
        speed, count = self._speed, min(self._length - begins, _SECTION_SAMPLES) + 2 * _MARGIN_SAMPLES
        lead = _LEAD_SAMPLES * max(float(1 / speed) - 1, 0)
        first = round((begins - _MARGIN_SAMPLES - lead) * speed)
        tempos = [speed] if speed >= _SLOWEST_TEMPO else [_SLOWEST_TEMPO, speed / _SLOWEST_TEMPO]
        frames = filtered(
            blocks(lambda start, count: self._read(first + start, count), round(count * speed)),
            [("atempo", {"tempo": str(float(tempo))}) for tempo in tempos],
        )
        return np.concatenate([frame.to_ndarray().reshape(-1, 2) for frame in frames], dtype=np.float32)


def _best_slip(sound: FloatArray, at: int, wanted: FloatArray) -> int:
    """How far from `at` the sound is most like `wanted`."""
    around = sound[at - _MOST_SLIP_SAMPLES : at + _MOST_SLIP_SAMPLES + len(wanted)]
    likeness = sum(np.correlate(around[:, side], wanted[:, side]) for side in range(2))
    energy = np.convolve(np.square(around).sum(axis=1), np.ones(len(wanted)), "valid")
    return int(np.argmin(energy - 2 * likeness)) - _MOST_SLIP_SAMPLES
