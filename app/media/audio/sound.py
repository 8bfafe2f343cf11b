"""A file's sound as stereo samples or channel by channel, placed by their timestamps."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, cast

import av
import numpy as np
from av.audio.frame import AudioFrame
from av.audio.stream import AudioStream
from av.packet import Packet

from app.base.activity import decoding
from app.base.arrays import FloatArray
from app.base.time import ZERO
from app.edit.take import MediaFile
from app.media.reading.clock import steady_packets, steady_seek
from app.media.reading.container import is_mp4, open_container, open_source, time_base

_PREROLL_SECONDS = Fraction(1, 2)  # Codecs need earlier packets before their output is right.
_SEEK_BEYOND_SECONDS = 3
_GAP_SECONDS = 0.01  # Timestamps that stray by less are rounding, not a gap.
# A smaller error may be jitter from a busy recorder, if the next few timestamps are right again.
_JITTER_SECONDS = 0.05
_JITTER_FRAMES = 8
_MOST_FRAMES = 64
_LEAD_IN_PACKETS = 3


class SoundReader:
    """Reads one track. Sample n is at source time n / `rate`, and there is silence wherever nothing is."""

    def __init__(
        self,
        media: MediaFile,
        track: int,
        rate: int,
        *,
        continued_in: Sequence[Path] = (),
        follows: MediaFile | None = None,
        rough: bool = False,
        apart: bool = False,
    ) -> None:
        """`follows` is the previous chapter, if the camera split one encoded sound stream between the two.

        `rough` resamples faster and degrades the top octave, so it is for measuring and not for playing.
        `apart` gives each of the track's own channels, in place of stereo.
        """
        self._resampling = {"filter_size": "8"} if rough else {}
        self.media, self.track, self.rate = media, media.tracks[track], rate
        self._apart, self._channels = apart, max(self.track.channels, 1) if apart else 2
        self._continued_in = continued_in
        self._lead_in = _last_packets(follows, track) if follows else []
        self._container = open_source(media, continued_in)
        self._at_start = True
        self._blocks: Iterator[tuple[int, FloatArray]] | None = None
        self._buffered: list[tuple[int, FloatArray]] = []
        self._buffered_from = self._buffered_to = 0

    def close(self) -> None:
        self._blocks = None
        self._container.close()

    def read(self, start: int, count: int) -> FloatArray:
        """Samples `start` to `start + count`, as float32 (count, channels). Reading straight on is fast."""
        if (
            self._blocks is None
            or not self._buffered_from <= start <= self._buffered_to + _SEEK_BEYOND_SECONDS * self.rate
        ):
            self._blocks, self._buffered, self._buffered_to = self._blocks_from(start), [], start
        while self._buffered_to < start + count and (block := next(self._blocks, None)):
            self._buffered.append(block)
            self._buffered_to = block[0] + len(block[1])
        self._buffered_to = max(self._buffered_to, start + count)
        self._buffered_from = start
        self._buffered = [(at, samples) for at, samples in self._buffered if at + len(samples) > start]
        sound = np.zeros((count, self._channels), np.float32)
        for at, samples in self._buffered:
            low, high = max(at, start), min(at + len(samples), start + count)
            if low < high:
                sound[low - start : high - start] = samples[low - at : high - at]
        return sound

    def _blocks_from(self, start: int) -> Iterator[tuple[int, FloatArray]]:
        """Runs of samples with their positions. Each unbroken stretch is resampled as one."""
        resampler, position = None, 0
        for source_time, frame in _joined_frames(
            self._frames_from(Fraction(start, self.rate)), self.media.origin
        ):
            if resampler is None or source_time is not None:
                yield from self._arrays(resampler.resample(None) if resampler else [], position)
                resampler = av.AudioResampler("flt", frame.layout, self.rate, options=self._resampling)
                position = round((source_time or 0) * self.rate)
            for at, samples in self._arrays(resampler.resample(frame), position):
                position = at + len(samples)
                yield at, samples
        yield from self._arrays(resampler.resample(None) if resampler else [], position)

    def _arrays(self, frames: list[AudioFrame], position: int) -> Iterator[tuple[int, FloatArray]]:
        for frame in frames:
            samples = cast(FloatArray, frame.to_ndarray()).reshape(frame.samples, -1)
            if not np.isfinite(samples).all():
                samples = np.nan_to_num(samples)
            if samples.shape[1] != self._channels:
                if self._apart:  # The stream has changed its layout part of the way through.
                    samples = samples[:, np.arange(self._channels) % samples.shape[1]]
                else:
                    samples = samples @ _downmix([channel.name for channel in frame.layout.channels])
            yield position, samples
            position += frame.samples

    def _frames_from(self, source_time: Fraction) -> Iterator[AudioFrame]:
        margin = _PREROLL_SECONDS
        while True:
            from_start = self._go_to(source_time - margin)
            stream = cast(AudioStream, self._container.streams[self.track.stream])
            rest = steady_packets(self._container, stream, self.media.jumps)
            packet = next(rest, None)
            landed = (packet.pts or 0) * time_base(stream) - self.media.origin if packet else source_time
            if from_start or landed <= source_time - _PREROLL_SECONDS / 2:
                break
            margin = margin * 2 + 1
        stream.cctx.flush_buffers()
        for earlier in self._lead_in if from_start else []:
            with suppress(av.FFmpegError):  # Each packet overlaps the one before it.
                stream.decode(earlier)
        watchdog = decoding(self.media.path)
        while packet:
            try:
                with watchdog:
                    frames = stream.decode(_without_discard_marks(packet) if self._lead_in else packet)
            except av.FFmpegError:  # A broken packet becomes a gap.
                frames = []
            yield from frames
            packet = next(rest, None)

    def _go_to(self, source_time: Fraction) -> bool:
        """Seek, and say whether that meant going back to the very start."""
        was_at_start, self._at_start = self._at_start, False
        media, picture = self.media, self.media.picture
        # Containers other than MP4 index only the picture, so seek by that, unless it has ended by this time.
        has_ended = picture and picture.span and source_time > picture.span.end
        seek_by = self.track if picture is None or has_ended or is_mp4(self._container) else picture
        if source_time > self.track.span.start and steady_seek(
            self._container, self._container.streams[seek_by.stream], media.jumps, source_time + media.origin
        ):
            return False
        if not was_at_start:
            self._container.close()
            self._container = open_source(self.media, self._continued_in)
        return True


@lru_cache(8192)  # Every start of playback asks this about every file on the card, and opening them is slow.
def hidden_seconds(media: MediaFile, track: int) -> Fraction:
    """How much sound the file holds before its track starts: an encoder's lead-in, or what an edit hides."""
    with open_container(media.path) as container:
        stream = container.streams[media.tracks[track].stream]
        first = next((packet.pts or 0 for packet in steady_packets(container, stream, media.jumps)), 0)
        return max(media.origin + media.tracks[track].span.start - first * time_base(stream), ZERO)


