"""What a video stream's header and first packets say about its picture."""

import struct
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from app.base.activity import decoding
from app.edit.take import NO_BORDER, Border, Jump, Picture
from app.media.reading.clock import steady_packets
from app.media.reading.container import fraction, is_avchd, open_container, time_base
from app.media.reading.rates import RUN_FRAMES, run_rate, starting_rate

# The pixel aspect ratios found so far, by the stream's parameter sets. Whoever probes many files owns one.
type PixelAspects = dict[bytes, Fraction]


class StreamStart(NamedTuple):
    picture: Picture
    start: Fraction  # The timestamp of the first frame that can be shown.
    # Earlier than `start`, if the file begins with frames that refer to ones that it lacks.
    stored_start: Fraction
    frames: int  # How many frames were read. Only in a very short stream is that all of them.
    packet_rate: Fraction | None  # Twice the picture's, where each field is a packet.


def read_start(
    path: Path,
    container: InputContainer,
    video: VideoStream,
    pixel_aspects: PixelAspects,
    jumps: Sequence[Jump] = (),
) -> StreamStart | None:
    """None if the stream holds no picture."""
    stored = steady_packets(container, video, jumps)
    # In AVCHD every frame counts, even one that cannot be decoded alone, so that chapters' lengths add up.
    is_chapter, skipped = is_avchd(path), []
    for packet in stored:
        if packet.is_keyframe or is_chapter:
            break
        if not packet.is_discard:
            skipped.append(packet.pts or 0)
    else:
        return None
    first = list(islice((one for one in chain([packet], stored) if not one.is_discard), RUN_FRAMES))
    if not (stamps := sorted({one.pts or 0 for one in first})):
        return None
    stored_start = min([stamps[0], *skipped[:1]])
    # Frames displayed before the first keyframe may refer to missing ones. Only decoding tells.
    may_need_missing = not is_chapter and first[0].is_keyframe and first[0].pts != stamps[0]
    # FFmpeg looks only at a file's first seconds, and does not know the size of a picture that starts later.
    if may_need_missing or not video.cctx.width:
        with suppress(av.FFmpegError, StopIteration), decoding(path):
            shown = next(frame.pts for one in [*first, None] for frame in video.decode(one))
            stamps = stamps[stamps.index(shown) :] if may_need_missing and shown in stamps else stamps
    if not video.cctx.width:
        return None

    tick, border = time_base(video), _border(video)
    width, height = border.inside(video.cctx.width, video.cctx.height)
    packet_rate = run_rate([stamp * tick for stamp in stamps])
    width = max(round(width * _pixel_aspect(path, video, pixel_aspects)), 1)
    picture = Picture(video.index, width, height, starting_rate(video, packet_rate), border)
    return StreamStart(picture, stamps[0] * tick, stored_start * tick, len(stamps), packet_rate)


def _border(video: VideoStream) -> Border:
    """QuickTime's clean aperture, or Matroska's crop.

    FFmpeg reads them, but its decoders do not apply them.
    """
    stated = video.cctx.coded_side_data.get("frame_cropping", b"")
    border = Border(*struct.unpack_from("<4I", stated)) if len(stated) >= 16 else NO_BORDER
    return border if border.fits(video.cctx.width, video.cctx.height) else NO_BORDER


def _pixel_aspect(path: Path, video: VideoStream, known: PixelAspects) -> Fraction:
    """In AVCHD this needs a decoded frame, which is slow. Files with the same parameter sets share one."""
    if not is_avchd(path):
        return fraction(video.sample_aspect_ratio, 1)
    parameters = video.cctx.extradata
    if parameters is None or parameters not in known:
        with open_container(path) as container:
            decoded = next(stream for stream in container.streams.video if stream.index == video.index)
            aspect = fraction(decoded.sample_aspect_ratio, 1)
        if parameters is None:
            return aspect
        known[parameters] = aspect
    return known[parameters]
