"""The frame nearest to a moment: the one rule that the monitors and the export share."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from av.video.frame import VideoFrame

from app.base.arrays import Image
from app.base.time import ZERO, Span
from app.edit.take import NO_BORDER, Camera, Clip, MediaFile
from app.media.picture.colour import Colour, colour_of
from app.media.picture.conform import Conformer, Target, is_stored_upright, to_image, upright_size
from app.media.picture.filters import FilterChain, layout_of
from app.media.picture.stride import Stride
from app.media.reading.chapters import Recording, recordings
from app.media.reading.container import unreadable
from app.media.reading.decoder import TimedFrame, VideoDecoder
from app.media.reading.open_files import OpenFiles

_SEEK_BEYOND_SECONDS = Fraction(1, 2)
_UNINDEXED_SEEK_BEYOND_SECONDS = 3
_SEEK_BEYOND_FRAMES = 16  # In fast motion, where a stride can be shorter than those seconds.
_FEWEST_FRAMES_TO_HOP = 4


class FrameReader:
    """Reads one file's frames at any times. It is fastest when the times rise."""

    def __init__(
        self, media: MediaFile, continued_in: Sequence[Path] = (), *, draft: bool = False, threads: int = 0
    ) -> None:
        self.decoder = VideoDecoder(media, draft=draft, threads=threads, continued_in=continued_in)
        self._frames: Iterator[TimedFrame] = iter(())
        self._before: TimedFrame | None = None
        self._after: TimedFrame | None = None
        self._asked: Fraction | None = None
        self._until: Fraction | None = None
        self._stride: Stride | None = None
        self._conformer: Conformer | None = None
        self._conformed: tuple[VideoFrame, VideoFrame] | None = None

    def close(self) -> None:
        self._frames = iter(())
        self.decoder.close()

    def frame_at(
        self,
        source_time: Fraction,
        target: Target,
        until: Fraction | None = None,
        stride: Fraction | None = None,
    ) -> VideoFrame:
        frame = self.decoded_at(source_time, until, stride).frame
        self._conformer = self._conformer or Conformer(target, self.decoder.pixel_aspect)
        if self._conformer.target != target:
            self._conformer.aim(target)
            self._conformed = None
        if self._conformed is None or self._conformed[0] is not frame:
            self._conformed = frame, self._conformer(frame)
        return self._conformed[1]

    def decoded_at(
        self, source_time: Fraction, until: Fraction | None = None, stride: Fraction | None = None
    ) -> TimedFrame:
        """The nearest frame, as the file stores it. A tie goes to the earlier one.

        `until` is the last time that will be asked for before a jump, so that decoding can stop there.
        `stride` is how far apart the next times will be, so that the frames between them can be skipped.
        """
        source_time = max(source_time, ZERO)
        hops = self._can_hop(source_time, stride)
        must_seek = self._must_seek(source_time, hops=hops)
        self._asked = source_time
        if must_seek:
            self._until, self._stride = source_time if hops else until, None
        if stride and not self._stride:
            self._stride = Stride(source_time, stride)
        if must_seek:
            self._frames = _deinterlaced(self._decoded_from(source_time))
            self._before, self._after = None, next(self._frames, None)
        while self._after and self._after.source_time <= source_time:
            self._before, self._after = self._after, next(self._frames, None)
        candidates = [timed for timed in (self._before, self._after) if timed]
        if not candidates:
            raise unreadable(self.decoder.media.path)
        return min(candidates, key=lambda timed: abs(timed.source_time - source_time))

    def keyframe_at(self, source_time: Fraction) -> Fraction:
        """The last keyframe at or before this time, which is the cheapest picture near it."""
        self._asked, self._frames = None, iter(())
        first = next(self.decoder.packets_from(max(source_time, ZERO)), None)
        return first.source_time if first else source_time

    def _must_seek(self, source_time: Fraction, *, hops: bool) -> bool:
        if self._asked is None or source_time < (self._before.source_time if self._before else self._asked):
            return True
        if self._until and source_time > self._until:
            return True
        if self._stride and source_time not in self._stride:  # Its frame may have been skipped.
            return True
        beyond = ZERO if hops else _SEEK_BEYOND_SECONDS
        if self._stride:
            beyond = min(beyond, _SEEK_BEYOND_FRAMES / self.decoder.picture.rate)
        if self._after is None or source_time < self._after.source_time + beyond:
            return False
        keyframe = self.decoder.keyframe_before(source_time)
        if keyframe is None:
            return source_time > self._after.source_time + _UNINDEXED_SEEK_BEYOND_SECONDS
        return keyframe > self._after.source_time

    def _can_hop(self, source_time: Fraction, stride: Fraction | None) -> bool:
        """Whether the next frame has a keyframe of its own, so that what lies between need not be decoded."""
        keyframe = self.decoder.keyframe_before(source_time + stride) if stride else None
        return (
            keyframe is not None
            and (keyframe - source_time) * self.decoder.picture.rate >= _FEWEST_FRAMES_TO_HOP
        )

    def _decoded_from(self, source_time: Fraction) -> Iterator[TimedFrame]:
        passed = source_time - 10**6  # The latest frame so far that is not after the time asked for.
        may_skip = False

        def wanted(time: Fraction) -> bool:
            nonlocal passed
            if time < passed:
                return not may_skip
            if self._asked is not None and time <= self._asked:
                passed = time
            return not self._stride or self._stride.may_show(time) or not may_skip

        for decoded in self.decoder.frames_from(source_time, wanted, self._until):
            may_skip = not decoded.frame.interlaced_frame  # Deinterlacing reads the frames on both sides.
            yield decoded


