"""Array types and the small functions that the models share."""

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.floating]
Image = NDArray[np.uint8]  # (height, width, RGB)


def sigmoid(values: FloatArray) -> FloatArray:
    return 0.5 + 0.5 * np.tanh(values / 2)


def smoothed(values: FloatArray) -> FloatArray:
    """Each value blended with its two neighbours."""
    padded = np.pad(values, 1, mode="edge")
    return (padded[:-2] + 2 * values + padded[2:]) / 4
