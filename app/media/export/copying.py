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
_SHORTEST_COPY_FRAMES = 4  # Shorter copies are not worth the keyframe that must be encoded after each.


@dataclass(frozen=True)
class Copy:
    """A stretch of one source's packets that goes into the export without being decoded."""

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
        """How many frames decoding must run ahead of display."""
        return max(decoded - shown for decoded, shown in zip(self.frames, self.order, strict=True))


class _PacketInfo(NamedTuple):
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
            packets = _packet_infos(decoder, header, times[0], times[-1] + step)
            for index, order in _stretches(header, packets, times, nearest_frame(output_start, rate)):
                start = packets[index].source_time
                size = sum(one.size_bytes for one in packets[index : index + len(order)])
                yield Copy(clip.media, header, start, order, size)


def _packet_infos(decoder: VideoDecoder, header: Header, start: Fraction, end: Fraction) -> list[_PacketInfo]:
    """The packets from the keyframe before `start`, in decoding order, including every frame before `end`."""
    found, past_end = [], 0
    for source_time, packet in decoder.packets_from(start):
        try:
            is_entry = header.is_entry(memoryview(packet))
        except Unjoinable:
            return []  # Encode instead: the decoder conceals the damage, and the user is told of it.
        # To seek to an H.264 keyframe that is not an IDR, a player needs NAL units that the copy leaves out.
        is_usable = not (packet.is_discard or packet.is_corrupt) and (is_entry or not packet.is_keyframe)
        # The stream's parameters change here, so the file's header does not describe what follows.
        if packet.has_sidedata("new_extradata"):
            return []
        found.append(_PacketInfo(source_time, packet.size, is_entry, is_usable))
        if (past_end := past_end + (source_time > end)) > REORDER_LIMIT_FRAMES:
            break
    return found


def _stretches(
    header: Header, packets: list[_PacketInfo], times: list[Fraction], first_frame: int
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """The index of each stretch's first packet, and its packets' output frames."""
    frames = _output_frames(packets, times, first_frame)
    index = 0
    while index < len(packets):
        order, after = _longest_from(header, packets, frames, index)
        if len(order) >= _SHORTEST_COPY_FRAMES:
            yield index, order
            index = after
        else:
            index += 1


def _output_frames(packets: list[_PacketInfo], times: list[Fraction], first_frame: int) -> dict[int, int]:
    """For each packet's index, the output frame that would show it. The last one, if there are several."""
    shown = sorted((one.source_time, index) for index, one in enumerate(packets))
    midpoints = [(a[0] + b[0]) / 2 for a, b in pairwise(shown)]
    frames, at = {}, bisect_left(midpoints, times[0])
    for frame, time in enumerate(times if shown else (), first_frame):
        while at < len(midpoints) and midpoints[at] < time:
            at += 1
        frames[shown[at][1]] = frame
    return frames


def _longest_from(
    header: Header, packets: list[_PacketInfo], frames: dict[int, int], start: int
) -> tuple[tuple[int, ...], int]:
    """The output frames of the longest copy from `start`, and the index of the packet after it.

    A copy may stop at any packet in decoding order, provided that its frames are consecutive in the output.
    """
    if not packets[start].is_entry:
        return (), start
    order: list[int] = []
    count, after, latest = 0, start, -math.inf
    for index in range(start, len(packets)):
        if packets[index].source_time < packets[start].source_time:
            if len(order) > 1 or header.codec is not Codec.HEVC:
                break
            continue  # A leading picture: in HEVC no later frame may refer to it, so it can be dropped.
        if index not in frames or not packets[index].is_usable:
            break
        order.append(frames[index])
        latest = max(latest, frames[index])
        if latest - order[0] + 1 == len(order):
            count, after = len(order), index + 1
        # The output repeats a frame here, so the gap will never be filled.
        elif len(order) > count + 2 * REORDER_LIMIT_FRAMES:
            break
    return tuple(order[:count]), after
