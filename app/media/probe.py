"""What a file holds, read from its headers and packets. Nearly always without decoding."""

import re
import statistics
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from fractions import Fraction
from itertools import accumulate, dropwhile, islice, pairwise
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer
from av.stream import Disposition, Stream
from av.video.stream import VideoStream

from app.base.board import decoding
from app.base.contents import file_identity
from app.base.errors import MediaError
from app.base.time import Span, standard_rate
from app.edit.take import MediaFile, Picture, SoundTrack
from app.media.container import (
    fraction,
    is_mp4,
    open_container,
    packets,
    read_tags,
    seek,
    time_base,
    unreadable,
)

EXPORT_MARK = "Cut with Cutaway"  # The comment in its own exports, and their `device`.
_OPENING_PACKETS = 24
_REORDERED_PACKETS = 40
_SHORT_BY_SECONDS = Fraction(1, 2)
_CLOCK_PLACES = 16
_TRANSPORT_CLOCK_SECONDS = Fraction(2**33, 90000)  # After this, its timestamps start again from 0.
_DEVICE_TAGS = re.compile(r"(.*\.)?(make|manufacturer|model|firmware|android\.version)$", re.IGNORECASE)


class _Stamp(NamedTuple):
    pts: int
    dts: int | None
    duration: int


_PTS = attrgetter("pts")
_pixel_shapes: dict[bytes, Fraction] = {}


def probe(path: Path) -> MediaFile:
    with open_container(path, decode_first=not _is_avchd(path)) as container:
        videos = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
        video = max(videos, key=_pixels, default=None)
        sounds = [s for s in container.streams.audio if s.cctx and s.cctx.sample_rate and s.cctx.channels]
        if video is not None and video.cctx is None:
            raise MediaError(f"{path} uses a video codec that FFmpeg lacks. Convert it to H.264 or ProRes.")
        streams: list[Stream] = [*sounds] if video is None else [video, *sounds]
        if not streams:
            raise unreadable(path)

        origin, picture = (_start(sounds[0]), None) if video is None else _opening(path, container, video)
        ends, cut_short = _ends(path, container, streams, origin)
        if container.format.name in {"mpegts", "mpeg"} and _clock_restarts(container, streams[0]):
            raise MediaError(
                f"{path} is several recordings joined end to end, each with a clock of its own. "
                "Open the separate files, or copy it into an MKV or MP4 file with a video converter."
            )
        duration = ends.get(streams[0].index, origin) - origin
        if duration <= 0:
            raise unreadable(path)
        tags = read_tags(container)
        return MediaFile(
            path=path.absolute(),
            identity=file_identity(path),
            origin=origin,
            duration=duration,
            picture=picture,
            tracks=tuple(
                SoundTrack(
                    s.index,
                    s.cctx.channels,
                    s.cctx.sample_rate,
                    Span(_start(s) - origin, ends[s.index] - origin),
                )
                for s in sounds
                if s.index in ends
            ),
            timecode=_timecode(tags, picture, sounds[0].cctx.sample_rate if sounds else 0),
            recorded_at=_recorded_at(tags),
            device=_device(tags),
            cut_short=cut_short,
            drop_frame=bool(re.search(r"[;.]\d+$", tags.get("timecode", ""))),
        )


def continues(earlier: MediaFile, later: MediaFile) -> bool:
    """Whether the files are pieces of one transport stream: the timestamps of `later` carry straight on."""
    if not (earlier.picture and later.picture and _is_avchd(earlier.path) and _is_avchd(later.path)):
        return False
    gap = later.origin - earlier.origin - earlier.duration
    gap -= round(gap / _TRANSPORT_CLOCK_SECONDS) * _TRANSPORT_CLOCK_SECONDS
    return abs(gap) < Fraction(3, 2) / earlier.picture.rate


def _is_avchd(path: Path) -> bool:
    """Such a file may be a piece cut from a longer stream, with frames that need the piece before it."""
    return path.suffix.lower() in {".mts", ".m2ts"}


def _pixels(stream: VideoStream) -> int:
    return stream.cctx.width * stream.cctx.height if stream.cctx else 0


def _start(stream: Stream) -> Fraction:
    return (stream.start_time or 0) * time_base(stream)


