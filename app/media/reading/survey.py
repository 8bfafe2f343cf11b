"""Finding the size and rate of most of a recording, which may not be those at its start.

A video call starts at a small size, and a screen recording may start idle. A quick check without decoding
comes first, so that a camera's card is still listed in seconds.
"""

from collections import Counter
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any

from av.container import InputContainer
from av.packet import Packet
from av.video.stream import VideoStream

from app.base.time import SLOW_RATE, ZERO, Span
from app.edit.finish import Codec
from app.edit.take import MediaFile, Picture
from app.media.reading import nal
from app.media.reading.clock import steady_packets, steady_seek
from app.media.reading.container import fraction, is_avchd, is_mp4, open_container, packets, time_base
from app.media.reading.decoder import TimedPacket, VideoDecoder
from app.media.reading.rates import RUN_FRAMES, alike, run_rate, usual_rate

_PLACES = 20
_LONGEST_GROUP_FRAMES = 600
_MPEG2_SIZE_BYTES = 8  # A sequence header's start code, size and shape.
_CAMCORDER_LINES = 1080
_CONSTANT_FORMATS = frozenset({"mxf", "dv"})
# Calls and live streams change size often, so they are checked at more places.
_CALL_FORMATS = ("matroska", "flv")


def usual_picture(
    media: MediaFile, container: InputContainer, video: VideoStream, packet_rate: Fraction | None
) -> Picture:
    """`media.picture` describes the stream's start, where packets come at `packet_rate`."""
    assert media.picture is not None
    picture, name = media.picture, container.format.name
    is_from_a_camcorder = is_avchd(media.path) and picture.height == _CAMCORDER_LINES
    if packet_rate is None or name in _CONSTANT_FORMATS or is_from_a_camcorder:
        return picture
    survey = _Survey(media, picture, container, video)
    quick = survey.places(3 if name.startswith(_CALL_FORMATS) else 1)
    if not all(map(survey.has_the_stated_size, quick)):
        picture = survey.in_usual_size()
    return replace(picture, rate=survey.usual_rate(packet_rate, quick))


class _Survey:
    """Inspects a video stream at given source times."""

    def __init__(
        self, media: MediaFile, picture: Picture, container: InputContainer, video: VideoStream
    ) -> None:
        self._media, self._picture, self._container, self._video = media, picture, container, video
        self._span = picture.span or Span(ZERO, media.duration)

    def places(self, count: int) -> list[Fraction]:
        """The middles of `count` equal parts."""
        return [self._span.start + self._span.duration * (2 * n + 1) / (2 * count) for n in range(count)]

    def has_the_stated_size(self, source_time: Fraction) -> bool:
        """Whether the keyframe there has the header's parameter sets. A new size always brings new ones.

        Also False for codecs where only decoding could tell.
        """
        if self._video.cctx.codec.intra_only and not self._container.format.name.startswith(_CALL_FORMATS):
            return True  # Such as ProRes, from a camera or an editor, which keeps one size.
        if not self._seek(source_time):  # A bare stream can only be read through.
            with open_container(self._media.path) as again:
                every = packets(again, again.streams[self._video.index])
                return all(_matches_header(self._video, packet) for packet in every if packet.is_keyframe)
        stored = islice(
            steady_packets(self._container, self._video, self._media.jumps), _LONGEST_GROUP_FRAMES
        )
        keyframe = next((packet for packet in stored if packet.is_keyframe), None)
        return keyframe is not None and _matches_header(self._video, keyframe)

    def in_usual_size(self) -> Picture:
        sizes: dict[Fraction, tuple[int, int] | None] = {}  # By the keyframe's source time.
        keyframes = []
        with closing(VideoDecoder(self._media, draft=True, threads=1)) as decoder:
            for source_time in [self._span.start, *self.places(_PLACES)]:
                if keyframe := next(decoder.packets_from(source_time), None):
                    keyframes.append(keyframe.source_time)
                    if keyframe.source_time not in sizes:
                        sizes[keyframe.source_time] = _size(decoder, keyframe)
        seen = Counter(size for time in keyframes[1:] if (size := sizes[time]))
        if (usual := max(seen, key=lambda size: (seen[size], size), default=None)) is None:
            return self._picture
        first = next(time for time in keyframes if sizes[time] == usual)
        usual_at = ZERO if first == keyframes[0] else first
        return replace(self._picture, width=usual[0], height=usual[1], usual_at=usual_at)

    def usual_rate(self, packet_rate: Fraction, quick: list[Fraction]) -> Fraction:
        at_start, video = self._picture.rate, self._video
        has_fields = video.cctx.name in {"h264", "mpeg2video"} and alike(packet_rate, 2 * at_start)
        packets_a_frame = 2 if has_fields else 1
        if (
            at_start >= SLOW_RATE
            and alike(packet_rate, packets_a_frame * at_start)
            and all(alike(self._packet_rate_at(time) or packet_rate, packet_rate) for time in quick)
        ):
            return at_start
        measured = [r / packets_a_frame for time in self.places(_PLACES) if (r := self._packet_rate_at(time))]
        if not measured:
            return at_start
        average = fraction(video.average_rate)
        rate = usual_rate(measured, (at_start, fraction(video.guessed_rate), average))
        # Frames at irregular, long intervals have no usual rate, and an editor uses their average.
        is_sporadic = rate < SLOW_RATE and not all(alike(one, rate) for one in measured)
        return average if is_sporadic and rate * 6 / 5 < average < SLOW_RATE else rate

    def _packet_rate_at(self, source_time: Fraction) -> Fraction | None:
        video, jumps = self._video, self._media.jumps
        start = round((source_time + self._media.origin) / time_base(video))
        if is_mp4(self._container) and not jumps:  # Its index lists every frame.
            first = max(video.index_entries.search_timestamp(start, any_frame=True), 0)
            stamps = [entry.timestamp for entry in video.index_entries[first : first + RUN_FRAMES]]
        elif self._seek(source_time):
            stored = (packet.pts or 0 for packet in steady_packets(self._container, video, jumps))
            stamps = sorted(islice((stamp for stamp in stored if stamp >= start), RUN_FRAMES))
        else:
            return None
        return rate / time_base(video) if (rate := run_rate(stamps)) else None

    def _seek(self, source_time: Fraction) -> bool:
        return steady_seek(self._container, self._video, self._media.jumps, source_time + self._media.origin)


def _matches_header(video: VideoStream, keyframe: Packet[Any]) -> bool:
    codec, header = video.cctx.name, video.cctx.extradata or b""
    if keyframe.has_sidedata("new_extradata"):
        return False
    if codec in {Codec.H264, Codec.HEVC}:
        return nal.matches_header(Codec(codec), header, memoryview(keyframe))
    return codec == "mpeg2video" and bytes(memoryview(keyframe)[:_MPEG2_SIZE_BYTES]) in header


def _size(decoder: VideoDecoder, keyframe: TimedPacket) -> tuple[int, int] | None:
    """In square pixels. None if it cannot be decoded alone."""
    frames = [timed.frame for timed in (*decoder.decode(keyframe), *decoder.drain())]
    return next(((max(round(one.width * decoder.pixel_aspect(one)), 1), one.height) for one in frames), None)
