"""Embeddings from the slower backbones, which only a query or a taught model needs. All are cached."""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from fractions import Fraction
from functools import cached_property
from pathlib import Path

import numpy as np

from app.base.arrays import FloatArray
from app.base.batches import in_batches
from app.base.progress import OnProgress, Progress
from app.edit.take import MediaFile
from app.media.picture.conform import Fit, Target, to_image
from app.media.picture.frames import FrameReader
from app.workflows.analysis.large_frames import OF_A_QUERY, large_frames
from app.workflows.runtime import cache
from app.workflows.runtime.models import fetched
from inference.backbones.hub import SIGLIP2, XCLIP
from inference.highlight.segments import SEGMENT_SECONDS
lazy from inference.backbones.siglip import SiglipPictures, SiglipText
lazy from inference.backbones.xclip import Xclip

VERSION = 1

_XCLIP_TARGET = Target(400, 400, Fit.OWN_SHAPE, rgb=True)
_XCLIP_FRAMES = 8
_STORE_EVERY_XCLIP_TARGETS = 200  # So that a cancelled search loses little.


def text_vectors(texts: Sequence[str], on_progress: OnProgress) -> FloatArray:
    def embed() -> cache.Arrays:
        with fetched(SIGLIP2, on_progress) as folder:
            on_progress(Progress("Reading the query", 0))

            return {"vectors": SiglipText(folder).embed(texts)}

    return np.asarray(cache.cached(cache.entry("texts", list(texts), SIGLIP2.revision), embed)["vectors"])


class FrameVectors:
    """SigLIP2's vectors of single frames. The model is loaded only if one is not cached."""

    def __init__(self, on_progress: OnProgress) -> None:
        self._on_progress = on_progress
        self._known: dict[Path, dict[float, FloatArray]] = {}
        self._entries: dict[Path, Path] = {}

    def at(self, frames: Sequence[tuple[MediaFile, float]], stage: str) -> FloatArray:
        """A row for each file and source time."""
        missing = defaultdict(set)
        for media, source_time in frames:
            if source_time not in self._of(media):
                missing[media].add(source_time)
        if missing:
            self._embed({media: sorted(times) for media, times in missing.items()}, stage)
        return np.array([self._of(media)[source_time] for media, source_time in frames], np.float32)

    def _embed(self, wanted: dict[MediaFile, list[float]], stage: str) -> None:
        done, total = 0, sum(map(len, wanted.values()))
        with large_frames(wanted.items(), OF_A_QUERY) as images:
            device = self._model.device
            results = device.run(self._model.embed, in_batches(images, device.batch_size))
            vectors = (vector for _, batch in results for vector in batch.astype(np.float16))
            for media, times in wanted.items():
                known = self._of(media)
                for chunk in in_batches(times, _STORE_EVERY_XCLIP_TARGETS):
                    for time in chunk:
                        known[time] = next(vectors)
                        self._on_progress(Progress(stage, (done := done + 1) / total))
                    cache.store(
                        self._entries[media.path], {"times": list(known), "vectors": list(known.values())}
                    )

    def _of(self, media: MediaFile) -> dict[float, FloatArray]:
        if media.path not in self._known:
            self._entries[media.path] = cache.entry("frames", media, SIGLIP2.revision, VERSION)
            found = cache.load(self._entries[media.path]) or {"times": [], "vectors": []}
            self._known[media.path] = dict(zip(map(float, found["times"]), found["vectors"], strict=True))
        return self._known[media.path]

    @cached_property
    def _model(self) -> SiglipPictures:
        with fetched(SIGLIP2, self._on_progress) as folder:
            return SiglipPictures(folder)


class SegmentVectors:
    """X-CLIP's vector for each segment of a file. Unlike the default analysis, it decodes every frame."""

    def __init__(self, on_progress: OnProgress) -> None:
        self._on_progress = on_progress

    def of(self, media: MediaFile) -> FloatArray:
        path = cache.entry("segments", media, XCLIP.revision, VERSION)
        return np.asarray(
            cache.cached(path, lambda: {"vectors": self._embedded(media)})["vectors"], np.float32
        )

    def _embedded(self, media: MediaFile) -> FloatArray:
        count, rows = math.ceil(media.duration / SEGMENT_SECONDS), []
        times = (np.arange(count * _XCLIP_FRAMES) + 0.5) * SEGMENT_SECONDS / _XCLIP_FRAMES
        with closing(FrameReader(media)) as reader:
            images = (to_image(reader.frame_at(Fraction(time), _XCLIP_TARGET)) for time in times.tolist())
            for _, vector in self._model.device.run(self._model.embed, in_batches(images, _XCLIP_FRAMES)):
                rows.append(vector)
                self._on_progress(Progress(f"Watching {media.path.name} with X-CLIP", len(rows) / count))
        return np.array(rows, np.float16)

    @cached_property
    def _model(self) -> Xclip:
        with fetched(XCLIP, self._on_progress) as folder:
            return Xclip(folder)
