"""The paper's unit of video: two seconds, described by one vector."""

import math

import numpy as np

from inference.arrays import FloatArray
from inference.measures import Pictures

SEGMENT_SECONDS = 2
# Taught models were trained with these two, so they are part of the stored format.
_NOISE_MOTION = 0.003  # In picture widths a second: what noise alone measures.
_MOTION_SCALE = 4  # So that motion weighs about as much as one of the embedding's larger components.


def segment_middles(seconds: float) -> FloatArray:
    return (np.arange(max(math.ceil(seconds / SEGMENT_SECONDS), 1)) + 0.5) * SEGMENT_SECONDS


def _log_motion(pictures: Pictures, of: str) -> FloatArray:
    return np.asarray(np.log(pictures.measure(f"{of}_motion") + _NOISE_MOTION))


def segment_features(pictures: Pictures, middles: FloatArray) -> FloatArray:
    """The mean embedding and motion of the samples in each segment, or the next sample's if it has none."""
    motion = [_MOTION_SCALE * _log_motion(pictures, of) for of in ("subject", "camera")]
    rows = np.column_stack([pictures.embeddings, *motion]).astype(np.float32)
    last = len(rows) - 1
    first = np.minimum(np.searchsorted(pictures.times, middles - SEGMENT_SECONDS / 2 - 0.01), last)
    final = np.clip(np.searchsorted(pictures.times, middles + SEGMENT_SECONDS / 2 - 0.01) - 1, first, last)
    # Samples are about a second apart, so a segment's first and last are nearly always all of them.
    return np.asarray((rows[first] + rows[final]) / 2)