def _deinterlaced(frames: Iterator[TimedFrame]) -> Iterator[TimedFrame]:
    chain: FilterChain | None = None
    waiting: deque[Fraction] = deque()  # The filter's output is one frame late, and has other timestamps.
    for source_time, frame in frames:
        if chain and chain.layout != layout_of(frame):
            yield from (TimedFrame(waiting.popleft(), whole) for whole in chain.run(None))
            chain = None
        if chain is None and frame.interlaced_frame:
            chain = FilterChain(frame, [("bwdif", {"mode": "send_frame", "deint": "interlaced"})])
        waiting.append(source_time)
        yield from (
            TimedFrame(waiting.popleft(), whole) for whole in (chain.run(frame) if chain else [frame])
        )
    if chain:
        yield from (TimedFrame(waiting.popleft(), whole) for whole in chain.run(None))


class TakeReader:
    """Reads any camera in take time, keeping the files last used open. For one thread at a time."""

    def __init__(self, open_files: int = 8) -> None:
        self._readers = OpenFiles[MediaFile, FrameReader](open_files)
        self._recordings: dict[str, tuple[Camera, list[Recording]]] = {}
        self.damage: dict[MediaFile, Fraction] = {}  # The first source time found broken in each file.

    def close(self) -> None:
        self._readers.close()

    def frame_at(
        self,
        camera: Camera,
        take_time: Fraction,
        target: Target,
        until: Fraction | None = None,
        stride: Fraction | None = None,
    ) -> VideoFrame:
        clip, reader = self._reader_at(camera, take_time)
        frame = reader.frame_at(
            clip.to_source_time(take_time),
            target,
            clip.to_source_time(until) if until else None,
            stride / clip.stretch if stride else None,
        )
        if reader.decoder.damaged_at is not None:
            damaged_at = clip.to_take_time(reader.decoder.damaged_at)
            chapter = camera.clip_at(damaged_at)
            self.damage.setdefault(chapter.media, max(chapter.to_source_time(damaged_at), ZERO))
        return frame

    def glimpse(self, camera: Camera, span: Span, target: Target) -> Image:
        """A picture that is cheap to decode: a keyframe in the span, or else the span's first frame."""
        clip, reader = self._reader_at(camera, span.start)
        keyframe = reader.keyframe_at(clip.to_source_time(span.end))
        source_time = max(keyframe, clip.to_source_time(span.start))
        return to_image(reader.frame_at(source_time, target, source_time))

    def _reader_at(self, camera: Camera, take_time: Fraction) -> tuple[Clip, FrameReader]:
        clip, continued_in = self._recording_at(camera, take_time)
        return clip, self._readers.get(clip.media, lambda: FrameReader(clip.media, continued_in))

    def _recording_at(self, camera: Camera, take_time: Fraction) -> Recording:
        if camera.name not in self._recordings or self._recordings[camera.name][0] is not camera:
            self._recordings[camera.name] = camera, recordings(camera)
        found = self._recordings[camera.name][1]
        return found[
            bisect_right(found, camera.clip_at(take_time).offset, key=lambda one: one.clip.offset) - 1
        ]

    def image_at(
        self, camera: Camera, take_time: Fraction, target: Target, stride: Fraction | None = None
    ) -> Image:
        assert target.rgb
        return to_image(self.frame_at(camera, take_time, target, stride=stride))


class Appearance(NamedTuple):
    size: tuple[int, int]  # Upright, in square pixels.
    colour: Colour
    # Stored just as it is shown: upright, progressive, with no border, and at the size in its header.
    is_plain: bool


def appearance(media: MediaFile) -> Appearance:
    """Taken from the first frame that has the recording's usual size."""
    assert media.picture is not None
    usual_at = media.picture.usual_at
    with closing(VideoDecoder(media, draft=True)) as decoder:
        for source_time, frame in decoder.frames_from(usual_at):
            if usual_at and source_time < usual_at:
                continue
            size = upright_size(frame, decoder.pixel_aspect(frame))
            is_plain = (
                size == (frame.width, frame.height)
                and is_stored_upright(frame)
                and not frame.interlaced_frame
                and media.picture.border == NO_BORDER
                and not usual_at
            )
            return Appearance(size, colour_of(frame), is_plain)
    raise unreadable(media.path)
