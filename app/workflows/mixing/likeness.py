"""Whether two sources hear the same sound, and whether one is a mix that holds others."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np
lazy from scipy.optimize import nnls  # Slow to import, and only a file with three tracks needs it.

from app.base.arrays import FloatArray, runs
from app.edit.mix import Source
from app.edit.take import Sync
from app.edit.weights import sound as weights
from app.media.audio.levels import LEVELS_A_SECOND
from app.media.audio.take_sound import SAMPLE_RATE, TakeSound, to_samples
from app.workflows.mixing.microphone import Mask, Microphone, highest, quantile, to_steps

_EXCERPTS_OF_EACH = 3
_AVERAGED_SAMPLES = 8  # A lossy codec keeps the waveform only of the low frequencies.
_MOST_LAG_SECONDS = 5  # Files that the user said start together may be this far out.
_MOST_WAVEFORM_LAG = 12


class Excerpts:
    """Single seconds of the sources' waveforms, which is all that is decoded beyond their levels."""

    def __init__(self, sound: TakeSound, take_start: Fraction) -> None:
        self._sound, self._first = sound, to_samples(take_start)

    def where_loud(self, loud: Sequence[Microphone], of: Sequence[Microphone]) -> FloatArray:
        """(`of`, excerpts, samples), from the loudest second of each third of each of `loud`."""
        seconds = sorted({second for microphone in loud for second in _loud_seconds(microphone)})
        return np.array([[self._second(one, second) for second in seconds] for one in of], float)

    def _second(self, microphone: Microphone, second: int) -> FloatArray:
        source = Source(0, *microphone.address)
        stereo = self._sound.read_source(source, self._first + second * SAMPLE_RATE, SAMPLE_RATE)
        # The difference takes out rumble and any constant offset, which are alike in unrelated tracks.
        slow = stereo.reshape(-1, 2 * _AVERAGED_SAMPLES).mean(axis=1)
        return np.asarray(slow[1:] - 0.9 * slow[:-1] - 0.1 * slow.mean())


def _loud_seconds(microphone: Microphone) -> list[int]:
    level = np.nan_to_num(microphone.level, nan=-200)
    means = (
        np.pad(level, (0, -len(level) % LEVELS_A_SECOND), "edge").reshape(-1, LEVELS_A_SECOND).mean(axis=1)
    )
    lively = np.flatnonzero(means >= means.max() - 20)
    return [
        int(part[means[part].argmax()]) for part in np.array_split(lively, _EXCERPTS_OF_EACH) if len(part)
    ]


def correlations(one: FloatArray, other: FloatArray) -> FloatArray:
    """Along the last axis."""
    powers = np.square(one).sum(axis=-1) * np.square(other).sum(axis=-1)
    return np.asarray((one * other).sum(axis=-1) / np.sqrt(powers + 1e-30))


def share_sound(one: Microphone, other: Microphone) -> bool:
    """Whether playing both at once could make an echo."""
    synced = {one.camera.sync, other.camera.sync}
    if one.camera.track_count == other.camera.track_count == 1 and synced == {Sync.SOUND, Sync.REFERENCE}:
        return True
    return rise_together(one, other)


def rise_together(one: Microphone, other: Microphone) -> bool:
    """Whether their levels follow the same syllables."""
    return _lag_seconds(one, other) is not None


def are_out_of_step(one: Microphone, other: Microphone) -> bool:
    """They hear the same sound but were placed wrongly, so their levels at one time cannot be compared."""
    return (_lag_seconds(one, other) or 0) > weights.OUT_OF_STEP_SECONDS


def _lag_seconds(one: Microphone, other: Microphone) -> float | None:
    if other.address not in one.lags:
        one.lags[other.address] = other.lags[one.address] = _measured_lag_seconds(one, other)
    return one.lags[other.address]


