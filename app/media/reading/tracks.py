"""Which of a file's tracks are the recording, and what to tell the user of the others."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from app.base.activity import decoding
from app.base.time import clock_text
from app.media.reading.container import is_mp4, open_container, packets, time_base
from app.media.reading.extent import packet_end

_COVER_FRAMES = 2  # A track of no more than this is a photograph or a cover.
_PHOTO_CODECS = frozenset({"mjpeg", "png", "bmp", "gif", "webp", "tiff"})
_SOUND_SUFFIXES = frozenset({".m4a", ".m4b", ".mka", ".ogg", ".oga", ".opus", ".wma", ".weba"})
_TRIAL_PACKETS = 8


class Sound(NamedTuple):
    stream: AudioStream
    channels: int
    sample_rate: int
    is_late: bool = False  # It starts after the first seconds, which are all that FFmpeg reads on opening.


class _Track(NamedTuple):
    stream: VideoStream
    frames: int
    seconds: Fraction

    def __str__(self) -> str:
        width, height = self.size
        return f"{width}×{height}, " * bool(width) + clock_text(self.seconds)

    @property
    def rate(self) -> Fraction:
        return self.frames / (self.seconds or Fraction(1))

    @property
    def size(self) -> tuple[int, int]:
        return (self.stream.cctx.width, self.stream.cctx.height) if self.stream.cctx else (0, 0)


def main_video(path: Path, container: InputContainer) -> tuple[VideoStream | None, list[str]]:
    """The main video track, and a sentence for the user about each other one that is left out.

    The main track is the largest of those that have many frames and last for most of the file.
    """
    videos = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if len(videos) < 2:
        return next(iter(videos), None), []
    tracks = _measured(path, container, videos)
    moving = [track for track in tracks if track.frames > _COVER_FRAMES]
    most_frames = max(track.frames for track in tracks)
    candidates = [track for track in moving if track.frames * 10 >= most_frames] or tracks
    longest = max(track.seconds for track in candidates)
    candidates = [track for track in candidates if track.seconds >= longest * 3 / 4]
    smooth_rate = min(max(track.rate for track in candidates) / 2, Fraction(10))
    main = max(candidates, key=lambda track: (track.rate >= smooth_rate, track.size[0] * track.size[1]))
    return main.stream, [
        f"has another video track, number {number} ({track}), which is left out. "
        "To use it too, copy it into a file of its own with a video converter."
        for number, track in enumerate(tracks, 1)
        if track in moving and track is not main
    ]


def is_cover(path: Path, video: VideoStream, frames: int) -> bool:
    """Whether the track is only a sound recording's cover art.

    A single frame in a video codec may instead be a recording of an idle screen.
    """
    is_photograph = video.cctx.codec.canonical_name in _PHOTO_CODECS
    return frames <= _COVER_FRAMES and (is_photograph or path.suffix.lower() in _SOUND_SUFFIXES)


def sounds(path: Path, container: InputContainer) -> tuple[list[Sound], list[str]]:
    """The sound tracks that can be decoded, and a sentence for the user if the file's only sound cannot."""
    known = (_sound(path, stream) for stream in container.streams.audio if stream.cctx)
    found = [sound for sound in known if sound]
    if found or all(stream.cctx for stream in container.streams.audio):
        return found, []
    return [], ["has sound in a codec that FFmpeg lacks, which is left out. Convert it to AAC or PCM."]


def _sound(path: Path, stream: AudioStream) -> Sound | None:
    if stream.cctx.sample_rate and stream.cctx.channels:
        return Sound(stream, stream.cctx.channels, stream.cctx.sample_rate)
    # FFmpeg looks only at a stream's first seconds, and the sound may start later.
    with open_container(path) as again:
        for packet in islice(packets(again, again.streams[stream.index]), _TRIAL_PACKETS):
            with suppress(av.FFmpegError), decoding(path):
                for frame in stream.decode(packet):
                    return Sound(stream, frame.layout.nb_channels, frame.sample_rate, is_late=True)
    return None


def _measured(path: Path, container: InputContainer, videos: list[VideoStream]) -> list[_Track]:
    if is_mp4(container):
        return [_Track(s, len(s.index_entries), (s.duration or 0) * time_base(s)) for s in videos]
    counts = Counter[int]()
    first: dict[int, int] = {}
    last: dict[int, tuple[int, int]] = {}
    with open_container(path) as again:
        for packet in packets(again, *(again.streams[s.index] for s in videos)):
            index, stamp = packet.stream_index, (packet.pts or 0, packet.duration or 0)
            counts[index] += 1
            first.setdefault(index, stamp[0])
            last[index] = max(last.get(index, stamp), stamp)
    return [
        _Track(s, counts[s.index], packet_end(s, *last[s.index]) - first[s.index] * time_base(s))
        if counts[s.index]
        else _Track(s, 0, Fraction(0))
        for s in videos
    ]