def is_floating_point(media: MediaFile, track: int) -> bool:
    """Whether the track is uncompressed and can hold samples above full scale, as a 32-bit recorder's can."""
    with open_container(media.path) as container:
        return cast(AudioStream, container.streams[media.tracks[track].stream]).cctx.name.startswith("pcm_f")


def _without_discard_marks(packet: Packet[Any]) -> Packet[Any]:
    """A copy of the packet without the flags and side data that make a decoder discard samples."""
    copy: Packet[Any] = Packet(bytes(packet))
    copy.pts, copy.time_base = packet.pts, packet.time_base
    return copy


def _last_packets(media: MediaFile, track: int) -> list[Packet[Any]]:
    with open_container(media.path) as container:
        stream = container.streams[media.tracks[track].stream]
        end = media.origin + media.tracks[track].span.end
        steady_seek(container, stream, media.jumps, end - _PREROLL_SECONDS)
        last = deque(steady_packets(container, stream, media.jumps), _LEAD_IN_PACKETS)
        return [_without_discard_marks(packet) for packet in last]


def _joined_frames(
    frames: Iterator[AudioFrame], origin: Fraction
) -> Iterator[tuple[float | None, AudioFrame]]:
    """Frames joined into long ones, because resampling each short one would cost more than decoding it.

    A frame that starts an unbroken stretch comes with its source time. One that continues it comes with None.
    """
    joined, starts_at, is_first = av.AudioFifo(), None, True
    zero = expected = float(origin)
    # Few at first, so that a short read after a seek is quick.
    count, waiting = _JITTER_FRAMES, list(islice(frames, _JITTER_FRAMES))
    while waiting:
        waiting += islice(frames, count)
        for index, frame in enumerate(waiting[:count]):
            error = 0.0 if (time := frame.time) is None else time - expected
            breaks = is_first or (
                abs(error) > _GAP_SECONDS
                and _is_a_gap(error, frame, waiting[index + 1 : index + _JITTER_FRAMES])
            )
            frame.pts = None  # Otherwise the FIFO demands exactly consecutive timestamps.
            if not breaks:
                try:
                    joined.write(frame)
                except ValueError:  # The rate, format or layout has changed.
                    breaks = True
            if breaks:
                if long := joined.read():
                    yield starts_at, long
                expected += error
                joined, starts_at, is_first = av.AudioFifo(), expected - zero, False
                joined.write(frame)
            expected += frame.samples / frame.sample_rate
        if long := joined.read():
            yield starts_at, long
            starts_at = None
        count, waiting = min(2 * count, _MOST_FRAMES), waiting[count:]


def _is_a_gap(error_seconds: float, frame: AudioFrame, following: list[AudioFrame]) -> bool:
    """Whether a timestamp's difference from the count of samples persists in the next frames.

    An overlap counts as a negative gap.
    """
    if abs(error_seconds) >= _JITTER_SECONDS:
        return True
    counted = (frame.time or 0) - error_seconds
    for before, later in zip([frame, *following], following, strict=False):
        counted += before.samples / before.sample_rate
        if ((later.time or counted) - counted) * np.sign(error_seconds) <= _GAP_SECONDS:
            return False
    return True


def mono_blocks(
    media: MediaFile, track: int, rate: int, *, block_seconds: int = 10, rough: bool = False
) -> Iterator[FloatArray]:
    """The whole track from source time 0 to the end of the file, for analysis."""
    total = round(media.duration * rate)
    with closing(SoundReader(media, track, rate, rough=rough)) as reader:
        for start in range(0, total, block_seconds * rate):
            yield to_mono(reader.read(start, min(block_seconds * rate, total - start)))


def to_mono(stereo: FloatArray) -> FloatArray:
    """The mean of the two channels, or half their difference if a miswired microphone makes them cancel."""
    left, right = stereo[:, 0], stereo[:, 1]
    mono = left + right
    # Not `@`, because BLAS threads keep the processor busy after the product is done.
    if np.einsum("n,n", mono, mono) < 0.5 * np.einsum("nc,nc", stereo, stereo):
        mono = left - right
    return mono * np.float32(0.5)


def _downmix(channels: list[str]) -> FloatArray:
    """A (channels, 2) matrix.

    It keeps every channel, since a recorder's fourth microphone may be labelled LFE.
    """
    sides = {"L": (1.0, 0.0), "R": (0.0, 1.0)}
    weights = np.array([sides.get(name[-1:], (0.7, 0.7)) for name in channels], np.float32)
    return np.asarray(weights / np.maximum(np.linalg.norm(weights, axis=0), 1e-6))
