"""What each of several tripods sees of the presenter: where they move, and a second model's looks at them."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray, Image
from app.base.batches import in_batches
from app.base.errors import ModelError
from app.base.progress import Notice, OnProgress, Progress
from app.edit.take import MediaFile
from app.workflows.analysis.file_facts import shown_size
from app.workflows.analysis.large_frames import OF_A_TRIPOD, due_rows, large_frames
from app.workflows.runtime import cache
from app.workflows.runtime.models import fetched
from app.workflows.scoring.steps import Steps
from inference.backbones.hub import SIGLIP2
from inference.heads import head_scores
from inference.view_switch.subject import CROP_PIXELS, Movement, find_movement, person_scores, subject_crop
lazy from inference.backbones.siglip import SiglipPictures

_MOVEMENT_VERSION, _LOOKS_VERSION = 7, 6
_STAGE = "Comparing the tripods"


@dataclass(frozen=True)
class Subject:
    """The presenter, as one camera sees them."""

    movement: Movement
    size: tuple[int, int]  # Of the camera's picture, as shown.
    # The samples that were looked at, and the `facing` and `person` scores of each. Empty without the model.
    looked_at: NDArray[np.intp] = field(default_factory=lambda: np.zeros(0, np.intp))
    facing: FloatArray = field(default_factory=lambda: np.zeros(0))
    person: FloatArray = field(default_factory=lambda: np.zeros(0))


@dataclass(frozen=True, eq=False)
class _Looks:
    """The crops of the subject that are wanted from one file."""

    media: MediaFile
    rows: NDArray[np.intp]  # Among all of the camera's samples.
    source_times: FloatArray
    boxes: FloatArray

    def entry(self) -> Path:
        moments = np.round(self.source_times + 1e-6, 3).tobytes()
        return cache.entry(
            "looks", self.media, moments, self.boxes.tobytes(), SIGLIP2.revision, _LOOKS_VERSION
        )


def find_subjects(tripods: Sequence[Steps], on_progress: OnProgress, *, draft: bool) -> dict[Steps, Subject]:
    """A draft gets the movement alone."""
    located = {steps: _locate(steps, draft=draft) for steps in tripods}
    wanted = [looks for _, files in located.values() for looks in files]
    vectors = {} if draft else _crop_vectors(wanted, on_progress)
    subjects = {}
    for steps, (movement, files) in located.items():
        size = shown_size(files[0].media)
        if vectors:
            rows = np.concatenate([looks.rows for looks in files])
            seen = np.concatenate([vectors[looks] for looks in files])
            subjects[steps] = Subject(movement, size, rows, head_scores("facing", seen), person_scores(seen))
        else:
            subjects[steps] = Subject(movement, size)
    return subjects


def _locate(steps: Steps, *, draft: bool) -> tuple[Movement, list[_Looks]]:
    """File by file, so that a new sync keeps what is cached, and a moved camera has a new background."""
    pictures, movements, files = steps.pictures, [], []
    for clip, rows in steps.by_clip():
        movements.append(
            movement := (find_movement if draft else _cached_movement)(pictures.thumbnails[rows])
        )
        source_times = (pictures.times[rows] - float(clip.offset)) / float(clip.stretch)
        due = due_rows(source_times)
        files.append(_Looks(clip.media, rows.start + due, source_times[due], movement.boxes[due]))
    return Movement(*map(np.concatenate, zip(*movements, strict=True))), files


def _cached_movement(thumbnails: Image) -> Movement:
    path = cache.entry("boxes", hashlib.sha256(thumbnails.data).digest(), _MOVEMENT_VERSION)
    return Movement(**cache.cached(path, lambda: find_movement(thumbnails)._asdict()))


def _crop_vectors(files: Sequence[_Looks], on_progress: OnProgress) -> dict[_Looks, FloatArray]:
    """Empty if the model is unavailable, since the movement alone still makes a fair choice."""
    paths = {looks: looks.entry() for looks in files}
    found = {looks: arrays["vectors"] for looks, path in paths.items() if (arrays := cache.load(path))}
    missing = [looks for looks in files if looks not in found]
    if not missing:
        return found
    done, total = 0, sum(len(looks.rows) for looks in missing)
    with large_frames([(m.media, m.source_times.tolist()) for m in missing], OF_A_TRIPOD) as images:
        try:
            with fetched(SIGLIP2, on_progress) as folder:
                on_progress(Progress(_STAGE, 0))
                model = SiglipPictures(folder, CROP_PIXELS)
        except ModelError as error:
            on_progress(
                Notice(f"{error} Until then, tripods are compared only by how large they see the presenter.")
            )
            return {}
        batches = _batches(missing, images, model.device.batch_size)
        results = model.device.run(lambda batch: model.embed(batch[1]), batches)
        for looks, of_file in groupby(results, key=lambda result: result[0][0]):
            parts = []
            for _, vectors in of_file:
                parts.append(vectors)
                on_progress(Progress(_STAGE, (done := done + len(vectors)) / total))
            found[looks] = np.concatenate(parts, dtype=np.float16)
            cache.store(paths[looks], {"vectors": found[looks]})
    return found


def _batches(
    files: Sequence[_Looks], images: Iterator[Image], size: int
) -> Iterator[tuple[_Looks, list[Image]]]:
    """Batches that never mix two files.

    In 8 bits a picture's vector depends a little on the others in its batch. Mixed batches would make it
    depend on the order of the files, and on which of them were cached.
    """
    for looks in files:
        frames = zip(islice(images, len(looks.boxes)), looks.boxes, strict=True)
        crops = (subject_crop(image, box, turned=bool(n % 2)) for n, (image, box) in enumerate(frames))
        yield from ((looks, batch) for batch in in_batches(crops, size))
