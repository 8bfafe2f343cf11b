"""About one small picture a second, for analysis, decoding as little as the file allows."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import chain, groupby, islice, pairwise
from operator import le

from av.video.frame import VideoFrame

from app.base.arrays import Image
from app.base.time import ZERO, Span
from app.edit.take import MediaFile
from app.media.analysis import repeats
from app.media.analysis.bitrate_peaks import unsampled_peaks
from app.media.analysis.frame_pairs import (
    LATE_SECONDS,
    LOOKAHEAD_SECONDS,
    STEP_SECONDS,
    NeedsEarlierFrames,
    Pair,
    sparse_pairs,
)
from app.media.picture.conform import Conformer, Fit, Target, to_image
from app.media.reading.decoder import TimedFrame, TimedPacket, VideoDecoder

WHOLE = Span(ZERO, Fraction(10**9))
_PIECE_SECONDS = 10
_INTRA_REFRESH_SECONDS = 10  # The longest that gradual intra refresh takes to build a whole picture.
_INTRA_TRIAL_FRAMES = 4
# After this many suspected repeats in a row prove false, the rest of the piece's are not checked.
_REPEAT_TRIALS = 3


@dataclass(frozen=True)
class Sample:
    source_time: float
    image: Image
    next_image: Image  # A moment later, to measure motion. The same image where there is none.
    interval_seconds: float
    frame: VideoFrame  # What `image` was made from.


def pieces(media: MediaFile, seconds: int = _PIECE_SECONDS) -> list[Span]:
    """Spans of source time that can be sampled independently, in any order."""
    starts = range(0, max(round(media.duration / seconds), 1) * seconds, seconds)
    return [Span(Fraction(start), Fraction(end)) for start, end in pairwise([*starts, WHOLE.end])]


def samples(decoder: VideoDecoder, piece: Span = WHOLE, *, longest_side: int) -> Iterator[Sample]:
    """The piece's samples, mostly in time order.

    Two kinds come last: extra samples at peaks of the bit rate, and samples whose next frame was a suspected
    repeat, which need more decoding.
    """
    start, end = _piece_boundary(decoder, piece.start), _piece_boundary(decoder, piece.end)
    if start >= end:
        return
    conform = Conformer(Target(longest_side, longest_side, Fit.OWN_SHAPE, rgb=True), decoder.pixel_aspect)
    suspects = []
    for sample, in_a_second in _with_change(_as_samples(_pairs(decoder, Span(start, end)), conform)):
        to_next_frame = repeats.change(sample.image, sample.next_image)
        if sample.interval_seconds and repeats.may_be_repeat(to_next_frame, in_a_second):
            suspects.append(sample)
        else:
            yield sample
    yield from _with_repeats_replaced(
        decoder, sorted(suspects, key=lambda sample: sample.source_time), conform
    )


def _as_samples(pairs: Iterable[Pair], conform: Conformer) -> Iterator[Sample]:
    for one, other in pairs:
        image = to_image(conform(one.frame))
        next_image = image if other is one else to_image(conform(other.frame))
        interval = float(other.source_time - one.source_time) if next_image.shape == image.shape else 0.0
        yield Sample(float(one.source_time), image, next_image if interval else image, interval, one.frame)


def _with_change(found: Iterator[Sample]) -> Iterator[tuple[Sample, float]]:
    """Each sample with how much it differs from the next. The last is compared with the one before it."""
    change = math.inf
    for sample, following in pairwise(chain(found, [None])):
        assert sample is not None
        change = repeats.change(sample.image, following.image) if following else change
        yield sample, change


def _with_repeats_replaced(
    decoder: VideoDecoder, suspects: list[Sample], conform: Conformer
) -> Iterator[Sample]:
    """The samples, each with a repeated `next_image` replaced by a new picture. A repeat hides all motion."""
    misses = 0
    for _, group in groupby(suspects, key=lambda s: decoder.keyframe_before(Fraction(s.source_time))):
        sharing = list(group)  # They follow one keyframe, so one run of decoding serves them all.
        start, end = Fraction(sharing[0].source_time), Fraction(sharing[-1].source_time) + STEP_SECONDS
        frames = decoder.frames_from(
            start, partial(le, start), end, max(start - _INTRA_REFRESH_SECONDS, ZERO)
        )
        for sample in sharing:
            new = _new_picture(sample, frames, conform) if misses < _REPEAT_TRIALS else None
            misses = 0 if new else misses + 1
            yield (
                replace(sample, next_image=new.image, interval_seconds=new.interval_seconds)
                if new
                else sample
            )


def _new_picture(
    sample: Sample, frames: Iterator[TimedFrame], conform: Conformer
) -> repeats.NewPicture | None:
    later = (
        (float(time), to_image(conform(frame))) for time, frame in frames if float(time) > sample.source_time
    )
    refinement = repeats.change(sample.image, sample.next_image)
    new = repeats.after_repeats(sample.source_time, sample.image, later, refinement)
    # A picture that changed and came back, as in a flicker, was no repeat.
    return new if new and new.source_time - sample.source_time > sample.interval_seconds + 1e-6 else None


def _piece_boundary(decoder: VideoDecoder, source_time: Fraction) -> Fraction:
    """The keyframe near this time. Pieces meet at keyframes, so that no two decode the same frames."""
    keyframe = decoder.keyframe_near(source_time) if source_time < WHOLE.end else None
    return WHOLE.end if keyframe is None else keyframe


def _pairs(decoder: VideoDecoder, span: Span) -> Iterator[Pair]:
    due = _due(span)
    if decoder.has_display_times:
        try:
            for pair in _quick_pairs(decoder, span):
                due = Span(max(due.start, pair[0].source_time + STEP_SECONDS), due.end)
                yield pair
            return
        except NeedsEarlierFrames:
            pass
    yield from _decoded_pairs(decoder, due)


def _due(span: Span) -> Span:
    """The part of a piece in which samples may be due. A later one would duplicate the next piece's first."""
    return Span(span.start, max(span.end - LATE_SECONDS, (span.start + span.end) / 2))


