"""The fewest packets that give a pair of frames each second, and decoding only those."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain

from app.base.time import Span
from app.media.reading.container import fraction
from app.media.reading.decoder import TimedFrame, TimedPacket, VideoDecoder

STEP_SECONDS = 1
# How far from its due time a keyframe may stand in.
_EARLY_SECONDS, LATE_SECONDS = Fraction(2, 5), Fraction(1, 4)
LOOKAHEAD_SECONDS = Fraction(1, 2)


@dataclass(frozen=True)
class _Plan:
    packets: list[TimedPacket]
    after_a_jump: bool
    source_time: Fraction
    next_time: Fraction


class NeedsEarlierFrames(Exception):
    """A keyframe gave no picture by itself, as with streams that refresh a strip at a time."""


Pair = tuple[TimedFrame, TimedFrame]


def skimmed_pairs(decoder: VideoDecoder, stored: Iterator[TimedPacket], span: Span) -> Iterator[Pair]:
    """One for each second that falls due in the span."""
    plans = _plans(stored, span, 1 / decoder.picture.rate)
    due: deque[_Plan] = deque()
    first: TimedFrame | None = None
    for timed in _decoded(decoder, plans, due):
        if first and (timed is None or (len(due) > 1 and timed.source_time >= due[1].source_time)):
            yield first, first
            first = None
            due.popleft()
        if timed is None:
            if any(plan.after_a_jump for plan in due):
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
    """The planned packets' frames, and None each time that the decoder has been emptied."""
    for plan in plans:
        if plan.after_a_jump:
            yield from [*decoder.drain(), None]
        due.append(plan)
        for timed in plan.packets:
            yield from decoder.decode(timed, wanted=plan.source_time <= timed.source_time)
    yield from [*decoder.drain(), None]


def _plans(stored: Iterator[TimedPacket], due: Span, frame_seconds: Fraction) -> Iterator[_Plan]:
    """For each sample, the packets to decode. All others are dropped before the decoder sees them."""
    held: list[TimedPacket] = []
    due_time = due.start
    for timed in chain(stored, [None]):
        if timed:
            held.append(timed)
        while held and (timed is None or _decoding_time(timed) > due_time + LOOKAHEAD_SECONDS):
            if due_time >= due.end:
                return
            plan = _plan(held, due_time, frame_seconds)
            if plan is None:
                break
            yield replace(plan, after_a_jump=True) if due_time == due.start > 0 else plan
            due_time = plan.source_time + STEP_SECONDS


def _decoding_time(timed: TimedPacket) -> Fraction:
    """No packet after this one is shown before this time."""
    packet = timed.packet
    if packet.dts is None or packet.pts is None:
        return timed.source_time
    return timed.source_time - (packet.pts - packet.dts) * fraction(packet.time_base)


def _plan(held: list[TimedPacket], due_time: Fraction, frame_seconds: Fraction) -> _Plan | None:
    """Choose the next sample from `held`, and remove the packets that it uses or passes."""
    shown = [(t.source_time, i) for i, t in enumerate(held) if not t.packet.is_discard]
    keyframes = [
        (time, i)
        for time, i in shown
        if held[i].packet.is_keyframe and -_EARLY_SECONDS < time - due_time <= LATE_SECONDS
    ]
    later = [(time, i) for time, i in shown if time >= due_time]
    if not keyframes and not later:
        return None
    source_time, index = min(keyframes, key=lambda key: abs(key[0] - due_time)) if keyframes else min(later)
    start = max(
        (i for i in range(index + 1) if held[i].packet.is_keyframe and held[i].source_time <= source_time),
        default=0,
    )
    # The first later frame in decoding order costs least. Half a frame on is only this one's second field.
    soon = (
        (time, i)
        for time, i in shown
        if i >= start and frame_seconds * 3 / 4 < time - source_time <= LOOKAHEAD_SECONDS
    )
    next_time, last = next(soon, (source_time, index))
    last = max(last, index)
    if (
        last + 1 < len(held)
        and 0 < held[last + 1].source_time - held[last].source_time < frame_seconds * 3 / 4
    ):
        last += 1
    # After a jump, frames shown before the keyframe may lean on what was dropped.
    chosen = [t for t in held[start : last + 1] if not start or t.source_time >= held[start].source_time]
    del held[: last + 1]
    return _Plan(chosen, start > 0, source_time, next_time)
