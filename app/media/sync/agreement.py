"""Whether the audible content of two recordings agrees. Waveforms can match on a faint background alone."""

import math
from dataclasses import dataclass

import numpy as np

from app.base.arrays import FloatArray
from app.media.sync.findings import Line
from app.media.sync.listen import STEP_RATE, WINDOW_SECONDS, Sound


@dataclass(frozen=True)
class Agreement:
    onsets: float  # The correlation coefficient of the starts of sounds, faint or loud.
    chance: float  # Its standard deviation for unrelated sound.
    loud: float  # The correlation coefficient of the loudest sounds.
    # The overlap's mean energy relative to its whole recording's: the lower of the two recordings'.
    level: float


def agreement(a: Sound, b: Sound, line: Line, times: FloatArray) -> Agreement:
    """Over the windows at `times`, in b."""
    in_b = np.arange(round((times[0] - WINDOW_SECONDS / 2) * STEP_RATE), round(times[-1] * STEP_RATE))
    in_a = in_b + np.rint(line.lag(in_b / STEP_RATE) * STEP_RATE).astype(int)
    sides = [(a, in_a), (b, in_b)]
    onsets = [sound.onsets.take(steps, axis=1, mode="clip") for sound, steps in sides]
    envelopes = [sound.envelopes.take(steps, axis=1, mode="clip") for sound, steps in sides]
    return Agreement(
        onsets=_coefficient(*onsets),
        chance=(onsets[0].size / 4) ** -0.5,  # About one value in four is independent.
        loud=_coefficient(*envelopes),
        level=float(min(np.square(part).mean() for part in envelopes)),
    )


def _coefficient(first: FloatArray, second: FloatArray) -> float:
    # Not `vdot`, because BLAS threads keep the processor busy after the product is done.
    both, one, other = (
        float(np.einsum("bs,bs", *pair)) for pair in ((first, second), (first, first), (second, second))
    )
    return both / (math.sqrt(one * other) + 1e-9)
