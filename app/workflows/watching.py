"""Sampling footage on every core. Files are cut into pieces, which are decoded side by side."""

import threading
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from statistics import median
from typing import TypeVar

import cv2

from app.base.arrays import Image
from app.base.errors import MediaError
from app.base.time import Span
from app.edit.take import MediaFile
from app.media.conform import Fit, Target, to_image
from app.media.container import open_source
from app.media.decoder import VideoDecoder
from app.media.frames import FrameReader
from app.media.read_ahead import read_ahead
from app.media.sampling import pieces, samples
from app.media.threads import decoding_threads
from inference.measures import Measures, measure

_LONGEST_SIDE = 320
_PIECES_AHEAD = 40  # Enough to keep decoding while torch loads: 70 MB.
_STEADY_CAMERA = 0.05  # In picture widths a second: a tripod, or a hand that holds still.
_STILLS_A_PART, _PARTS_AHEAD = 8, 20  # Enough to keep decoding while a model loads: 160 MB.
_HAIR = Fraction(1, 1000)  # Or rounding would put a keyframe's time in the group of frames before it.

Item = TypeVar("Item")


@dataclass(frozen=True)
class Seen:
    media: MediaFile
    piece: int
    source_time: float
    image: Image
    measures: Measures


class Watcher:
    """With `passing_over`, what a file raises is put in `errors`, and the other files go on."""

    def __init__(self, *, passing_over: bool) -> None:
        self._passing_over = passing_over
        self.errors: dict[MediaFile, MediaError] = {}
        self.damage: dict[MediaFile, set[float]] = {}  # In source time.
        self._decoders: dict[int, VideoDecoder] = {}  # By thread, since a long file is slow to open.

    @contextmanager
    def watching(self, first_pieces: Mapping[MediaFile, int]) -> Iterator[Iterator[Seen]]:
        """Each file from the given piece on. Pieces come in order, and the samples within one may not."""
        work = [
            (media, piece, span)
            for media, first in first_pieces.items()
            for piece, span in enumerate(pieces(media))
            if piece >= first
        ]
        threads = decoding_threads()
        cv2.setNumThreads(1)  # Every core has a piece already.
        producers = (self._seen(*one, max(threads // len(work), 1)) for one in work)
        try:
            with read_ahead(producers, threads=threads, ahead=_PIECES_AHEAD) as seen:
                yield seen
        finally:
            while self._decoders:
                self._decoders.popitem()[1].close()

    def _seen(self, media: MediaFile, piece: int, span: Span, threads: int) -> Generator[Seen, None, None]:
        motions: list[float] = []

        def is_steady() -> bool:
            """Otherwise packets swell at every turn of the camera, and a closer look would show only that."""
            return bool(motions) and median(motions) < _STEADY_CAMERA

        try:
            decoder = self._decoder(media, threads)
            for sample in samples(decoder, span, longest_side=_LONGEST_SIDE, looks_closer=is_steady):
                measures = measure(sample.image, sample.next_image, sample.interval_seconds)
                motions.append(measures.camera_motion)
                yield Seen(media, piece, sample.source_time, sample.image, measures)
            if (at := decoder.damaged_at) is not None and float(at) not in self.damage.get(media, ()):
                open_source(media).close()  # A drive that was pulled out must not be cached as damage.
                self.damage.setdefault(media, set()).add(float(at))
        except MediaError as error:
            if broken := self._decoders.pop(threading.get_ident(), None):
                broken.close()
            if not self._passing_over:
                raise
            self.errors[media] = error

    def _decoder(self, media: MediaFile, threads: int) -> VideoDecoder:
        thread = threading.get_ident()
        if thread in self._decoders and self._decoders[thread].media is not media:
            self._decoders.pop(thread).close()
        if thread not in self._decoders:
            self._decoders[thread] = VideoDecoder(media, draft=True, threads=threads)
        return self._decoders[thread]


def stills(
    wanted: Iterable[tuple[MediaFile, Sequence[float]]], longest_side: int
) -> AbstractContextManager[Iterator[Image]]:
    """A second look at some samples, in the order asked. Each file's source times should rise."""
    target, threads = Target(longest_side, longest_side, Fit.OWN_SHAPE, rgb=True), decoding_threads()
    parts = (
        _stills(media, part, target) for media, times in wanted for part in in_batches(times, _STILLS_A_PART)
    )
    return read_ahead(parts, threads=threads, ahead=_PARTS_AHEAD)


def in_batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    left = iter(items)
    return iter(lambda: list(islice(left, size)), [])


def _stills(media: MediaFile, source_times: list[float], target: Target) -> Generator[Image, None, None]:
    times = list(map(Fraction, source_times))
    with closing(FrameReader(media, draft=True, threads=1)) as reader:
        for time, later in zip(times, [*times[1:], None], strict=True):
            # Unless the next is best reached by decoding on, nothing after this frame is needed.
            keyframe = reader.decoder.keyframe_before(later + _HAIR) if later else None
            jumps = keyframe is None or keyframe > time
            yield to_image(reader.frame_at(time + _HAIR, target, time - _HAIR if jumps else None))
