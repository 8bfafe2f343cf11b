"""The size and rate of most of a recording. A call starts small, and a screen may start still."""

from collections import Counter
from collections.abc import Iterator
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
from app.media import nal
from app.media.container import fraction, is_avchd, is_mp4, packets, seek, time_base
from app.media.decoder import VideoDecoder
from app.media.rates import RUN_FRAMES, alike, run_rate, usual_rate

_PLACES = 20
_LONGEST_GROUP_FRAMES = 600
_MPEG2_SIZE_BYTES = 8  # A sequence header's start code, size and shape.
_CAMCORDER_LINES = 1080

type _Size = tuple[int, int]


def usual_picture(
    media: MediaFile, container: InputContainer, video: VideoStream, packet_rate: Fraction | None
) -> Picture:
    """`media.picture` describes the opening, where packets come at `packet_rate`."""
    assert media.picture is not None
    picture, span = media.picture, media.picture.span or Span(ZERO, media.duration)
    if packet_rate is None or (is_avchd(media.path) and picture.height == _CAMCORDER_LINES):
        return picture
    packets_a_frame = 2 if alike(packet_rate, 2 * picture.rate) and _may_have_fields(video) else 1
    # An MP4 nearly always comes from a camera. Calls and streams are recorded in the other containers.
    checks = [media.origin + time for time in _places(span, 1 if is_mp4(container) else 3)]
    may_be_steady = packet_rate >= SLOW_RATE and alike(packet_rate, packets_a_frame * picture.rate)
    if (
        may_be_steady
        and not media.jumps
        and all(_is_as_it_opens(container, video, t, packet_rate) for t in checks)
    ):
        return picture
    if not seek(container, video, checks[0]):  # Then each place would mean reading from the start.
        return picture

    sizes: dict[Fraction, _Size | None] = {}  # By the keyframe's source time.
    keyframes, rates = [], []
    with closing(VideoDecoder(media, draft=True, threads=1)) as decoder:
        for time in [span.start, *_places(span, _PLACES)]:
            keyframe, rate = _look(decoder, time, sizes)
            keyframes.append(keyframe)
            rates.append(rate)
    if measured := [rate / packets_a_frame for rate in rates[1:] if rate]:
        rate = usual_rate(
            measured, (picture.rate, fraction(video.guessed_rate), fraction(video.average_rate))
        )
        if rate < SLOW_RATE and not all(alike(one, rate) for one in measured):
            # Frames that come now and then have no usual rate, and an editor counts them by their average.
            rate = max(rate, average) if (average := fraction(video.average_rate)) > rate * 6 / 5 else rate
        picture = replace(picture, rate=rate)
    seen = Counter(size for keyframe in keyframes[1:] if (size := sizes.get(keyframe)))
    usual = max(seen, key=lambda size: (seen[size], size), default=None)
    if usual is None:
        return picture
    usual_at = next(keyframe for keyframe in keyframes if sizes.get(keyframe) == usual)
    is_as_first = usual_at == keyframes[0]
    return replace(picture, width=usual[0], height=usual[1], usual_at=ZERO if is_as_first else usual_at)


def _places(span: Span, count: int) -> list[Fraction]:
    """The middles of `count` equal parts."""
    return [span.start + span.duration * (2 * part + 1) / (2 * count) for part in range(count)]


def _may_have_fields(video: VideoStream) -> bool:
    return video.cctx.name in {"h264", "mpeg2video"}


def _is_as_it_opens(
    container: InputContainer, video: VideoStream, at: Fraction, packet_rate: Fraction
) -> bool:
    """Without decoding, so that a camera's card lists quickly. False also where that cannot tell."""
    if not seek(container, video, at):
        return True
    stored = islice(packets(container, video), _LONGEST_GROUP_FRAMES)
    keyframe = next((packet for packet in stored if packet.is_keyframe), None)
    if keyframe is None or not _has_the_stated_size(video, keyframe):
        return False
    stamps = _stamps_from(container, video, stored, round(at / time_base(video)))
    rate = run_rate(sorted(islice(stamps, RUN_FRAMES)))
    return rate is not None and alike(rate / time_base(video), packet_rate)


def _stamps_from(
    container: InputContainer, video: VideoStream, stored: Iterator[Packet[Any]], start: int
) -> Iterator[int]:
    if is_mp4(container):  # Its index lists every frame.
        first = max(video.index_entries.search_timestamp(start, any_frame=True), 0)
        return (entry.timestamp for entry in video.index_entries[first : first + RUN_FRAMES])
    return (stamp for packet in stored if (stamp := packet.pts or 0) >= start)


def _has_the_stated_size(video: VideoStream, keyframe: Packet[Any]) -> bool:
    """A stream that changes its size brings a new header along."""
    codec, header = video.cctx.codec, video.cctx.extradata or b""
    if keyframe.has_sidedata("new_extradata"):
        return False
    if codec.name == "mpeg2video":
        return bytes(memoryview(keyframe)[:_MPEG2_SIZE_BYTES]) in header
    if codec.name in {Codec.H264, Codec.HEVC}:
        return nal.keeps_to_header(Codec(codec.name), header, memoryview(keyframe))
    return codec.intra_only  # Those that cameras and editors write, such as ProRes.


def _look(
    decoder: VideoDecoder, source_time: Fraction, sizes: dict[Fraction, _Size | None]
) -> tuple[Fraction, Fraction | None]:
    """The keyframe before `source_time`, whose size is added to `sizes`, and the rate from there on."""
    stored = decoder.packets_from(source_time)
    if (keyframe := next(stored, None)) is None:
        return source_time, None
    times = sorted(islice((time for time, _ in stored if time >= source_time), RUN_FRAMES))
    if keyframe.source_time not in sizes:
        frames = [timed.frame for timed in (*decoder.decode(keyframe), *decoder.drain())]
        found = [(max(round(one.width * decoder.pixel_aspect(one)), 1), one.height) for one in frames]
        sizes[keyframe.source_time] = next(iter(found), None)
    return keyframe.source_time, run_rate(times)
