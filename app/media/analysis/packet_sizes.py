"""What a file's packets tell without decoding: where its keyframes are, and where cuts may be."""

from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.base.time import ZERO, Span
from app.edit.finish import Codec
from app.edit.take import MediaFile
from app.media.reading.decoder import VideoDecoder

_SLOW_RATE = 10  # Frames a second. Below it, another group of pictures costs little.
_OPENING_PACKETS = 4
_REORDERED_FRAMES = 4  # The large packet of a cut can be shown this many frames after it.
_FEW_FRAMES = 8  # Among so few, no packet stands out, and decoding them all costs little.


@dataclass(frozen=True)
class Packets:
    """A row for each frame, in the order shown."""

    times: FloatArray  # In source time.
    sizes: FloatArray
    is_keyframe: NDArray[np.bool_]
    can_be_copied: bool  # By an export.

    def cut_candidates(self, source_span: Span, times_nearby: float) -> Span | None:
        """The part of the span where the packets show signs of a cut, if any.

        A new shot cannot be predicted from the frame before, so it gets an early keyframe, or a packet that
        is `times_nearby` as large as the largest around it. A cut that falls exactly on a keyframe that was
        due anyway leaves no sign.
        """
        first, end = np.searchsorted(self.times, [float(source_span.start), float(source_span.end)]).tolist()
        last, width = end + _REORDERED_FRAMES, end - first + _REORDERED_FRAMES
        # Encoders repeat a pattern of sizes, so a packet is compared with the largest nearby.
        starts = (first - 2 * width, first - width, last, last + width)
        nearby = [self._largest(at, at + width) for at in starts if 0 <= at <= len(self.times) - width]
        if end - first < _FEW_FRAMES or len(nearby) < 2:
            return source_span
        rows = slice(first, last)
        is_large = (self.sizes[rows] > times_nearby * np.median(nearby)) & ~self.is_keyframe[rows]
        if not len(signs := first + np.flatnonzero(is_large | self._is_early_keyframe[rows])):
            return None
        before = max(int(signs[0]) - _REORDERED_FRAMES - 1, 0)
        after = Fraction(self.times[signs[-1] + 1]) if signs[-1] + 1 < len(self.times) else source_span.end
        return source_span.overlap(Span(Fraction(self.times[before]), after))

    def cheap_start(self, source_span: Span) -> Fraction:
        """The keyframe before the span. Any earlier frame would cost a whole group of pictures more."""
        keyframes = np.flatnonzero(self.is_keyframe[: np.searchsorted(self.times, float(source_span.start))])
        if not len(keyframes) or len(self.times) < _SLOW_RATE * self.times[-1]:
            return ZERO
        return Fraction(self.times[keyframes[-1]])

    def _largest(self, first: int, end: int) -> float:
        """Of the packets that are no keyframes."""
        return float(self.sizes[first:end][~self.is_keyframe[first:end]].max(initial=0))

    @cached_property
    def _is_early_keyframe(self) -> NDArray[np.bool_]:
        """Whether it came sooner than most do. With only a few keyframes, any may have."""
        rows, is_early = np.flatnonzero(self.is_keyframe), np.zeros(len(self.times), bool)
        waits = np.diff(rows)
        is_early[rows[1:]] = waits < np.quantile(waits, 0.9, method="higher") if len(waits) > 2 else True
        return is_early


def read_packets(media: MediaFile) -> Packets | None:
    """None where every frame is a keyframe. Sizes then tell nothing, and such files are slow to read."""
    with closing(VideoDecoder(media)) as decoder:
        if all(packet.is_keyframe for _, packet in islice(decoder.packets_from(ZERO), _OPENING_PACKETS)):
            return None
        rows = [(float(time), packet.size, packet.is_keyframe) for time, packet in decoder.packets_from(ZERO)]
        times, sizes, is_keyframe = np.array(sorted(rows), float).T
        return Packets(times, sizes, is_keyframe > 0, decoder.codec.name in (Codec.H264, Codec.HEVC))
