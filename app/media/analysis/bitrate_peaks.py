"""Finding brief peaks in a stream's bit rate, which suggest that something happened between two samples."""

from collections.abc import Sequence

import numpy as np

from app.base.arrays import runs

_WINDOW_SECONDS = 0.25
_FEWEST_FRAMES = 4  # In a window. With fewer, its size depends on whether it holds P-frames or B-frames.
_FEWEST_WINDOWS = 8
_MOST_PEAKS = 3
_LEAST_GROWTH, _DEVIATIONS = 0.3, 6


def unsampled_peaks(sizes: Sequence[tuple[float, int]], sampled: Sequence[float]) -> list[float]:
    """The middle times of the few strongest peaks that hold none of the `sampled` times.

    `sizes` has the time and the size in bytes of each frame that is not a keyframe.
    """
    if len(sizes) < _FEWEST_FRAMES * _FEWEST_WINDOWS:
        return []
    times, size = np.array(sorted(sizes)).T
    count = max(round(_WINDOW_SECONDS * len(times) / max(times[-1] - times[0], 1)), _FEWEST_FRAMES)
    if len(times) < count * _FEWEST_WINDOWS:
        return []
    windows = np.lib.stride_tricks.sliding_window_view(size, count)
    # The largest frame is left out, since a cut or a flash enlarges only one frame.
    level = windows.sum(axis=1) - windows.max(axis=1)
    usual = np.median(level)
    rise = level - usual
    # In a busy scene the sizes vary so much that the threshold is capped at twice the usual size.
    is_high = rise > min(_LEAST_GROWTH * usual + _DEVIATIONS * np.median(np.abs(rise)), usual)
    middles = times[count // 2 :][: len(level)]
    found = []
    for first, end in runs(is_high):
        strong = middles[first:end][rise[first:end] > rise[first:end].max() / 2]
        if end - first > count / 2 and not any(strong[0] <= time <= strong[-1] for time in sampled):
            found.append((rise[first:end].max(), float(strong[len(strong) // 2])))
    return sorted(time for _, time in sorted(found)[-_MOST_PEAKS:])
