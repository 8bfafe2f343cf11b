"""Each file's picture features. Frames are decoded while the model runs, and the results are cached."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import fields
from itertools import groupby
from pathlib import Path

import numpy as np

from app.base.batches import in_batches
from app.base.progress import Notice, OnProgress, Progress
from app.edit.take import Camera, Clip, MediaFile
from app.media.reading.container import damage_notice, unreadable
from app.workflows.analysis.sampler import MeasuredSample, Sampler
from app.workflows.runtime import cache
from app.workflows.runtime.models import fetched
from app.workflows.runtime.preloading import import_models
from inference.backbones.hub import DINOV2
from inference.measures import MEASURES_VERSION, Pictures, describe
lazy from inference.backbones.dinov2 import Dinov2

VERSION = 1  # Raise it when the embedding changes. Taught models depend on it.
_SAMPLING_VERSION = 5
_STAGE = "Watching the footage"
_STORE_EVERY_SECONDS = 5  # At most this much work is lost when analysis is stopped.
_COLUMNS = [field.name for field in fields(Pictures)]

Features = dict[Path, Pictures]  # In source time.
ByCamera = dict[str, Pictures]  # By camera name, in take time.
OnBatch = Callable[[Callable[[], Features]], None]


def picture_features(
    files: Iterable[MediaFile],
    on_progress: OnProgress,
    on_batch: OnBatch = lambda _: None,
    *,
    skip_unreadable: bool = False,
    for_tripods: bool = False,
) -> Features:
    """The features of each file that has a picture.

    `on_batch` is called whenever there are more, with a function that returns the features so far. With
    `skip_unreadable`, an unreadable file is left out with a notice instead of raising an error. `for_tripods`
    changes no result: it stores large frames along the way, so that comparing tripods need not decode the
    files again.
    """
    by_path = {media.path: media for media in files if media.picture}
    found = {path: cache.load(_entry(media)) for path, media in by_path.items()}
    done = {path: arrays for path, arrays in found.items() if arrays}
    sampler = Sampler(skip_unreadable=skip_unreadable, for_tripods=for_tripods)
    if missing := [media for media in by_path.values() if media.path not in done]:
        _analyse(missing, done, sampler, on_progress, on_batch)
    for path, media in by_path.items():
        if path not in done:
            if not skip_unreadable:
                raise unreadable(media.path)
            on_progress(Notice(f"Left out: {sampler.errors.get(media) or unreadable(media.path)}"))
            continue
        for source_time in done[path]["damaged_at"]:
            on_progress(damage_notice(media.path, float(source_time)))
    return _as_features(done)


def in_take_time(cameras: Iterable[Camera], features: Features) -> ByCamera:
    """Each camera's samples in take time. A camera is left out if none of its files is analysed yet."""
    analysed = {
        camera.name: [(c, features[c.media.path]) for c in camera.clips if c.media.path in features]
        for camera in cameras
    }
    return {name: _concatenated(clips) for name, clips in analysed.items() if clips}


def _concatenated(clips: list[tuple[Clip, Pictures]]) -> Pictures:
    return Pictures(
        np.concatenate(
            [float(clip.offset) + pictures.times * float(clip.stretch) for clip, pictures in clips]
        ),
        # Converted to float32 once, since NumPy takes longer over that than over any of the sums that follow.
        np.concatenate([pictures.embeddings for _, pictures in clips], dtype=np.float32),
        np.concatenate([pictures.measures for _, pictures in clips]),
        np.concatenate([pictures.thumbnails for _, pictures in clips]),
    )