def _measured_lag_seconds(one: Microphone, other: Microphone) -> float | None:
    """How far apart in time their levels are most alike. None if they are not alike."""
    both = int((one.rolling & other.rolling).sum())
    if both < LEVELS_A_SECOND:
        return None
    lag, size = to_steps(_MOST_LAG_SECONDS), 1 << (len(one.level) + to_steps(_MOST_LAG_SECONDS)).bit_length()
    first, second = (_rises(microphone) * (one.rolling & other.rolling) for microphone in (one, other))
    products = np.fft.irfft(np.fft.rfft(first, size) * np.fft.rfft(second, size).conj(), size)
    alike = np.roll(products, lag)[: 2 * lag + 1] / np.sqrt(np.sum(first**2) * np.sum(second**2) + 1e-9)
    by_chance = 8 / both**0.5  # Four standard deviations, where four steps in a row are alike.
    is_shared = alike.max() > np.clip(by_chance, *weights.SHARED_SOUND)
    return abs(int(alike.argmax()) - lag) / LEVELS_A_SECOND if is_shared else None


def _rises(microphone: Microphone) -> FloatArray:
    level = microphone.level
    return np.asarray(np.clip(np.nan_to_num(level - np.roll(level, 4)), -6, 6))


def mixes_among(microphones: Sequence[Microphone], excerpts: Excerpts) -> dict[Microphone, bool]:
    """The tracks that are a sum of others in their file, and whether those parts are unrelated sounds."""
    mixes = {}
    for name in dict.fromkeys(microphone.camera.name for microphone in microphones):
        tracks = [microphone for microphone in microphones if microphone.camera.name == name]
        if len(tracks) < 3:
            continue
        waves = excerpts.where_loud(tracks, tracks)
        flat = waves.reshape(len(tracks), -1)
        for index, track in enumerate(tracks):
            # A second copy of the mix would explain it by itself.
            copies = correlations(flat, flat[index]) > 0.999
            others = np.flatnonzero(~copies)
            if len(others) < 2 or not flat[index].any():
                continue
            factors, residue = nnls(flat[others].T, flat[index])
            powers = np.square(waves).sum(axis=2)
            shares = (factors[:, None] ** 2 * powers[others] / (powers[index] + 1e-30)).max(axis=1)
            parts = others[shares > weights.PART_SHARE]
            if len(parts) > 1 and residue**2 < (1 - weights.MIX_EXPLAINED) * powers[index].sum():
                alike = max(abs(correlations(flat[a], flat[b])) for a, b in combinations(parts, 2))
                mixes[track] = bool(alike < weights.UNRELATED_PARTS)
    return mixes


def holds_more(track: Microphone, others: Sequence[Microphone], excerpts: Excerpts) -> bool:
    """Whether a video's track holds a copy of the best of the others, and sound that none of them has."""
    if not track.camera.picture or not others:
        return False
    pauses = [
        highest(one.level, 0.3, 0.1) < min(one.floor + weights.ABOVE_FLOOR_DB, one.loud - 20)
        for one in others
    ]
    quiet = track.rolling & np.all(pauses, axis=0)
    # Each pause counts once, so that one long dropout of a microphone does not decide.
    middles: Mask = np.zeros_like(quiet)
    middles[runs(quiet).sum(axis=1) // 2] = True
    if middles.sum() < 3 or quantile(track.level[middles], 0.5) < track.loud - 30:
        return False
    varies = quantile(track.level[middles], 0.9) - quantile(track.level[middles], 0.1) > 2 * weights.STEADY_DB
    if not varies and not track.holds_a_note(quiet):
        return False
    best = max(others, key=lambda one: one.merit_db)
    whole, part = excerpts.where_loud([best], [track, best])
    lags = range(-_MOST_WAVEFORM_LAG, _MOST_WAVEFORM_LAG + 1)
    alike = max(correlations(np.roll(whole, lag, axis=1), part).max() for lag in lags)
    return bool(
        alike > (weights.HOLDS_A_TRACK if best.camera.name == track.camera.name else weights.HOLDS_A_FILE)
    )