def _opening(path: Path, container: InputContainer, video: VideoStream) -> tuple[Fraction, Picture]:
    """The timestamp of the first visible frame, and the picture's shape and rate."""
    # In AVCHD every frame counts, even one that cannot be decoded alone, so that chapters' lengths add up.
    is_piece = _is_avchd(path)
    from_keyframe = dropwhile(lambda packet: not (packet.is_keyframe or is_piece), packets(container, video))
    opening = list(islice((p for p in from_keyframe if not p.is_discard), _OPENING_PACKETS))
    stamps = sorted({packet.pts for packet in opening if packet.pts is not None})
    if not stamps or not video.cctx.width:
        raise unreadable(path)
    if not is_piece and opening[0].is_keyframe and opening[0].pts != stamps[0]:
        # Frames shown before the first keyframe may lean on ones that are not there. Only the decoder knows.
        with suppress(av.FFmpegError, StopIteration), decoding(path):
            first = next(frame.pts for packet in [*opening, None] for frame in video.decode(packet))
            stamps = stamps[stamps.index(first) :] if first in stamps else stamps

    rate = fraction(video.guessed_rate) or fraction(video.average_rate, 30)
    if len(stamps) > 2:
        # Where the rate varies, FFmpeg may guess a multiple of it that fits every timestamp.
        usual = 1 / (statistics.median_low(b - a for a, b in pairwise(stamps)) * time_base(video))
        if usual < rate * 3 / 4:
            rate = min(rate, max(usual, fraction(video.average_rate)))
    width = round(video.cctx.width * _pixel_shape(path, video))
    return stamps[0] * time_base(video), Picture(video.index, width, video.cctx.height, rate)


def _pixel_shape(path: Path, video: VideoStream) -> Fraction:
    """In AVCHD only a decoded frame tells, which is slow. A card's files share a few sets of parameters."""
    if not _is_avchd(path):
        return fraction(video.sample_aspect_ratio, 1)
    parameters = video.cctx.extradata
    if parameters is None or parameters not in _pixel_shapes:
        with open_container(path) as container:
            decoded = next(stream for stream in container.streams.video if stream.index == video.index)
            shape = fraction(decoded.sample_aspect_ratio, 1)
        if parameters is None:
            return shape
        _pixel_shapes[parameters] = shape
    return _pixel_shapes[parameters]


def _ends(
    path: Path, container: InputContainer, streams: list[Stream], origin: Fraction
) -> tuple[dict[int, Fraction], bool]:
    """Each stream's last timestamp by its index, and whether the file stops sooner than it should."""
    if is_mp4(container) and _index_is_whole(container):
        ends = {s.index: _start(s) + s.duration * time_base(s) for s in streams if s.duration}
        main = streams[0]
        if main.index in ends and _slows_down(main) and seek(container, main, ends[main.index]):
            ends[main.index] = max(ends[main.index], *_scan(path, container, [main]).values(), origin)
        return ends, False

    name = container.format.name
    declared = Fraction(container.duration or 0, av.time_base)
    if name == "avi" and streams[0].type == "video":  # FFmpeg scales its length down to the size of the file.
        declared = streams[0].frames * time_base(streams[0])
    ends = _scan(path, container, streams) if seek(container, streams[0], origin + declared - 1) else {}
    # The other containers' lengths are estimates.
    is_stated = name.startswith(("matroska", "avi", "flv", "mxf"))

    def is_short() -> bool:
        return is_stated and max(ends.values(), default=0) < declared - _SHORT_BY_SECONDS

    if len(ends) < len(streams) or is_short():
        with open_container(path) as again:
            ends = _scan(path, again, [again.streams[s.index] for s in streams])
    return ends, is_short() or (is_mp4(container) and not _index_is_whole(container))


def _index_is_whole(container: InputContainer) -> bool:
    """Whether an MP4's index ends about where its file does."""
    size, indexed = container.size or 0, [s for s in container.streams if len(s.index_entries)]
    end = max((s.index_entries[-1].pos + s.index_entries[-1].size for s in indexed), default=0)
    # A plain file may have anything after its footage. Fragments are found one by one, until one is broken.
    has_fragments = any(s.type == "video" and s.frames < len(s.index_entries) for s in indexed)
    return end <= size and not (has_fragments and end < size * 0.9)


