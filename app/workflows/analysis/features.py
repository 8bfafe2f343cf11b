"""Each file's picture features: decoded beside inference, and cached."""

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
from app.workflows.analysis.sampler import Sampler, Seen
from app.workflows.runtime import cache
from app.workflows.runtime.models import fetched
from app.workflows.runtime.preloading import import_models
from inference.backbones.hub import DINOV2
from inference.measures import MEASURES_VERSION, Pictures, describe
lazy from inference.backbones.dinov2 import Dinov2

VERSION = 1  # Raise it when the embedding changes. Taught models depend on it.
_SAMPLING_VERSION = 5
_STAGE = "Watching the footage"
_STORE_EVERY_SECONDS = 5  # So much work at most is lost when analysis is stopped.
_COLUMNS = [field.name for field in fields(Pictures)]

Features = dict[Path, Pictures]  # In source time.
ByCamera = dict[str, Pictures]  # By camera name, in take time.
OnBatch = Callable[[Callable[[], Features]], None]


def picture_features(
    files: Iterable[MediaFile],
    on_progress: OnProgress,
    on_batch: OnBatch = lambda _: None,
    *,
    passing_over: bool = False,
    for_tripods: bool = False,
) -> Features:
    """`on_batch` is handed a way to get the features so far, each time that there are more.

    With `passing_over`, a file that cannot be read is named and left out, in place of an error.
    `for_tripods` changes no result, and spares comparing tripods a second decoding.
    """
    by_path = {media.path: media for media in files if media.picture}
    found = {path: cache.load(_entry(media)) for path, media in by_path.items()}
    done = {path: arrays for path, arrays in found.items() if arrays}
    watcher = Sampler(passing_over=passing_over, for_tripods=for_tripods)
    if missing := [media for media in by_path.values() if media.path not in done]:
        _analyse(missing, done, watcher, on_progress, on_batch)
    for path, media in by_path.items():
        if path not in done:
            if not passing_over:
                raise unreadable(media.path)
            on_progress(Notice(f"Left out: {watcher.errors.get(media) or unreadable(media.path)}"))
            continue
        for source_time in done[path]["damaged_at"]:
            on_progress(damage_notice(media.path, float(source_time)))
    return _as_features(done)


def in_take_time(cameras: Iterable[Camera], features: Features) -> ByCamera:
    """All of each camera's samples. One is left out if none of its files has been analysed yet."""
    analysed = {
        camera.name: [(c, features[c.media.path]) for c in camera.clips if c.media.path in features]
        for camera in cameras
    }
    return {name: _end_to_end(clips) for name, clips in analysed.items() if clips}


def _end_to_end(clips: list[tuple[Clip, Pictures]]) -> Pictures:
    return Pictures(
        np.concatenate(
            [float(clip.offset) + pictures.times * float(clip.stretch) for clip, pictures in clips]
        ),
        # Widened once, since that takes NumPy longer than any of the sums that follow.
        np.concatenate([pictures.embeddings for _, pictures in clips], dtype=np.float32),
        np.concatenate([pictures.measures for _, pictures in clips]),
        np.concatenate([pictures.thumbnails for _, pictures in clips]),
    )


class _Gathered:
    """One file's samples so far. It starts from what a run that was stopped has left."""

    def __init__(self, media: MediaFile, watcher: Sampler) -> None:
        self._media, self._watcher = media, watcher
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
        """In order, and each time once."""
        joined = _joined(self._parts)
        _, rows = np.unique(joined["times"], return_index=True)
        self._parts = [{name: values[rows] for name, values in joined.items()}]
        damage = sorted([*self._damage, *self._watcher.damage.get(self._media, ())])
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
    watcher: Sampler,
    on_progress: OnProgress,
    on_batch: OnBatch,
) -> None:
    gathering = {media: _Gathered(media, watcher) for media in files}
    total_seconds, seconds_done = float(sum(media.duration for media in files)), 0.0

    def so_far() -> Features:
        return _as_features(
            done | {m.path: gathered.arrays() for m, gathered in gathering.items() if gathered}
        )

    with watcher.samples({media: gathered.first_piece for media, gathered in gathering.items()}) as seen:
        if done or any(gathering.values()):
            on_batch(so_far)
        with fetched(DINOV2, on_progress) as folder:
            on_progress(Progress(_STAGE, 0))

            import_models()
            model = Dinov2(folder)

        def look_at(batch: list[Seen]) -> Pictures:
            times = np.array([sample.source_time for sample in batch])
            measures = np.array([sample.measures for sample in batch], np.float32)
            return describe(times, [sample.image for sample in batch], measures, model.embed)

        results = model.device.run(look_at, _batches(seen, model.device.batch_size))
        for media, of_file in groupby(results, key=lambda result: result[0][0].media):
            gathered, stored_at = gathering[media], time.monotonic()
            for batch, pictures in of_file:
                gathered.add(pictures)
                if time.monotonic() > stored_at + _STORE_EVERY_SECONDS and media not in watcher.errors:
                    gathered.store_unfinished(batch[-1].piece)
                    stored_at = time.monotonic()
                on_progress(
                    Progress(_STAGE, min((seconds_done + float(pictures.times.max())) / total_seconds, 1))
                )
                on_batch(so_far)
            seconds_done += float(media.duration)
            del gathering[media]
            if media not in watcher.errors:
                done[media.path] = gathered.finish()
    on_progress(Progress(_STAGE, 1))


def _batches(seen: Iterable[Seen], size: int) -> Iterator[list[Seen]]:
    """None holds samples of two files."""
    for _, of_file in groupby(seen, key=lambda sample: sample.media):
        yield from in_batches(of_file, size)


def _entry(media: MediaFile, *state: str) -> Path:
    return cache.entry(
        "pictures", media, DINOV2.revision, VERSION, _SAMPLING_VERSION, MEASURES_VERSION, *state
    )


def _joined(parts: list[cache.Arrays]) -> cache.Arrays:
    return {name: np.concatenate([part[name] for part in parts]) for name in _COLUMNS}


def _as_features(done: dict[Path, cache.Arrays]) -> Features:
    return {path: Pictures(*(arrays[name] for name in _COLUMNS)) for path, arrays in done.items()}
