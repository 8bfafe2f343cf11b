"""What a file's packets tell without decoding: where its keyframes are, and where cuts may be."""

from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.base.time import ZERO, Span
from app.edit.finish import Codec
from app.edit.take import MediaFile
from app.media.reading.decoder import VideoDecoder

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

    def may_hold_a_cut(self, source_span: Span, times_nearby: float) -> bool:
        """A new shot cannot be predicted from the frame before. It gets an early keyframe, or a large packet.

        Large means `times_nearby` times the largest packets around it. A cut that falls exactly on a
        keyframe that was due anyway leaves no sign.
        """
        first, end = np.searchsorted(self.times, [float(source_span.start), float(source_span.end)]).tolist()
        if end - first < _FEW_FRAMES:
            return True
        last, width = end + _REORDERED_FRAMES, end - first + _REORDERED_FRAMES
        # Encoders repeat a pattern of sizes, so the largest packet is compared with the largest nearby.
        starts = (first - 2 * width, first - width, last, last + width)
        nearby = [
            self._largest(start, start + width) for start in starts if 0 <= start <= len(self.times) - width
        ]
        is_large = len(nearby) < 2 or self._largest(first, last) > times_nearby * np.median(nearby)
        return bool(is_large or self._is_early_keyframe[first:last].any())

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
