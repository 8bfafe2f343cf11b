"""Sampling footage on every core. Files are cut into pieces, which are decoded side by side."""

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
_CALM_CAMERA = 0.05  # In picture widths a second: a tripod, or a hand that holds still.

_Decoders = OpenOnEachThread[MediaFile, VideoDecoder]


@dataclass(frozen=True)
class Seen:
    media: MediaFile
    piece: int
    source_time: float
    image: Image
    measures: Measures


class Sampler:
    """With `passing_over`, what a file raises is put in `errors`, and the other files go on.

    With `for_tripods`, a calm camera's pictures are put by for the second look that compares tripods.
    """

    def __init__(self, *, passing_over: bool, for_tripods: bool = False) -> None:
        self._passing_over, self._for_tripods = passing_over, for_tripods
        self._keys: dict[MediaFile, cache.FileKey] = {}
        self.errors: dict[MediaFile, MediaError] = {}
        self.damage: dict[MediaFile, set[float]] = {}  # In source time.

    @contextmanager
    def samples(self, first_pieces: Mapping[MediaFile, int]) -> Iterator[Iterator[Seen]]:
        """Each file from the given piece on. Pieces come in order, and the samples within one may not."""
        work = [
            (media, piece, span)
            for media, first in first_pieces.items()
            for piece, span in enumerate(pieces(media))
            if piece >= first
        ]
        self._keys = {media: cache.file_key(media) for media in first_pieces}
        threads = decoding_threads()
        cv2.setNumThreads(1)  # Every core has a piece already.
        decoders = _Decoders(
            lambda media: VideoDecoder(media, draft=True, threads=max(threads // len(work), 1))
        )
        producers = (self._seen(*one, decoders) for one in work)
        with closing(decoders), read_ahead(producers, threads=threads, ahead=_PIECES_AHEAD) as seen:
            yield seen

    def _seen(self, media: MediaFile, piece: int, span: Span, decoders: _Decoders) -> Generator[Seen]:
        try:
            decoder = decoders.of(media)
            larger = Conformer(large_frames.OF_A_TRIPOD.target, decoder.pixel_aspect)
            for sample in samples(decoder, span, longest_side=_LONGEST_SIDE):
                measures = measure(sample.image, sample.next_image, sample.interval_seconds)
                is_calm = measures.camera_motion < _CALM_CAMERA
                if self._for_tripods and is_calm and large_frames.is_due(sample.source_time):
                    large_frames.store(self._keys[media], sample.source_time, to_image(larger(sample.frame)))
                yield Seen(media, piece, sample.source_time, sample.image, measures)
            if (at := decoder.damaged_at) is not None and float(at) not in self.damage.get(media, ()):
                open_source(media).close()  # A drive that was pulled out must not be cached as damage.
                self.damage.setdefault(media, set()).add(float(at))
        except MediaError as error:
            decoders.let_go()
            if not self._passing_over:
                raise
            self.errors[media] = error