class _PartialFeatures:
    """One file's samples so far, starting with any that an interrupted analysis left in the cache."""

    def __init__(self, media: MediaFile, sampler: Sampler) -> None:
        self._media, self._sampler = media, sampler
        self._finished, self._unfinished = _entry(media), _entry(media, "unfinished")
        stored = cache.load(self._unfinished)
        self._parts = [stored] if stored else []
        # The last piece that was stored may be incomplete, and is decoded again.
        self.first_piece = int(stored["last_piece"]) if stored else 0
        self._damage = stored["damaged_at"].tolist() if stored else []

    def __bool__(self) -> bool:
        return bool(self._parts)

    def add(self, pictures: Pictures) -> None:
        self._parts.append(vars(pictures))

    def arrays(self) -> cache.Arrays:
        """The samples in time order, without duplicates."""
        joined = _joined(self._parts)
        _, rows = np.unique(joined["times"], return_index=True)
        self._parts = [{name: values[rows] for name, values in joined.items()}]
        damage = sorted([*self._damage, *self._sampler.damage.get(self._media, ())])
        return self._parts[0] | {"damaged_at": np.array(damage[:1])}

    def store_unfinished(self, last_piece: int) -> None:
        cache.store(self._unfinished, self.arrays() | {"last_piece": np.array(last_piece)})

    def finish(self) -> cache.Arrays:
        cache.store(self._finished, arrays := self.arrays())
        with suppress(OSError):
            self._unfinished.unlink()
        return arrays


def _analyse(
    files: list[MediaFile],
    done: dict[Path, cache.Arrays],
    sampler: Sampler,
    on_progress: OnProgress,
    on_batch: OnBatch,
) -> None:
    in_progress = {media: _PartialFeatures(media, sampler) for media in files}
    total_seconds, seconds_done = float(sum(media.duration for media in files)), 0.0

    def so_far() -> Features:
        return _as_features(
            done | {m.path: partial.arrays() for m, partial in in_progress.items() if partial}
        )

    with sampler.samples({media: partial.first_piece for media, partial in in_progress.items()}) as samples:
        if done or any(in_progress.values()):
            on_batch(so_far)
        with fetched(DINOV2, on_progress) as folder:
            on_progress(Progress(_STAGE, 0))

            import_models()
            model = Dinov2(folder)

        def analyse_batch(batch: list[MeasuredSample]) -> Pictures:
            times = np.array([sample.source_time for sample in batch])
            measures = np.array([sample.measures for sample in batch], np.float32)
            return describe(times, [sample.image for sample in batch], measures, model.embed)

        results = model.device.run(analyse_batch, _batches(samples, model.device.batch_size))
        for media, of_file in groupby(results, key=lambda result: result[0][0].media):
            partial, stored_at = in_progress[media], time.monotonic()
            for batch, pictures in of_file:
                partial.add(pictures)
                if time.monotonic() > stored_at + _STORE_EVERY_SECONDS and media not in sampler.errors:
                    partial.store_unfinished(batch[-1].piece)
                    stored_at = time.monotonic()
                on_progress(
                    Progress(_STAGE, min((seconds_done + float(pictures.times.max())) / total_seconds, 1))
                )
                on_batch(so_far)
            seconds_done += float(media.duration)
            del in_progress[media]
            if media not in sampler.errors:
                done[media.path] = partial.finish()
    on_progress(Progress(_STAGE, 1))


def _batches(samples: Iterable[MeasuredSample], size: int) -> Iterator[list[MeasuredSample]]:
    """Batches that never mix samples of two files."""
    for _, of_file in groupby(samples, key=lambda sample: sample.media):
        yield from in_batches(of_file, size)


def _entry(media: MediaFile, *state: str) -> Path:
    return cache.entry(
        "pictures", media, DINOV2.revision, VERSION, _SAMPLING_VERSION, MEASURES_VERSION, *state
    )


def _joined(parts: list[cache.Arrays]) -> cache.Arrays:
    return {name: np.concatenate([part[name] for part in parts]) for name in _COLUMNS}


def _as_features(done: dict[Path, cache.Arrays]) -> Features:
    return {path: Pictures(*(arrays[name] for name in _COLUMNS)) for path, arrays in done.items()}
