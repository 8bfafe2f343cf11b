"""Where a stream's packets swell for a moment, which is a sign that something happened there."""

from collections.abc import Sequence

import numpy as np

from app.base.arrays import runs

_WINDOW_SECONDS = 0.25
_FEWEST_FRAMES = 4  # In a window. With fewer, one kind of frame or another decides its size.
_FEWEST_WINDOWS = 8
_MOST_SURGES = 3
_LEAST_GROWTH, _DEVIATIONS = 0.3, 6


def unseen_surges(sizes: Sequence[tuple[float, int]], seen: Sequence[float]) -> list[float]:
    """The middles of the strongest few surges in which none of the `seen` times falls.

    `sizes` has the time and the bytes of each frame that is not a keyframe.
    """
    if len(sizes) < _FEWEST_FRAMES * _FEWEST_WINDOWS:
        return []
    times, size = np.array(sorted(sizes)).T
    count = max(round(_WINDOW_SECONDS * len(times) / max(times[-1] - times[0], 1)), _FEWEST_FRAMES)
    if len(times) < count * _FEWEST_WINDOWS:
        return []
    windows = np.lib.stride_tricks.sliding_window_view(size, count)
    # Less the largest frame, since a cut or a flash swells only one.
    level = windows.sum(axis=1) - windows.max(axis=1)
    usual = np.median(level)
    rise = level - usual
    # In a busy scene the sizes vary so much that only their doubling can be asked for.
    swollen = rise > min(_LEAST_GROWTH * usual + _DEVIATIONS * np.median(np.abs(rise)), usual)
    middles = times[count // 2 :][: len(level)]
    found = []
    for first, end in runs(swollen):
        strong = middles[first:end][rise[first:end] > rise[first:end].max() / 2]
        if end - first > count / 2 and not any(strong[0] <= time <= strong[-1] for time in seen):
            found.append((rise[first:end].max(), float(strong[len(strong) // 2])))
    return sorted(time for _, time in sorted(found)[-_MOST_SURGES:])
