"""A picture's frame rate, from runs of its timestamps."""

import statistics
from collections.abc import Iterable, Sequence
from fractions import Fraction

from av.video.stream import VideoStream

from app.base.time import SLOW_RATE, STANDARD_RATES
from app.media.reading.container import fraction

RUN_FRAMES = 24
_FASTEST = 1000  # For a stream of one frame, FFmpeg may give the rate at which its clock ticks.


def alike(rate: Fraction, other: Fraction) -> bool:
    """Whether two rates agree within a clock's jitter. The tolerance is small enough to tell 24 from 25."""
    return abs(rate - other) <= other * Fraction(3, 100)


def run_rate[Time: (int, Fraction)](times: Sequence[Time]) -> Fraction | None:
    """The rate of frames at these rising times, ignoring dropped frames.

    None if there are too few to tell.
    """
    # Two frames at a time, since film on video alternates between a long frame and a short one.
    pairs = [later - earlier for earlier, later in zip(times, times[2:], strict=False) if later > earlier]
    if not pairs:
        return None
    middle = statistics.median_low(pairs)
    usual = [pair for pair in pairs if abs(pair - middle) * 5 <= middle]
    return Fraction(2 * len(usual)) / sum(usual)


def starting_rate(video: VideoStream, packet_rate: Fraction | None) -> Fraction:
    """FFmpeg's guess, unless the first frames come more slowly: it may guess a multiple of the true rate."""
    stated = (fraction(video.guessed_rate), fraction(video.average_rate))
    rate = next((one for one in stated if 0 < one <= _FASTEST), Fraction(30))
    if packet_rate and packet_rate < rate * 3 / 4:
        return min(rate, max(_rounded_rate(packet_rate, stated), stated[1]))
    return rate


def usual_rate(rates: Sequence[Fraction], stated: Iterable[Fraction]) -> Fraction:
    """The rate of most of a recording, from `rates` measured at even steps of time.

    A `stated` rate is more exact, and is used if it agrees. Screen recordings and calls drop to a few frames
    a second while nothing moves. Such stretches lose nothing on a faster timeline, so they count only if they
    are nearly the whole recording.
    """
    fast = [rate for rate in rates if rate >= SLOW_RATE]
    counted = fast if len(fast) * 10 >= len(rates) else rates
    middle = statistics.median_high(counted)
    return _rounded_rate(statistics.mean(rate for rate in counted if alike(rate, middle)), stated)


def _rounded_rate(measured: Fraction, stated: Iterable[Fraction]) -> Fraction:
    """A stated or standard rate that is close to the measured one, or else the measured one.

    It must be very close, because a header's rate may be an average over slow and fast stretches.
    """
    nearest = min(STANDARD_RATES, key=lambda standard: abs(standard - measured))
    close = (rate for rate in (*stated, nearest) if abs(rate - measured) <= measured / 200)
    return min(next(close, measured.limit_denominator(1001) or measured), Fraction(_FASTEST))