def _slows_down(stream: Stream) -> bool:
    """The header's length is that of decoding. If reordered frames grow longer, showing them takes longer."""
    entries = stream.index_entries
    if stream.type != "video" or len(entries) < 4 or entries[0].timestamp >= (stream.start_time or 0):
        return False
    opening, closing = (entries[n + 2].timestamp - entries[n].timestamp for n in (0, len(entries) - 3))
    return closing > opening * 5 / 4


def _clock_restarts(container: InputContainer, stream: Stream) -> bool:
    """Whether an MPEG stream's timestamps go back part-way, judged at places spread through the file."""
    stamps = []
    for place in range(_CLOCK_PLACES):
        container.seek((container.size or 0) * place // _CLOCK_PLACES, unsupported_byte_offset=True)
        stamps += [packet.dts or packet.pts or 0 for packet in islice(packets(container, stream), 1)]
    steady = [sorted(stamps[n : n + 3])[1] for n in range(len(stamps) - 2)]  # Damage can spoil one.
    return any(
        (latest - stamp) * time_base(stream) > 0.5
        for latest, stamp in zip(accumulate(steady, max), steady, strict=True)
    )


def _scan(path: Path, container: InputContainer, streams: list[Stream]) -> dict[int, Fraction]:
    tails: defaultdict[int, deque[_Stamp]] = defaultdict(lambda: deque(maxlen=_REORDERED_PACKETS))
    for packet in packets(container, *streams):
        if not packet.is_discard:
            tails[packet.stream_index].append(_Stamp(packet.pts or 0, packet.dts, packet.duration or 0))
    ends = {}
    for index, tail in tails.items():
        stream = container.streams[index]
        last = (
            _last_before_a_hole(tail) if stream.type == "video" and _is_avchd(path) else max(tail, key=_PTS)
        )
        one_frame = 1 / fraction(stream.guessed_rate, 30) if isinstance(stream, VideoStream) else 0
        ends[index] = last.pts * time_base(stream) + (last.duration * time_base(stream) or one_frame)
    return ends


def _last_before_a_hole(tail: Sequence[_Stamp]) -> _Stamp:
    """A frame that is stored ahead of its turn belongs with those that come before it, in the next piece."""
    decoded_to = max(stamp.dts or 0 for stamp in tail)
    shown = sorted(tail, key=_PTS)
    before_holes = (
        one
        for one, following in pairwise(shown)
        if following.pts > decoded_to and 0 < one.duration * 3 / 2 < following.pts - one.pts
    )
    return next(before_holes, shown[-1])


def _timecode(tags: dict[str, str], picture: Picture | None, sample_rate: int) -> Fraction | None:
    if picture is None:
        reference = tags.get("time_reference", "")  # Broadcast WAV: samples since midnight.
        return Fraction(int(reference), sample_rate) if re.fullmatch(r"\d{1,12}", reference) else None
    match = re.fullmatch(r"(\d{1,3}):(\d\d?):(\d\d?)([:;.])(\d{1,5})", tags.get("timecode", ""))
    if not match:
        return None
    rate = standard_rate(picture.rate) if 23 < picture.rate < 61 else picture.rate
    nominal = max(round(rate), 1)
    minutes = int(match[1]) * 60 + int(match[2])
    frames = (minutes * 60 + int(match[3])) * nominal + int(match[5])
    if match[4] != ":":  # Drop-frame skips numbers in nine minutes of every ten.
        frames -= nominal // 15 * (minutes - minutes // 10)
    return frames / rate


def _device(tags: dict[str, str]) -> str:
    if tags.get("comment") == EXPORT_MARK:
        return EXPORT_MARK
    return " ".join(tags[key] for key in sorted(tags) if _DEVICE_TAGS.match(key))


def _recorded_at(tags: dict[str, str]) -> float | None:
    # Apple's own tag survives copying from the phone, which resets the usual one.
    text = tags.get("com.apple.quicktime.creationdate") or tags.get("creation_time", "")
    try:
        return datetime.fromisoformat(text).timestamp()
    except ValueError, OverflowError, OSError:
        return None
