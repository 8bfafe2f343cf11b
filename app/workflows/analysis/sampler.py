"""Sampling footage on every core. Files are split into pieces, which are decoded in parallel."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass

import cv2

from app.base.arrays import Image
from app.base.errors import MediaError
from app.base.read_ahead import read_ahead
from app.base.threads import OpenOnEachThread, decoding_threads
from app.base.time import Span
from app.edit.take import MediaFile
from app.media.analysis.sampling import pieces, samples
from app.media.picture.conform import Conformer, to_image
from app.media.reading.container import open_source
from app.media.reading.decoder import VideoDecoder
from app.workflows.analysis import large_frames
from app.workflows.runtime import cache
from inference.measures import Measures, measure

_LONGEST_SIDE = 320
_PIECES_AHEAD = 40  # Enough to keep decoding while torch loads: 70 MB.
_STEADY_CAMERA = 0.05  # In picture widths a second: a tripod, or a hand that holds still.

_Decoders = OpenOnEachThread[MediaFile, VideoDecoder]


@dataclass(frozen=True)
class MeasuredSample:
    media: MediaFile
    piece: int
    source_time: float
    image: Image
    measures: Measures


class Sampler:
    """Decodes and measures samples, and records the errors and damage that it meets.

    With `skip_unreadable`, a file's error is put in `errors`, and the other files carry on. With
    `for_tripods`, large frames of a steady camera are stored for the model that compares tripods.
    """

    def __init__(self, *, skip_unreadable: bool, for_tripods: bool = False) -> None:
        self._passing_over, self._for_tripods = skip_unreadable, for_tripods
        self._keys: dict[MediaFile, cache.FileKey] = {}
        self.errors: dict[MediaFile, MediaError] = {}
        self.damage: dict[MediaFile, set[float]] = {}  # In source time.

    @contextmanager
    def samples(self, first_pieces: Mapping[MediaFile, int]) -> Iterator[Iterator[MeasuredSample]]:
        """Each file's samples from the given piece on.

        Pieces come in order, but the samples within one may not.
        """
        work = [
            (media, piece, span)
            for media, first in first_pieces.items()
            for piece, span in enumerate(pieces(media))
            if piece >= first
        ]
        self._keys = {media: cache.file_key(media) for media in first_pieces}
        threads = decoding_threads()
        cv2.setNumThreads(1)  # Every core is already busy with a piece.
        decoders = _Decoders(
            lambda media: VideoDecoder(media, draft=True, threads=max(threads // len(work), 1))
        )
        producers = (self._piece_samples(*one, decoders) for one in work)
        with closing(decoders), read_ahead(producers, threads=threads, ahead=_PIECES_AHEAD) as measured:
            yield measured

    def _piece_samples(
        self, media: MediaFile, piece: int, span: Span, decoders: _Decoders
    ) -> Generator[MeasuredSample]:
        try:
            decoder = decoders.of(media)
            conform_large = Conformer(large_frames.OF_A_TRIPOD.target, decoder.pixel_aspect)
            for sample in samples(decoder, span, longest_side=_LONGEST_SIDE):
                measures = measure(sample.image, sample.next_image, sample.interval_seconds)
                is_steady = measures.camera_motion < _STEADY_CAMERA
                if self._for_tripods and is_steady and large_frames.is_due(sample.source_time):
                    large_frames.store(
                        self._keys[media], sample.source_time, to_image(conform_large(sample.frame))
                    )
                yield MeasuredSample(media, piece, sample.source_time, sample.image, measures)
            if (at := decoder.damaged_at) is not None and float(at) not in self.damage.get(media, ()):
                # Raises if the drive was disconnected, which must not be cached as damage to the file.
                open_source(media).close()
                self.damage.setdefault(media, set()).add(float(at))
        except MediaError as error:
            decoders.close_current()
            if not self._passing_over:
                raise
            self.errors[media] = error
