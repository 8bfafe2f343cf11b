"""How well each of several tripods sees the presenter. It takes a second, closer look at a few pictures."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray, Image
from app.base.batches import in_batches
from app.base.errors import ModelError
from app.base.progress import Notice, OnProgress, Progress
from app.edit.take import MediaFile
from app.workflows.analysis.large_frames import OF_A_TRIPOD, is_due, large_frames
from app.workflows.runtime import cache
from app.workflows.runtime.models import fetched
from app.workflows.scoring.steps import Steps
from inference.backbones.hub import SIGLIP2
from inference.faults import spoiled
from inference.heads import head_scores
from inference.measures import MEASURES_VERSION
from inference.view_switch.cues import frontness, largeness
from inference.view_switch.subject import CROP_PIXELS, subject_boxes, subject_crop
lazy from inference.backbones.siglip import SiglipPictures

_VERSION = 5
_STAGE = "Comparing the tripods"


@dataclass(frozen=True)
class _Look:
    """The few samples of one file that are looked at again."""

    media: MediaFile
    rows: NDArray[np.int64]  # Of the camera's samples.
    source_times: FloatArray
    boxes: FloatArray


def front_and_size(
    tripods: Sequence[Steps], on_progress: OnProgress, *, draft: bool
) -> list[tuple[FloatArray, FloatArray]]:
    """For each tripod and step, from 0 to 1: how surely it sees the subject from the front, and how large."""
    seen = [_subject(steps, draft=draft) for steps in tripods]
    facing = {} if draft else _facing([look for _, looks in seen for look in looks], on_progress)
    found = []
    for steps, (boxes, looks) in zip(tripods, seen, strict=True):
        times = steps.pictures.times
        large = largeness(steps.pictures, boxes) * ~np.any(list(spoiled(steps.pictures).values()), axis=0)
        front = np.full(len(times), 0.5)
        if facing and looks:
            scores = np.concatenate([facing[look.media.path] for look in looks])
            front = np.interp(times, times[np.concatenate([look.rows for look in looks])], frontness(scores))
        # A distant or half-hidden figure passes for facing the camera, and would be no use if it did.
        found.append((steps.of(front * np.sqrt(large)), steps.of(large)))
    return found


def _subject(steps: Steps, *, draft: bool) -> tuple[FloatArray, list[_Look]]:
    """File by file, so that a change of sync changes nothing that is cached."""
    pictures, clips = steps.pictures, steps.camera.clips
    starts = np.searchsorted(pictures.times, [float(clip.offset) - 1e-6 for clip in clips[1:]])
    all_boxes, looks = [], []
    for clip, rows in zip(clips, np.split(np.arange(len(pictures.times)), starts), strict=True):
        if len(rows):
            all_boxes.append(boxes := (subject_boxes if draft else _cached_boxes)(pictures.thumbnails[rows]))
            source_times = (pictures.times[rows] - float(clip.offset)) / float(clip.stretch)
            chosen = np.logical_and(boxes.any(axis=1), list(map(is_due, source_times.tolist())))
            looks.append(_Look(clip.media, rows[chosen], source_times[chosen], boxes[chosen]))
    return np.concatenate(all_boxes), [look for look in looks if len(look.rows)]


def _cached_boxes(thumbnails: Image) -> FloatArray:
    path = cache.entry("boxes", hashlib.sha256(thumbnails.data).digest(), _VERSION)
    return np.asarray(cache.cached(path, lambda: {"boxes": subject_boxes(thumbnails)})["boxes"])


def _facing(looks: Sequence[_Look], on_progress: OnProgress) -> dict[Path, FloatArray]:
    """Empty where the model cannot be had, since size alone still makes a fair choice."""
    paths = {
        look.media.path: cache.entry(
            "facing", look.media, look.boxes.tobytes(), SIGLIP2.revision, MEASURES_VERSION, _VERSION
        )
        for look in looks
    }
    found = {file: arrays["scores"] for file, path in paths.items() if (arrays := cache.load(path))}
    missing = list({look.media.path: look for look in looks if look.media.path not in found}.values())
    if not missing:
        return found
    done, total = 0, sum(len(look.rows) for look in missing)
    with large_frames([(look.media, look.source_times.tolist()) for look in missing], OF_A_TRIPOD) as images:
        try:
            with fetched(SIGLIP2, on_progress) as folder:
                on_progress(Progress(_STAGE, 0))
                model = SiglipPictures(folder, CROP_PIXELS)
        except ModelError as error:
            on_progress(
                Notice(f"{error} Until then, tripods are compared only by how large they see the presenter.")
            )
            return {}
        crops = map(subject_crop, images, np.concatenate([look.boxes for look in missing]), strict=False)
        batches = in_batches(crops, model.device.batch_size)
        results = model.device.run(model.embed, batches)
        scores = (score for _, vectors in results for score in head_scores("facing", vectors))
        for look in missing:
            of_file = []
            for score in islice(scores, len(look.rows)):
                of_file.append(score)
                on_progress(Progress(_STAGE, (done := done + 1) / total))
            found[look.media.path] = np.array(of_file)
            cache.store(paths[look.media.path], {"scores": found[look.media.path]})
    return found
