"""What one source's levels say of it, through one take."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.edit.take import Camera
from app.edit.weights import sound as weights
from app.media.audio.levels import BODY, LEVELS_A_SECOND, PEAK, POWER, SILENCE_DB, VOICING
from app.workflows.analysis.sound import cleanness_db

Mask = NDArray[np.bool_]
type Address = tuple[str, int, int | None]  # A camera's name, a track and a channel.


@dataclass(eq=False)
class Microphone:
    """Its arrays have a value for each step of the take. Levels are in dB, or NaN where it is not rolling."""

    camera: Camera  # With only its clips in this take.
    track: int
    channel: int | None
    levels: FloatArray
    over_db: float = 0.0  # How far a float recording goes above full scale.
    lags: dict[Address, float | None] = field(default_factory=dict)  # What likeness.py has measured so far.

    @property
    def address(self) -> Address:
        return self.camera.name, self.track, self.channel

    @property
    def is_built_in(self) -> bool:
        """A camera's only sound, which comes from wherever the camera stands."""
        return bool(self.camera.picture) and self.camera.track_count == 1 and self.channel is None

    @cached_property
    def rolling(self) -> Mask:
        return np.asarray(~np.isnan(self.levels[:, POWER]))

    @cached_property
    def is_audible(self) -> bool:
        return bool((self.levels[:, PEAK] >= weights.AUDIBLE_DB).any())

    @cached_property
    def level(self) -> FloatArray:
        """Over a tenth of a second, which evens out noise and the delays between microphones."""
        powers = np.pad(np.nan_to_num(10 ** (self.levels[:, POWER] / 10)), 2, "edge")
        mean = sum(powers[shift : len(powers) - 4 + shift] for shift in range(5)) / 5
        in_db: FloatArray = 10 * np.log10(np.maximum(mean, 10 ** (SILENCE_DB / 10)))
        return np.where(self.rolling, in_db, np.nan)

    @cached_property
    def held(self) -> FloatArray:
        """The loudest syllable nearby. Unlike `level`, it compares fairly in spite of echo and noise."""
        return np.where(self.rolling, highest(self.level, 0.2, 0.2), np.nan)

    @cached_property
    def floor(self) -> float:
        return quantile(self.level, 0.05)

    @cached_property
    def sounding(self) -> Mask:
        return self.level > max(self.floor + weights.ABOVE_FLOOR_DB, weights.AUDIBLE_DB - 10)

    @cached_property
    def voiced(self) -> Mask:
        periodic = self.levels[:, VOICING] > weights.VOICED
        in_a_row = periodic & np.r_[periodic[1:], False]
        return np.asarray((in_a_row | np.r_[False, in_a_row[:-1]]) & self.sounding)

    @cached_property
    def loud(self) -> float:
        """The level of its loud syllables, or of its loud sounds if it hears no voice."""
        voiced = self.level[self.voiced]
        return quantile(voiced, 0.9) if len(voiced) >= to_steps(0.3) else quantile(self.level, 0.95)

    @cached_property
    def speech(self) -> Mask:
        """The strong parts of syllables, whether they are its wearer's or not."""
        return self.voiced & (self.level > np.fmax(self.loud - weights.SPEECH_RANGE_DB, self.held - 8))

    @cached_property
    def is_steady(self) -> bool:
        """It holds only hiss, hum or a tone."""
        return quantile(self.level, 0.999) - self.floor < weights.STEADY_DB

    def holds_a_note(self, where: Mask) -> bool:
        """Whether it has a clear pitch there that is no mains hum, whose power would lie in the rumble."""
        power, peak, voicing = (
            quantile(self.levels[where, column], 0.5) for column in (POWER, PEAK, VOICING)
        )
        return voicing > weights.PITCHED and power > max(peak - 12, -50)

    @cached_property
    def merit_db(self) -> float:
        as_played = self.levels[:, [POWER, PEAK]] - [0, self.over_db and self.over_db + 1]
        return cleanness_db(as_played) + weights.RECORDER_BONUS_DB * (not self.camera.picture)

    def body_db(self, where: Mask) -> float:
        """The mean power there, which is how loud it sounds. NaN if it is not rolling then."""
        powers = 10 ** (self.levels[where & self.rolling, BODY] / 10)
        return float(10 * np.log10(powers.mean())) if len(powers) else np.nan


def to_steps(seconds: float) -> int:
    return round(seconds * LEVELS_A_SECOND)


def quantile(values: FloatArray, share: float) -> float:
    """Of those that are not NaN. NaN if there are none, so that any comparison with it is false."""
    known = values[~np.isnan(values)]
    return float(np.quantile(known, share)) if len(known) else np.nan


def highest[Value: np.generic](values: NDArray[Value], before: float, after: float) -> NDArray[Value]:
    """The highest from `before` seconds earlier to `after` seconds later, ignoring NaN. It widens a mask."""
    result = np.pad(values, (to_steps(before), to_steps(after)), "edge")
    covered, width = 1, len(result) - len(values) + 1
    while covered < width:
        shift = min(covered, width - covered)
        result, covered = np.fmax(result[:-shift], result[shift:]), covered + shift
    return result


def bridged(mask: Mask, seconds: float) -> Mask:
    """With the gaps of up to that length closed."""
    half = seconds / 2
    return ~highest(~highest(mask, half, half), half, half)