def _quick_pairs(decoder: VideoDecoder, span: Span) -> Iterator[Pair]:
    """Pairs from as few packets as possible, and then one for each peak of the bit rate that they missed."""
    stored = decoder.packets_from(span.start)
    first_packets = list(islice(stored, _INTRA_TRIAL_FRAMES))
    if len(first_packets) == _INTRA_TRIAL_FRAMES and all(timed.packet.is_keyframe for timed in first_packets):
        # Intra-only files are huge, so it is fastest to seek to each sample and never read the rest.
        due = _due(span)
        while pair := next(_decoded_pairs(decoder, due), None):
            yield pair
            due = Span(pair[0].source_time + STEP_SECONDS, due.end)
        return
    sizes: list[tuple[float, int]] = []
    sampled_times = [float(span.end)]

    def noting_sizes() -> Iterator[TimedPacket]:
        for timed in chain(first_packets, stored):
            if timed.packet.is_keyframe and timed.source_time >= span.end:
                return
            # After a seek, frames displayed before the keyframe may refer to packets that were not read.
            if not span.start or timed.source_time >= first_packets[0].source_time:
                if not timed.packet.is_keyframe and not timed.packet.is_discard:
                    sizes.append((float(timed.source_time), timed.packet.size))
                yield timed

    for pair in sparse_pairs(decoder, noting_sizes(), _due(span)):
        sampled_times.append(float(pair[0].source_time))
        yield pair
    for peak in unsampled_peaks(sizes, sampled_times):
        yield from islice(_decoded_pairs(decoder, Span(Fraction(peak - 0.001), span.end)), 1)


def _decoded_pairs(decoder: VideoDecoder, due: Span) -> Iterator[Pair]:
    """Pairs found by decoding every frame in turn, which is slow but works for any stream."""
    if (due_time := due.start) >= due.end:
        return
    # Without these bounds, each piece of a long damaged stretch would read through the whole of that stretch.
    until, earliest = due.end + STEP_SECONDS, max(due.start - _INTRA_REFRESH_SECONDS, ZERO)
    first: TimedFrame | None = None
    for timed in decoder.frames_from(due_time, lambda time: time >= due.start, until, earliest):
        if first:
            yield first, timed if timed.source_time - first.source_time <= LOOKAHEAD_SECONDS else first
            first = None
        if due_time >= due.end or timed.source_time >= due.end + LATE_SECONDS:
            return
        if timed.source_time >= due_time:
            first, due_time = timed, timed.source_time + STEP_SECONDS
    if first:
        yield first, first
