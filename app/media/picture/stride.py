"""Which of a file's frames fast motion can do without."""

import math
from collections import deque
from fractions import Fraction

from app.media.reading.decoder import REORDER_LIMIT_FRAMES


class Stride:
    """The source times that will be asked for: `first`, and every `step` seconds after it."""

    def __init__(self, first: Fraction, step: Fraction) -> None:
        self._first, self._step = first, step
        self._seen: deque[Fraction] = deque(maxlen=REORDER_LIMIT_FRAMES)

    def __contains__(self, source_time: Fraction) -> bool:
        return source_time >= self._first and (source_time - self._first) % self._step == 0

    def may_show(self, frame_time: Fraction) -> bool:
        """Whether a frame may be the nearest to one of the times. Ask of each frame, in decoding order.

        It goes by the neighbours that have come already, and not by the rate, which may vary.
        """
        before = max((time for time in self._seen if time < frame_time), default=None)
        after = min((time for time in self._seen if time > frame_time), default=None)
        self._seen.append(frame_time)
        if before is None or after is None:
            return True
        low, high = (((frame_time + other) / 2 - self._first) / self._step for other in (before, after))
        return math.ceil(low) <= high
