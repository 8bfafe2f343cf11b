"""Decoding a pair of neighbouring frames for each second, from as few packets as possible."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain

from app.base.time import Span
from app.media.reading.container import fraction
from app.media.reading.decoder import TimedFrame, TimedPacket, VideoDecoder

STEP_SECONDS = 1
# A keyframe is used as a sample if it comes at most this much before or after the sample is due.
_EARLY_SECONDS, LATE_SECONDS = Fraction(2, 5), Fraction(1, 4)
LOOKAHEAD_SECONDS = Fraction(1, 2)


@dataclass(frozen=True)
class _Plan:
    """The packets to decode for one sample, and the times of its two frames."""

    packets: list[TimedPacket]
    skips_packets: bool
    source_time: Fraction
    next_time: Fraction


class NeedsEarlierFrames(Exception):
    """A keyframe could not be decoded by itself, as in streams that use gradual intra refresh."""


Pair = tuple[TimedFrame, TimedFrame]


def sparse_pairs(decoder: VideoDecoder, stored: Iterator[TimedPacket], span: Span) -> Iterator[Pair]:
    """A pair for each sample that is due within the span. `stored` is the packets in decoding order."""
    plans = _plans(stored, span, 1 / decoder.picture.rate)
    due: deque[_Plan] = deque()
    first: TimedFrame | None = None
    for timed in _decoded(decoder, plans, due):
        if first and (timed is None or (len(due) > 1 and timed.source_time >= due[1].source_time)):
            yield first, first
            first = None
            due.popleft()
        if timed is None:
            if any(plan.skips_packets for plan in due):
                raise NeedsEarlierFrames
            due.clear()
            continue
        if first is None:
            while len(due) > 1 and timed.source_time >= due[1].source_time:
                due.popleft()  # Its frame could not be decoded.
            if due and timed.source_time >= due[0].source_time:
                first = timed
        if first and timed.source_time >= due[0].next_time:
            yield first, timed
            first = None
            due.popleft()


def _decoded(decoder: VideoDecoder, plans: Iterator[_Plan], due: deque[_Plan]) -> Iterator[TimedFrame | None]:
    """The frames of the planned packets, with None each time that the decoder has been drained."""
    for plan in plans:
        if plan.skips_packets:
            yield from [*decoder.drain(), None]
        due.append(plan)
        for timed in plan.packets:
            yield from decoder.decode(timed, wanted=plan.source_time <= timed.source_time)
    yield from [*decoder.drain(), None]


def _plans(stored: Iterator[TimedPacket], due: Span, frame_seconds: Fraction) -> Iterator[_Plan]:
    """For each sample, the packets to decode. All others are dropped before the decoder sees them."""
    buffered: list[TimedPacket] = []
    due_time = due.start
    for timed in chain(stored, [None]):
        if timed:
            buffered.append(timed)
        while buffered and (timed is None or _decoding_time(timed) > due_time + LOOKAHEAD_SECONDS):
            if due_time >= due.end:
                return
            plan = _plan(buffered, due_time, frame_seconds)
            if plan is None:
                break
            yield replace(plan, skips_packets=True) if due_time == due.start > 0 else plan
            due_time = plan.source_time + STEP_SECONDS


def _decoding_time(timed: TimedPacket) -> Fraction:
    """The packet's decoding time, in source time. No later packet is displayed before it."""
    packet = timed.packet
    if packet.dts is None or packet.pts is None:
        return timed.source_time
    return timed.source_time - (packet.pts - packet.dts) * fraction(packet.time_base)


def _plan(buffered: list[TimedPacket], due_time: Fraction, frame_seconds: Fraction) -> _Plan | None:
    """Choose the next sample from the `buffered` packets, and remove those that it uses or skips."""
    displayed = [(t.source_time, i) for i, t in enumerate(buffered) if not t.packet.is_discard]
    keyframes = [
        (time, i)
        for time, i in displayed
        if buffered[i].packet.is_keyframe and -_EARLY_SECONDS < time - due_time <= LATE_SECONDS
    ]
    later = [(time, i) for time, i in displayed if time >= due_time]
    if not keyframes and not later:
        return None
    source_time, index = min(keyframes, key=lambda key: abs(key[0] - due_time)) if keyframes else min(later)
    start = max(
        (
            i
            for i in range(index + 1)
            if buffered[i].packet.is_keyframe and buffered[i].source_time <= source_time
        ),
        default=0,
    )
    # The pair's second frame is the first later one in decoding order, which is the cheapest to decode. A
    # packet only half a frame later is this frame's second field, and does not count.
    just_after = (
        (time, i)
        for time, i in displayed
        if i >= start and frame_seconds * 3 / 4 < time - source_time <= LOOKAHEAD_SECONDS
    )
    next_time, last = next(just_after, (source_time, index))
    last = max(last, index)
    if (
        last + 1 < len(buffered)
        and 0 < buffered[last + 1].source_time - buffered[last].source_time < frame_seconds * 3 / 4
    ):
        last += 1
    # After skipping packets, frames displayed before the keyframe may refer to those that were skipped.
    chosen = [
        t for t in buffered[start : last + 1] if not start or t.source_time >= buffered[start].source_time
    ]
    del buffered[: last + 1]
    return _Plan(chosen, start > 0, source_time, next_time)
