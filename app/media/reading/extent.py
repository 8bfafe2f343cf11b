"""Where a file's streams end, and how much of its clock they cover together."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer
from av.stream import Stream
from av.video.stream import VideoStream

from app.base.time import Span
from app.media.reading.container import (
    fraction,
    is_avchd,
    is_mp4,
    is_mpeg,
    open_container,
    packets,
    seek,
    start_of,
    time_base,
)

SOUND_SLACK_SECONDS = Fraction(1, 4)  # A camera starts and stops its sound up to this far from its picture.
# Sound and picture can be stored this far apart, so a stream that was cut at a byte has ends that differ by
# as much.
CUT_SLACK_SECONDS = Fraction(1)
_REORDERED_PACKETS = 40
_OUTLIER_SECONDS = 60
_SHORT_BY_SECONDS = Fraction(1, 2)


class _PacketTimes(NamedTuple):
    pts: int
    dts: int | None
    duration: int
    is_keyframe: bool


type _Tails = dict[int, deque[_PacketTimes]]  # Each stream's last packets, by its index.
_PTS = attrgetter("pts")


def extent(picture: Span, sounds: Iterable[Span], slack_seconds: Fraction) -> Span:
    """The picture's span, lengthened for any sound that starts or ends more than `slack_seconds` outside."""
    start, end = picture.start, picture.end
    for sound in sounds:
        start = min(start, sound.start) if sound.start < picture.start - slack_seconds else start
        end = max(end, sound.end) if sound.end > picture.end + slack_seconds else end
    return Span(start, end)


def packet_end(stream: Stream, pts: int | None, duration: int | None) -> Fraction:
    one_frame = 1 / fraction(stream.guessed_rate, 30) if isinstance(stream, VideoStream) else 0
    return (pts or 0) * time_base(stream) + ((duration or 0) * time_base(stream) or one_frame)


def stream_ends(
    path: Path, container: InputContainer, streams: list[Stream], origin: Fraction
) -> tuple[dict[int, Fraction], bool]:
    """Each stream's last timestamp by its index, and whether the file stops sooner than it should."""
    main = streams[0]
    if is_mp4(container) and _index_is_whole(container):
        ends = {s.index: start_of(s) + s.duration * time_base(s) for s in streams if s.duration}
        # In a stream that was cut between keyframes, the header's duration omits the frames missing at its
        # start.
        is_understated = origin > start_of(main) or _slows_down(main)
        if main.index in ends and is_understated and seek(container, main, ends[main.index]):
            shown = _ends(path, container, _tails(container, [main]))
            ends[main.index] = max(ends[main.index], *shown.values(), origin)
        return ends, False

    name = container.format.name
    declared = Fraction(container.duration or 0, av.time_base)
    if name == "avi" and main.type == "video":  # FFmpeg scales its length down to the size of the file.
        declared = main.frames * time_base(main)
    ends = _ends(path, container, _tails_near(container, streams, origin + declared))
    # The other containers' lengths are estimates.
    is_stated = name.startswith(("matroska", "avi", "flv", "mxf"))

    def is_short() -> bool:
        return is_stated and max(ends.values(), default=0) < declared - _SHORT_BY_SECONDS

    if len(ends) < len(streams) or is_short():
        with open_container(path) as again:
            ends = _ends(path, again, _tails(again, [again.streams[s.index] for s in streams]))
    return ends, is_short() or (is_mp4(container) and not _index_is_whole(container))


def _tails_near(container: InputContainer, streams: list[Stream], end: Fraction) -> _Tails:
    tails = _tails(container, streams) if seek(container, streams[0], end - 1) else {}
    seen = tails.get(streams[0].index)
    if not (seen and is_mpeg(container)) or len(seen) > _REORDERED_PACKETS // 2:
        return tails
    if any(stamp.is_keyframe for stamp in seen):
        return tails
    # The seek landed among the last few frames, and the one that is shown last may be stored before them.
    return (
        _tails(container, streams)
        if seek(container, streams[0], seen[0].pts * time_base(streams[0]) - 2)
        else {}
    )


def _index_is_whole(container: InputContainer) -> bool:
    """Whether an MP4's index ends about where its file does."""
    size, indexed = container.size or 0, [s for s in container.streams if len(s.index_entries)]
    end = max((s.index_entries[-1].pos + s.index_entries[-1].size for s in indexed), default=0)
    # A plain file may have anything after its footage. Fragments are found one by one, until one is broken.
    has_fragments = any(s.type == "video" and s.frames < len(s.index_entries) for s in indexed)
    return end <= size and not (has_fragments and end < size * 0.9)


def _slows_down(stream: Stream) -> bool:
    """Whether the frames are reordered, and last longer at the end than at the start.

    The header gives the duration in decoding time, which is then shorter than the duration in display time.
    """
    entries = stream.index_entries
    if stream.type != "video" or len(entries) < 4 or entries[0].timestamp >= (stream.start_time or 0):
        return False
    at_start, at_end = (entries[n + 2].timestamp - entries[n].timestamp for n in (0, len(entries) - 3))
    return at_end > at_start * 5 / 4


def _tails(container: InputContainer, streams: list[Stream]) -> _Tails:
    tails: _Tails = defaultdict(lambda: deque(maxlen=_REORDERED_PACKETS))
    for packet in packets(container, *streams):
        if not packet.is_discard:
            stamp = _PacketTimes(packet.pts or 0, packet.dts, packet.duration or 0, packet.is_keyframe)
            tails[packet.stream_index].append(stamp)
    return tails


def _ends(path: Path, container: InputContainer, tails: _Tails) -> dict[int, Fraction]:
    ends = {}
    for index, tail in tails.items():
        stream = container.streams[index]
        if stream.type == "video":
            last = _last_before_a_gap(tail) if is_avchd(path) else max(tail, key=_PTS)
        else:
            last = _last_without_outliers(tail, time_base(stream))
        ends[index] = packet_end(stream, last.pts, last.duration)
    return ends


def _last_without_outliers(tail: Sequence[_PacketTimes], tick: Fraction) -> _PacketTimes:
    """The last sound packet, ignoring any that damage has stamped hours after the rest."""
    usual = sorted(tail, key=_PTS)[len(tail) // 2]
    reach = usual.pts + len(tail) * usual.duration + _OUTLIER_SECONDS / tick
    return max((stamp for stamp in tail if stamp.pts <= reach), key=_PTS)


def _last_before_a_gap(tail: Sequence[_PacketTimes]) -> _PacketTimes:
    """The last frame before any gap in display order at the end of an AVCHD chapter.

    A reference frame is stored before the frames that are displayed ahead of it. If those are in the next
    chapter, it counts as part of that chapter too.
    """
    decoded_to = max(stamp.dts or 0 for stamp in tail)
    shown = sorted(tail, key=_PTS)
    before_gaps = (
        one
        for one, following in pairwise(shown)
        if following.pts > decoded_to and 0 < one.duration * 3 / 2 < following.pts - one.pts
    )
    return next(before_gaps, shown[-1])
