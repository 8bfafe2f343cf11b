"""About one small picture a second, for analysis, decoding as little as the file allows."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, islice, pairwise

from app.base.arrays import Image
from app.base.time import ZERO, Span
from app.edit.take import MediaFile
from app.media.conform import Conformer, Fit, Target, to_image
from app.media.decoder import TimedFrame, TimedPacket, VideoDecoder
from app.media.surges import unseen_surges

STEP_SECONDS = 1
WHOLE = Span(ZERO, Fraction(10**9))
_PIECE_SECONDS = 10
_INTRA_TRIAL_FRAMES = 4
_EARLY, _LATE = Fraction(2, 5), Fraction(1, 4)  # How far from its due time a keyframe may stand in.
_LOOKAHEAD_SECONDS = Fraction(1, 2)


@dataclass(frozen=True)
class Sample:
    source_time: float
    image: Image
    next_image: Image  # A moment later, to measure motion. The same image where there is none.
    interval_seconds: float


@dataclass(frozen=True)
class _Plan:
    packets: list[TimedPacket]
    after_a_jump: bool
    source_time: Fraction
    next_time: Fraction


class _NeedsEarlierFrames(Exception):
    """A keyframe gave no picture by itself, as with streams that refresh a strip at a time."""


_Pair = tuple[TimedFrame, TimedFrame]


def pieces(media: MediaFile, seconds: int = _PIECE_SECONDS) -> list[Span]:
    """Spans of source time that can be sampled apart, and in any order."""
    starts = range(0, max(round(media.duration / seconds), 1) * seconds, seconds)
    return [Span(Fraction(start), Fraction(end)) for start, end in pairwise([*starts, WHOLE.end])]


def samples(decoder: VideoDecoder, piece: Span = WHOLE, *, longest_side: int) -> Iterator[Sample]:
    """In order, and then a closer look at anything that seems to have happened between two of them."""
    start, end = _cut_at(decoder, piece.start), _cut_at(decoder, piece.end)
    if start >= end:
        return
    conform = Conformer(Target(longest_side, longest_side, Fit.OWN_SHAPE, rgb=True), decoder.pixel_aspect)
    for one, other in _pairs(decoder, Span(start, end)):
        image = to_image(conform(one.frame))
        next_image = image if other is one else to_image(conform(other.frame))
        interval = float(other.source_time - one.source_time) if next_image.shape == image.shape else 0.0
        yield Sample(float(one.source_time), image, next_image if interval else image, interval)


def _cut_at(decoder: VideoDecoder, source_time: Fraction) -> Fraction:
    """Pieces meet at keyframes, so that no two decode the same frames."""
    keyframe = decoder.keyframe_near(source_time) if source_time < WHOLE.end else None
    return WHOLE.end if keyframe is None else keyframe


def _pairs(decoder: VideoDecoder, span: Span) -> Iterator[_Pair]:
    due = _due(span)
    if decoder.has_display_times:
        try:
            for pair in _quick_pairs(decoder, span):
                due = Span(max(due.start, pair[0].source_time + STEP_SECONDS), due.end)
                yield pair
            return
        except _NeedsEarlierFrames:
            pass
    yield from _decoded_pairs(decoder, due)


def _due(span: Span) -> Span:
    """When this piece's samples may fall due. A later one would be the next piece's first."""
    return Span(span.start, max(span.end - _LATE, (span.start + span.end) / 2))


def _quick_pairs(decoder: VideoDecoder, span: Span) -> Iterator[_Pair]:
    stored = decoder.packets_from(span.start)
    opening = list(islice(stored, _INTRA_TRIAL_FRAMES))
    if len(opening) == _INTRA_TRIAL_FRAMES and all(timed.packet.is_keyframe for timed in opening):
        # Such files are huge, so seeking saves more than anything: most of the file is never read.
        due = _due(span)
        while pair := next(_decoded_pairs(decoder, due), None):
            yield pair
            due = Span(pair[0].source_time + STEP_SECONDS, due.end)
        return
    sizes: list[tuple[float, int]] = []
    seen = [float(span.end)]

    def weighed() -> Iterator[TimedPacket]:
        for timed in chain(opening, stored):
            if timed.packet.is_keyframe and timed.source_time >= span.end:
                return
            # After a jump, frames shown before the keyframe may lean on what was dropped.
            if not span.start or timed.source_time >= opening[0].source_time:
                if not timed.packet.is_keyframe and not timed.packet.is_discard:
                    sizes.append((float(timed.source_time), timed.packet.size))
                yield timed

    for pair in _planned_pairs(decoder, _plans(weighed(), _due(span), 1 / decoder.picture.rate)):
        seen.append(float(pair[0].source_time))
        yield pair
    for surge in unseen_surges(sizes, seen):
        yield from islice(_decoded_pairs(decoder, Span(Fraction(surge - 0.001), span.end)), 1)


def _decoded_pairs(decoder: VideoDecoder, due: Span) -> Iterator[_Pair]:
    """By decoding straight on, which any stream allows."""
    due_time = due.start
    first: TimedFrame | None = None
    for timed in decoder.frames_from(due_time, lambda time: time >= due.start) if due_time < due.end else ():
        if first:
            yield first, timed if timed.source_time - first.source_time <= _LOOKAHEAD_SECONDS else first
            first = None
        if due_time >= due.end or timed.source_time >= due.end + _LATE:
            return
        if timed.source_time >= due_time:
            first, due_time = timed, timed.source_time + STEP_SECONDS
    if first:
        yield first, first


def _planned_pairs(decoder: VideoDecoder, plans: Iterator[_Plan]) -> Iterator[_Pair]:
    due: deque[_Plan] = deque()
    first: TimedFrame | None = None
    for timed in _decoded(decoder, plans, due):
        if first and (timed is None or (len(due) > 1 and timed.source_time >= due[1].source_time)):
            yield first, first
            first = None
            due.popleft()
        if timed is None:
            if any(plan.after_a_jump for plan in due):
                raise _NeedsEarlierFrames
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
        while held and (timed is None or _decoding_time(timed) > due_time + _LOOKAHEAD_SECONDS):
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
    return timed.source_time - (packet.pts - packet.dts) * Fraction(packet.time_base)


def _plan(held: list[TimedPacket], due_time: Fraction, frame_seconds: Fraction) -> _Plan | None:
    """Choose the next sample from `held`, and remove the packets that it uses or passes."""
    shown = [(t.source_time, i) for i, t in enumerate(held) if not t.packet.is_discard]
    keyframes = [
        (time, i) for time, i in shown if held[i].packet.is_keyframe and -_EARLY < time - due_time <= _LATE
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
        if i >= start and frame_seconds * 3 / 4 < time - source_time <= _LOOKAHEAD_SECONDS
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
