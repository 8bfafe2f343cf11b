"""Where each of several tripods sees the presenter, and from which side. The side needs a second model."""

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
from inference.heads import head_scores
from inference.measures import MEASURES_VERSION
from inference.view_switch.subject import CROP_PIXELS, subject_boxes, subject_crop
lazy from inference.backbones.siglip import SiglipPictures

_VERSION = 5
_STAGE = "Comparing the tripods"


@dataclass(frozen=True)
class Subject:
    """The presenter, as one camera sees them."""

    boxes: FloatArray  # (samples, 4), as `subject_boxes` gives them.
    # The take times of the large frames, and the `facing` head's score for each. Empty without the model.
    facing_times: FloatArray
    facing_scores: FloatArray


@dataclass(frozen=True)
class _Crops:
    """The subject's crops that are wanted from the large frames of one file."""

    media: MediaFile
    rows: NDArray[np.int64]  # Among all of the camera's samples.
    source_times: FloatArray
    boxes: FloatArray


def find_subjects(tripods: Sequence[Steps], on_progress: OnProgress, *, draft: bool) -> dict[Steps, Subject]:
    """A draft gets the boxes alone."""
    located = {steps: _locate(steps, draft=draft) for steps in tripods}
    wanted = [crops for _, files in located.values() for crops in files]
    facing = {} if draft else _facing_scores(wanted, on_progress)
    subjects = {}
    for steps, (boxes, files) in located.items():
        if facing and files:
            times = steps.pictures.times[np.concatenate([crops.rows for crops in files])]
            scores = np.concatenate([facing[crops.media.path] for crops in files])
            subjects[steps] = Subject(boxes, times, scores)
        else:
            subjects[steps] = Subject(boxes, np.zeros(0), np.zeros(0))
    return subjects


def _locate(steps: Steps, *, draft: bool) -> tuple[FloatArray, list[_Crops]]:
    """Every sample's box, and the crops to score. File by file, so that a new sync keeps what is cached."""
    pictures, clips = steps.pictures, steps.camera.clips
    starts = np.searchsorted(pictures.times, [float(clip.offset) - 1e-6 for clip in clips[1:]])
    all_boxes, files = [], []
    for clip, rows in zip(clips, np.split(np.arange(len(pictures.times)), starts), strict=True):
        if len(rows):
            all_boxes.append(boxes := (subject_boxes if draft else _cached_boxes)(pictures.thumbnails[rows]))
            source_times = (pictures.times[rows] - float(clip.offset)) / float(clip.stretch)
            chosen = np.logical_and(boxes.any(axis=1), list(map(is_due, source_times.tolist())))
            files.append(_Crops(clip.media, rows[chosen], source_times[chosen], boxes[chosen]))
    return np.concatenate(all_boxes), [crops for crops in files if len(crops.rows)]


def _cached_boxes(thumbnails: Image) -> FloatArray:
    path = cache.entry("boxes", hashlib.sha256(thumbnails.data).digest(), _VERSION)
    return np.asarray(cache.cached(path, lambda: {"boxes": subject_boxes(thumbnails)})["boxes"])


def _facing_scores(files: Sequence[_Crops], on_progress: OnProgress) -> dict[Path, FloatArray]:
    """Empty if the model is unavailable, since the subject's size alone still makes a fair choice."""
    paths = {
        crops.media.path: cache.entry(
            "facing", crops.media, crops.boxes.tobytes(), SIGLIP2.revision, MEASURES_VERSION, _VERSION
        )
        for crops in files
    }
    found = {file: arrays["scores"] for file, path in paths.items() if (arrays := cache.load(path))}
    missing = list({crops.media.path: crops for crops in files if crops.media.path not in found}.values())
    if not missing:
        return found
    done, total = 0, sum(len(crops.rows) for crops in missing)
    wanted = [(crops.media, crops.source_times.tolist()) for crops in missing]
    with large_frames(wanted, OF_A_TRIPOD) as images:
        try:
            with fetched(SIGLIP2, on_progress) as folder:
                on_progress(Progress(_STAGE, 0))
                model = SiglipPictures(folder, CROP_PIXELS)
        except ModelError as error:
            on_progress(
                Notice(f"{error} Until then, tripods are compared only by how large they see the presenter.")
            )
            return {}
        cropped = map(subject_crop, images, np.concatenate([crops.boxes for crops in missing]), strict=False)
        results = model.device.run(model.embed, in_batches(cropped, model.device.batch_size))
        scores = (score for _, vectors in results for score in head_scores("facing", vectors))
        for crops in missing:
            of_file = []
            for score in islice(scores, len(crops.rows)):
                of_file.append(score)
                on_progress(Progress(_STAGE, (done := done + 1) / total))
            found[crops.media.path] = np.array(of_file)
            cache.store(paths[crops.media.path], {"scores": found[crops.media.path]})
    return found
