"""Large frames: some of the samples again, at a larger size, for a second model.

A tripod's are stored while the footage is first sampled, so that they need not be decoded twice.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray, Image
from app.base.batches import in_batches
from app.base.read_ahead import read_ahead
from app.base.threads import OpenOnEachThread, decoding_threads
from app.edit.take import MediaFile
from app.media.picture.conform import Fit, Target, to_image
from app.media.picture.frames import FrameReader
from app.workflows.runtime import cache


class FrameKind(NamedTuple):
    target: Target
    is_stored_by_sampler: bool = False


OF_A_TRIPOD = FrameKind(Target(768, 768, Fit.OWN_SHAPE, rgb=True), is_stored_by_sampler=True)
OF_A_QUERY = FrameKind(Target(400, 400, Fit.OWN_SHAPE, rgb=True))
_EVERY_SECONDS = 2  # One look is noisy. With one every third second, the choice of tripod is less steady.
_FRAMES_A_BATCH, _BATCHES_AHEAD = 8, 20  # Enough to keep decoding while a model loads: 160 MB.
# Added to a time before seeking. A keyframe's time that was rounded down would land on the keyframe before.
_SEEK_MARGIN_SECONDS = Fraction(1, 1000)
# Added to a time before rounding, since converting between clocks could tip an exact half either way.
_TIE_BREAK_SECONDS = 1e-6

Wanted = Iterable[tuple[MediaFile, Sequence[float]]]  # Each file's source times should rise.
_Readers = OpenOnEachThread[MediaFile, FrameReader]


def is_due(source_time: float) -> bool:
    """Whether a tripod's sample at this time is near a moment at which it is looked at."""
    return round(source_time + _TIE_BREAK_SECONDS) % _EVERY_SECONDS == 1


def due_rows(source_times: FloatArray) -> NDArray[np.intp]:
    """The sample nearest to each such moment, so that there are as many wherever the keyframes lie."""
    moments = np.arange(1, max(source_times[-1] + 0.5, 2), _EVERY_SECONDS) - _TIE_BREAK_SECONDS
    return np.unique(np.rint(np.interp(moments, source_times, np.arange(len(source_times)))).astype(np.intp))


def store(file: cache.FileKey, source_time: float, image: Image) -> None:
    """Keep a tripod's large frame until it is read. Take the `file` key before opening the file."""
    cache.store(_entry(file, source_time), {"jpeg": _to_jpeg(image)})


@contextmanager
def large_frames(wanted: Wanted, kind: FrameKind) -> Iterator[Iterator[Image]]:
    """The frames in the order asked for, read ahead on several threads."""
    with closing(_Readers(lambda media: FrameReader(media, draft=True, threads=1))) as readers:
        batches = (
            _batch(media, times, kind, readers)
            for media, of_file in wanted
            for times in in_batches(of_file, _FRAMES_A_BATCH)
        )
        with read_ahead(batches, threads=decoding_threads(), ahead=_BATCHES_AHEAD) as images:
            yield images


def _batch(media: MediaFile, times: list[float], kind: FrameKind, readers: _Readers) -> Generator[Image]:
    for time, next_time in zip(times, [*times[1:], None], strict=True):
        decode = partial(_decode, readers, media, time, next_time, kind.target)
        yield _stored_or_decoded(media, time, decode) if kind.is_stored_by_sampler else decode()


def _stored_or_decoded(media: MediaFile, source_time: float, decode: Callable[[], Image]) -> Image:
    """A stored frame is read only once, so it is removed from the cache."""
    stored = cache.load(path := _entry(cache.file_key(media), source_time))
    # A decoded frame goes through JPEG too, so that the cut does not depend on which frames were stored.
    jpeg = stored["jpeg"] if stored else _to_jpeg(decode())
    with suppress(OSError):
        path.unlink()
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB), np.uint8)


def _decode(
    readers: _Readers, media: MediaFile, source_time: float, next_time: float | None, target: Target
) -> Image:
    reader, time, margin = readers.of(media), Fraction(source_time), _SEEK_MARGIN_SECONDS
    # If the next frame will be reached by seeking, the reader need not decode anything after this one.
    keyframe = reader.decoder.keyframe_before(Fraction(next_time) + margin) if next_time else None
    will_seek = keyframe is None or keyframe > time
    return to_image(reader.frame_at(time + margin, target, time - margin if will_seek else None))


def _to_jpeg(image: Image) -> Image:
    return np.asarray(cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR))[1])


def _entry(file: cache.FileKey, source_time: float) -> Path:
    time = f"{source_time + _TIE_BREAK_SECONDS:.3f}"
    return cache.entry("large-frames", file, time, OF_A_TRIPOD.target.width)
