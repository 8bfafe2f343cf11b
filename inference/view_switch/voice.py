"""Finding possible speech in a sound. Whisper is given only that, since it invents words for silence."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
lazy from scipy import fft

from inference.arrays import FloatArray

SAMPLE_RATE = 16000
TICKS_A_SECOND = 50  # A tick is one step of Whisper's timestamps.
TICK_SAMPLES = SAMPLE_RATE // TICKS_A_SECOND
WINDOW_TICKS = 30 * TICKS_A_SECOND  # The most that Whisper hears at once.

_FRAME_SAMPLES, _FFT_SAMPLES = 640, 1024
_VOICE_HZ, _PITCH_HZ = (120, 3500), (65, 420)
_AUDIBLE_DB, _ABOVE_FLOOR_DB = -75, 4
_PITCHED = 0.4
_VOWEL_TICKS, _WORD_TICKS = 3, 7
_MARGIN_TICKS = 20  # Keeps the consonants around a vowel, and joins the words of a phrase.

Ticks = NDArray[np.int64]
Mask = NDArray[np.bool_]


def level_and_pitch(sound: FloatArray) -> FloatArray:
    """(ticks, 2): the level in dB in the band of a voice, and how periodic it is, from 0 to about 1."""
    padded = np.pad(sound.astype(np.float32), (TICK_SAMPLES // 2, _FRAME_SAMPLES))
    frames = sliding_window_view(padded, _FRAME_SAMPLES)[::TICK_SAMPLES][: -(-len(sound) // TICK_SAMPLES)]
    hertz = np.fft.rfftfreq(_FFT_SAMPLES, 1 / SAMPLE_RATE)
    magnitude = np.abs(fft.rfft(frames * np.hanning(_FRAME_SAMPLES).astype(np.float32), _FFT_SAMPLES))
    power = magnitude**2 * ((hertz > _VOICE_HZ[0]) & (hertz < _VOICE_HZ[1]))
    autocorrelation = fft.irfft(power)
    lags = slice(SAMPLE_RATE // _PITCH_HZ[1], SAMPLE_RATE // _PITCH_HZ[0])
    level_db = 10 * np.log10(autocorrelation[:, 0] / (0.375 * _FRAME_SAMPLES) + 1e-12)
    return np.column_stack([level_db, autocorrelation[:, lags].max(axis=1) / (autocorrelation[:, 0] + 1e-12)])


def sounding(measured: FloatArray) -> Mask:
    """Which ticks are louder than the hum or hiss around them. The input is from `level_and_pitch`."""
    padded = np.pad(measured[:, 0], TICKS_A_SECOND, "edge")
    around = sliding_window_view(padded, 2 * TICKS_A_SECOND + 1)
    floor = np.maximum(around.min(axis=1) + _ABOVE_FLOOR_DB, around.max(axis=1) - 35)
    return np.asarray(measured[:, 0] > np.maximum(floor, _AUDIBLE_DB))


def windows(measured: FloatArray) -> list[Ticks]:
    """The ticks of possible speech, with the silences left out, packed into Whisper's windows."""
    vowels = np.zeros(len(measured), bool)
    for start, end in _runs(sounding(measured) & (measured[:, 1] > _PITCHED)):
        vowels[start:end] = end - start >= _VOWEL_TICKS
    near = sliding_window_view(np.pad(vowels, _MARGIN_TICKS), 2 * _MARGIN_TICKS + 1).any(axis=1)
    phrases = [
        np.arange(start, end)
        for start, end in _runs(np.asarray(near))
        if vowels[start:end].sum() >= _WORD_TICKS
    ]
    ticks = np.concatenate([np.zeros(0, np.int64), *phrases])
    # A window ends where silence was left out, or else at the quietest moment.
    loudness = np.convolve(measured[:, 0], np.ones(7) / 7)[3:][ticks] - 100 * (np.diff(ticks, prepend=-2) > 1)
    packed, start = [], 0
    while len(ticks) - start > WINDOW_TICKS:
        earliest = start + WINDOW_TICKS * 3 // 4
        end = earliest + int(loudness[earliest : start + WINDOW_TICKS].argmin())
        packed.append(ticks[start:end])
        start = end
    return [*packed, ticks[start:]] if len(ticks) else []


def spoken_part(ticks: Ticks, peak: int, loud: Mask) -> tuple[float, float]:
    """A word's start and end in seconds, without the silence and noise that Whisper's alignment includes."""
    audible = ticks[loud[ticks]] if loud[ticks].any() else ticks[:1]
    bursts = np.split(audible, np.flatnonzero(np.diff(audible) > _WORD_TICKS) + 1)
    word = min(bursts, key=lambda burst: np.abs(burst - peak).min())
    return word[0] / TICKS_A_SECOND, (word[-1] + 1) / TICKS_A_SECOND


def _runs(mask: Mask) -> Ticks:
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
