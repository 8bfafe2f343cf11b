"""The arrays that Cutaway passes around."""

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.floating]
Image = NDArray[np.uint8]  # (height, width, RGB)


def runs(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
    """(runs, 2): where each run of true values starts, and where it has ended."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
