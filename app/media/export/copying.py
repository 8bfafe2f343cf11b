"""Finding the stretches of the cut that can be copied from the sources without decoding them."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from app.base.time import Span, nearest_frame
from app.edit.finish import Codec
from app.edit.output.pieces import frames_of
from app.edit.take import Clip, MediaFile
from app.media.reading.decoder import REORDER_LIMIT_FRAMES, VideoDecoder
from app.media.reading.nal import Header, Unjoinable, read_header

# Those that phones, televisions and browsers decode in hardware.
_ORDINARY_PROFILES = {
    Codec.H264: {"Constrained Baseline", "Baseline", "Main", "High"},
    Codec.HEVC: {"Main", "Main 10"},
}
_SHORTEST_COPY_FRAMES = 4  # Each costs a keyframe after it.


@dataclass(frozen=True)
class Copy:
    media: MediaFile
    header: Header
    source_time: Fraction  # Of the keyframe that it starts on.
    order: tuple[int, ...]  # The output frame of each packet, in decoding order.
    size_bytes: int

    @property
    def frames(self) -> range:
        return range(self.order[0], self.order[0] + len(self.order))

    @property
    def delay_frames(self) -> int:
        """How far decoding must run ahead of showing."""
        return max(decoded - shown for decoded, shown in zip(self.frames, self.order, strict=True))


class _Stored(NamedTuple):
    source_time: Fraction
    size_bytes: int
    is_entry: bool
    is_usable: bool


def _header(decoder: VideoDecoder) -> Header | None:
    """None unless the stream is of a kind that may be copied."""
    codec = decoder.codec
    if codec.name in _ORDINARY_PROFILES and decoder.has_display_times:
        with suppress(Unjoinable):
            header = read_header(Codec(codec.name), codec.extradata or b"")
            return header if codec.profile in _ORDINARY_PROFILES[header.codec] else None
    return None


def find_copies(clip: Clip, spans: Sequence[tuple[Span, Fraction]], rate: Fraction) -> Iterator[Copy]:
    """`spans` are in take time, each with the output time at which it starts."""
    with closing(VideoDecoder(clip.media)) as decoder:
        if (header := _header(decoder)) is None:
            return
        for span, output_start in spans:
            first, step = clip.to_source_time(span.start), 1 / (rate * clip.stretch)
            times = [first + number * step for number in range(len(frames_of(span, rate)))]
            stored = _stored(decoder, header, times[0], times[-1] + step)
            for index, order in _stretches(header, stored, times, nearest_frame(output_start, rate)):
                start = stored[index].source_time
                size = sum(one.size_bytes for one in stored[index : index + len(order)])
                yield Copy(clip.media, header, start, order, size)


def _stored(decoder: VideoDecoder, header: Header, start: Fraction, end: Fraction) -> list[_Stored]:
    """In decoding order, and far enough past `end` to hold every frame before it."""
    found, beyond = [], 0
    for source_time, packet in decoder.packets_from(start):
        try:
            is_entry = header.is_entry(memoryview(packet))
        except Unjoinable:
            return []  # Encoding conceals damage, and reports it.
        # An H.264 keyframe that is no entry needs units that the copy leaves out, for a player to seek to it.
        is_usable = not (packet.is_discard or packet.is_corrupt) and (is_entry or not packet.is_keyframe)
        # The file's header changes here, and says nothing of what follows.
        if packet.has_sidedata("new_extradata"):
            return []
        found.append(_Stored(source_time, packet.size, is_entry, is_usable))
        if (beyond := beyond + (source_time > end)) > REORDER_LIMIT_FRAMES:
            break
    return found


def _stretches(
    header: Header, stored: list[_Stored], times: list[Fraction], first_frame: int
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """The index of each stretch's first packet, and its packets' output frames."""
    frames = _output_frames(stored, times, first_frame)
    index = 0
    while index < len(stored):
        order, after = _longest_from(header, stored, frames, index)
        if len(order) >= _SHORTEST_COPY_FRAMES:
            yield index, order
            index = after
        else:
            index += 1


def _output_frames(stored: list[_Stored], times: list[Fraction], first_frame: int) -> dict[int, int]:
    """By packet index, the output frame to which that packet is the nearest. The last, if several."""
    shown = sorted((one.source_time, index) for index, one in enumerate(stored))
    midpoints = [(a[0] + b[0]) / 2 for a, b in pairwise(shown)]
    frames, at = {}, bisect_left(midpoints, times[0])
    for frame, time in enumerate(times if shown else (), first_frame):
        while at < len(midpoints) and midpoints[at] < time:
            at += 1
        frames[shown[at][1]] = frame
    return frames


def _longest_from(
    header: Header, stored: list[_Stored], frames: dict[int, int], start: int
) -> tuple[tuple[int, ...], int]:
    """Packets can stop anywhere in decoding order, so a copy ends wherever its frames leave no hole."""
    if not stored[start].is_entry:
        return (), start
    order: list[int] = []
    count, after, latest = 0, start, -math.inf
    for index in range(start, len(stored)):
        if stored[index].source_time < stored[start].source_time:
            if len(order) > 1 or header.codec is not Codec.HEVC:
                break
            continue  # It is shown before the keyframe, and in HEVC nothing later may lean on it.
        if index not in frames or not stored[index].is_usable:
            break
        order.append(frames[index])
        latest = max(latest, frames[index])
        if latest - order[0] + 1 == len(order):
            count, after = len(order), index + 1
        elif len(order) > count + 2 * REORDER_LIMIT_FRAMES:  # A frame is shown twice, so the hole stays.
            break
    return tuple(order[:count]), after
