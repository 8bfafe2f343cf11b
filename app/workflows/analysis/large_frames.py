"""A second, closer look at some samples. Those that the first look put by need no second decoding."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np

from app.base.arrays import Image
from app.base.batches import in_batches
from app.base.read_ahead import read_ahead
from app.base.threads import OpenOnEachThread, decoding_threads
from app.edit.take import MediaFile
from app.media.picture.conform import Fit, Target, to_image
from app.media.picture.frames import FrameReader
from app.workflows.runtime import cache

OF_A_TRIPOD = Target(768, 768, Fit.OWN_SHAPE, rgb=True)
_EVERY_SECONDS = 3  # Half as often, and closer only where two looks disagree, chooses the tripod worse.
_STILLS_A_PART, _PARTS_AHEAD = 8, 20  # Enough to keep decoding while a model loads: 160 MB.
_HAIR = Fraction(1, 1000)  # Or rounding would put a keyframe's time in the group of frames before it.
_NUDGE_SECONDS = 1e-6  # Off a tie, which the sums between two clocks could tip either way.

Wanted = Iterable[tuple[MediaFile, Sequence[float]]]  # Each file's source times should rise.
_Readers = OpenOnEachThread[MediaFile, FrameReader]


def is_due(source_time: float) -> bool:
    """Whether a tripod's sample is one of those that get a second look."""
    return round(source_time + _NUDGE_SECONDS) % _EVERY_SECONDS == 1


def store(file: cache.FileKey, source_time: float, image: Image) -> None:
    """`file` is its key from before it was opened."""
    cache.store(_entry(file, source_time), {"jpeg": _packed(image)})


@contextmanager
def large_frames(wanted: Wanted, target: Target) -> Iterator[Iterator[Image]]:
    """In the order asked."""
    with closing(_Readers(lambda media: FrameReader(media, draft=True, threads=1))) as readers:
        parts = (
            _part(media, times, target, readers)
            for media, of_file in wanted
            for times in in_batches(of_file, _STILLS_A_PART)
        )
        with read_ahead(parts, threads=decoding_threads(), ahead=_PARTS_AHEAD) as images:
            yield images


def _part(media: MediaFile, times: list[float], target: Target, readers: _Readers) -> Generator[Image]:
    for time, later in zip(times, [*times[1:], None], strict=True):
        if target != OF_A_TRIPOD:
            yield _decoded(readers.of(media), time, later, target)
            continue
        # One that was not put by is packed too, so that the cut does not depend on which were.
        kept = cache.load(path := _entry(cache.file_key(media), time))
        jpeg = kept["jpeg"] if kept else _packed(_decoded(readers.of(media), time, later, target))
        with suppress(OSError):
            path.unlink()
        yield np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB), np.uint8)


def _decoded(reader: FrameReader, source_time: float, next_time: float | None, target: Target) -> Image:
    time = Fraction(source_time)
    # Unless the next is best reached by decoding on, nothing after this frame is needed.
    keyframe = reader.decoder.keyframe_before(Fraction(next_time) + _HAIR) if next_time else None
    jumps = keyframe is None or keyframe > time
    return to_image(reader.frame_at(time + _HAIR, target, time - _HAIR if jumps else None))


def _packed(image: Image) -> Image:
    return np.asarray(cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR))[1])


def _entry(file: cache.FileKey, source_time: float) -> Path:
    return cache.entry("stills", file, f"{source_time + _NUDGE_SECONDS:.3f}", OF_A_TRIPOD.width)
