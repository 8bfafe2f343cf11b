"""A file's video stream: packets from any moment, and frames with their source times."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple, cast

import av
from av.packet import Packet
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from app.base.activity import decoding
from app.base.time import ZERO
from app.edit.take import NO_BORDER, MediaFile
from app.media.reading.clock import steady_packets, steady_seek
from app.media.reading.container import fraction, open_source, time_base

# Containers that may stamp frames in the order of decoding, which B-frames make differ from that of display.
_MAY_LACK_DISPLAY_TIMES = frozenset({"avi", "asf", "mxf", "mpeg", "h264", "hevc"})
REORDER_LIMIT_FRAMES = 18  # No codec holds a frame back for longer.
_JOIN_SECONDS = 1


class TimedPacket(NamedTuple):
    source_time: Fraction
    packet: Packet[Any]


class TimedFrame(NamedTuple):
    source_time: Fraction
    frame: VideoFrame


class VideoDecoder:
    """`draft` trades exact pixels for speed, for pictures that will be made much smaller.

    `threads` is for those who run several decoders at once. With 0, FFmpeg takes every core.
    """

    def __init__(
        self, media: MediaFile, *, draft: bool = False, threads: int = 0, continued_in: Sequence[Path] = ()
    ) -> None:
        assert media.picture is not None
        self.media, self.picture, self._draft = media, media.picture, draft
        self._threads, self._continued_in = threads, continued_in
        self.damaged_at: Fraction | None = None
        self._unused_times: list[Fraction] = []
        # For each timestamp still in the decoder: how many later frames have come out before it.
        self._pending: dict[int | None, int] = {}
        self._coded_aspects: dict[tuple[int, int], Fraction | None] = {}
        self.has_display_times = True
        self._open()
        if self._container.format.name in _MAY_LACK_DISPLAY_TIMES and self.codec.has_b_frames:
            first_packets = islice(self.packets_from(ZERO), 2 * REORDER_LIMIT_FRAMES)
            self.has_display_times = any(a.source_time > b.source_time for a, b in pairwise(first_packets))

    def _open(self) -> None:
        self._container = open_source(self.media, self._continued_in)
        self._stream = cast(VideoStream, self._container.streams[self.picture.stream])
        self._time_base = time_base(self._stream)
        self._at_start = True
        self.codec = self._stream.cctx
        self.codec.thread_type, self.codec.thread_count = av.codec.context.ThreadType.AUTO, self._threads
        self._stated_size = self.codec.width, self.codec.height
        self.codec.options = {"skip_loop_filter": "all"} if self._draft else {}
        if self.codec.name == "h264":
            # Otherwise a stream that does not state its reordering depth loses a frame while FFmpeg infers
            # it.
            self.codec.options["strict"] = "strict"

    def close(self) -> None:
        self._container.close()

    def pixel_aspect(self, frame: VideoFrame) -> Fraction:
        """The container's value overrules the codec's, but only for frames of the size that it states."""
        size = frame.width, frame.height
        size = self._stated_size if size == self.picture.border.inside(*self._stated_size) else size
        coded = self._coded_aspects.get(size) or Fraction(1)
        return fraction(self._stream.sample_aspect_ratio, coded) if size == self._stated_size else coded

    def keyframe_before(self, source_time: Fraction) -> Fraction | None:
        """Roughly where a seek to `source_time` would land, if the container has an index."""
        if self.media.jumps:  # The index is not on the steady clock.
            return None
        entries = self._stream.index_entries
        found = entries.search_timestamp(int((source_time + self.media.origin) / self._time_base))
        return self._source_time(entries[found].timestamp) if found >= 0 else None

    def keyframe_near(self, source_time: Fraction) -> Fraction | None:
        """Where decoding can start: None if the file ends first, and 0 in a file that cannot seek."""
        if source_time <= 0 or not self._seek(source_time):
            return ZERO
        self._at_start = False
        return next((max(time, ZERO) for time, packet in self._packets() if packet.is_keyframe), None)

    def packets_from(self, source_time: Fraction) -> Iterator[TimedPacket]:
        """Packets in decoding order, from the last keyframe at or before `source_time`."""
        self.forget()
        # A program stream has timestamps on only some frames, so the first after a seek may get a wrong one.
        # Seek a second earlier there.
        margin = Fraction(self._container.format.name == "mpeg")
        while True:
            at_start = self._go_to(source_time - margin)
            rest = self._packets()
            buffered: list[TimedPacket] = []
            for timed in rest:
                if timed.packet.is_keyframe and (
                    timed.source_time <= source_time or (at_start and not buffered)
                ):
                    buffered = [timed]
                elif buffered:
                    buffered.append(timed)
                if timed.source_time > source_time and (buffered or not at_start):
                    break
            if buffered or at_start:
                return chain(buffered, rest)
            # Containers without an index land anywhere near the time asked for.
            margin = margin * 2 + 1

    def _packets(self) -> Iterator[TimedPacket]:
        time: Fraction | None = None

        def on_damage() -> None:
            # Neither of these is damage: a seek that lands inside a packet, and a chapter whose packet
            # counters start again.
            if time is not None and not self._continued_in:
                self._note_damage(time)

        for packet in steady_packets(self._container, self._stream, self.media.jumps, on_damage):
            time = self._source_time(packet.pts or 0)
            yield TimedPacket(time, packet)

    def frames_from(
        self,
        source_time: Fraction,
        wanted: Callable[[Fraction], bool] = lambda _: True,
        until: Fraction | None = None,
        earliest: Fraction = ZERO,
    ) -> Iterator[TimedFrame]:
        """The frames from somewhat before `source_time`. Those not `wanted`, by time, may be left out.

        They may stop at the first frame at or after `until`. The search for a decodable frame to start from
        goes back as far as `earliest`.
        """
        # Without display times, frames are timed by counting. After a seek the count is wrong until the
        # frames that the seek lost have been written off, so start well before.
        margin = ZERO if self.has_display_times else 3 * REORDER_LIMIT_FRAMES / self.picture.rate
        while True:
            stored = self.packets_from(source_time - margin)
            frames = self._frames(
                _up_to(stored, until) if until and self.has_display_times else stored, wanted
            )
            first = next(frames, None)
            if source_time - margin <= earliest or (first and first.source_time <= source_time):
                break
            # The keyframe is damaged, or only starts a gradual intra refresh, so try from further back.
            margin = margin * 2 + 1
        if first:
            yield first
            yield from frames

    def _frames(
        self, timed_packets: Iterator[TimedPacket], wanted: Callable[[Fraction], bool]
    ) -> Iterator[TimedFrame]:
        for timed in timed_packets:
            yield from self.decode(timed, wanted=wanted(timed.source_time))
        yield from self.drain()

    def decode(self, timed: TimedPacket, *, wanted: bool = True) -> list[TimedFrame]:
        """The frames that this packet releases. An unwanted packet is decoded only if others need it."""
        if not self.has_display_times:
            heapq.heappush(self._unused_times, timed.source_time)
            self._pending[timed.packet.pts] = 0
        elif self.codec.name == "h264":  # HEVC's "non-reference" frames may be needed by a higher layer.
            self.codec.skip_frame = "DEFAULT" if wanted else "NONREF"
        try:
            return self._decoded(timed.packet)
        except av.FFmpegError:
            self._note_damage(timed.source_time)
            return []

    def drain(self) -> list[TimedFrame]:
        """The frames still inside the decoder. After this it can start again at any keyframe."""
        try:
            return self._decoded(None)
        except av.FFmpegError:
            return []
        finally:
            self.forget()

    def forget(self) -> None:
        self.codec.flush_buffers()
        self._unused_times.clear()
        self._pending.clear()

    def _go_to(self, source_time: Fraction) -> bool:
        """Seek, and say whether that meant going back to the very start."""
        was_at_start, self._at_start = self._at_start, False
        if source_time > 0 and self._seek(source_time):
            return False
        if not was_at_start:
            self.close()
            self._open()
            self._at_start = False
        return True

    def _seek(self, source_time: Fraction) -> bool:
        return steady_seek(self._container, self._stream, self.media.jumps, source_time + self.media.origin)

    def _decoded(self, packet: Packet[Any] | None) -> list[TimedFrame]:
        with decoding(self.media.path):
            frames = self.codec.decode(packet)
        timed = []
        if frames:
            self._coded_aspects[self.codec.width, self.codec.height] = fraction(
                self.codec.sample_aspect_ratio
            )
        for frame in frames:
            self._cut_border(frame)
            if self._pending:
                timed.append(TimedFrame(self._next_time(frame), frame))
            elif frame.pts is not None:
                timed.append(TimedFrame(self._source_time(frame.pts), frame))
            if frame.is_corrupt and timed:
                self._note_damage(timed[-1].source_time)
        return timed

    def _cut_border(self, frame: VideoFrame) -> None:
        border, size = self.picture.border, (frame.width, frame.height)
        if border != NO_BORDER and size == self._stated_size and border.fits(*size):
            frame.crop_top, frame.crop_bottom = border.top, border.bottom
            frame.crop_left, frame.crop_right = border.left, border.right
            frame.apply_cropping(unaligned=True)

    def _next_time(self, frame: VideoFrame) -> Fraction:
        """Frames leave the decoder in display order, so each takes the earliest time that is left."""
        self._pending.pop(frame.pts if frame.pts in self._pending else next(iter(self._pending)))
        for stamp in [stamp for stamp in self._pending if (stamp or 0) < (frame.pts or 0)]:
            self._pending[stamp] += 1
            if self._pending[stamp] > REORDER_LIMIT_FRAMES:  # It will never come out.
                del self._pending[stamp]
                heapq.heappop(self._unused_times)
        return heapq.heappop(self._unused_times)

    def _source_time(self, timestamp: int) -> Fraction:
        return timestamp * self._time_base - self.media.origin

    def _note_damage(self, source_time: Fraction) -> None:
        # Where two streams were joined, the packets' counters jump too, which FFmpeg takes for a loss.
        timestamp = source_time + self.media.origin
        is_at_a_join = any(abs(jump.timestamp - timestamp) < _JOIN_SECONDS for jump in self.media.jumps)
        if self.damaged_at is None and not is_at_a_join:
            self.damaged_at = max(source_time, ZERO)


def _up_to(stored: Iterator[TimedPacket], until: Fraction) -> Iterator[TimedPacket]:
    """The packets needed for the frames up to the first at or after `until`.

    A packet that is displayed later than that is passed on only if a needed one follows it in decoding order.
    """
    last: Fraction | None = None
    buffered: list[TimedPacket] = []
    for timed in stored:
        buffered.append(timed)
        if last is None or timed.source_time < last:
            last = timed.source_time if timed.source_time >= until else last
            yield from buffered
            buffered.clear()
        elif len(buffered) > REORDER_LIMIT_FRAMES:
            return
