"""Finding the people in a file, once a second. The detector runs only where the picture has changed."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from fractions import Fraction
from functools import cached_property
from itertools import batched

import cv2
import numpy as np
from pydantic import TypeAdapter, ValidationError

from app.base.arrays import Image
from app.base.progress import OnProgress
from app.edit.finish import Person, Sighting
from app.edit.take import MediaFile
from app.media.analysis.subject import locate
from app.media.picture.conform import Fit, Target, to_image
from app.media.picture.frames import FrameReader
from app.workflows.runtime import cache
from app.workflows.runtime.models import fetched
from inference.backbones.hub import DETR
lazy from inference.backbones.detr import Detr

_VERSION = 1
_STORED = TypeAdapter(list[Sighting])
_LARGE, _SMALL_PIXELS = Target(512, 512, Fit.OWN_SHAPE, rgb=True), 256
_APART_SECONDS = Fraction(1, 5)
_BATCH_SECONDS = 32
_ALWAYS_EVERY_SECONDS = 4
_CHANGED_LEVELS = 20
# With less change than this, outside the people's boxes and inside them, everyone is where they were.
# Both are shares of the largest box.
_CHANGE_OUTSIDE, _CHANGE_INSIDE = 0.1, 0.35
_EMPTY_BOX = 0.02  # Of the picture. It stands in for the largest box where there is nobody.


class PeopleFinder:
    def __init__(self, on_progress: OnProgress) -> None:
        self._on_progress = on_progress

    def sightings(self, media: MediaFile, seconds: Sequence[int]) -> Iterator[Sighting]:
        """Each has everyone whom the detector found."""
        entry, known = cache.entry("people", media, DETR.revision, _VERSION), {}
        with suppress(ValidationError):
            if stored := cache.load(entry):
                known = {one.second: one for one in _STORED.validate_json(stored["json"].tobytes())}
        yield from (known[second] for second in seconds if second in known)
        if not (missing := [second for second in seconds if second not in known]):
            return
        with closing(FrameReader(media)) as reader:
            for batch in batched(missing, _BATCH_SECONDS, strict=False):
                found = self._with_people([_look(reader, second) for second in batch])
                known |= {one.second: one for one in found}
                cache.store(entry, {"json": np.frombuffer(_STORED.dump_json([*known.values()]), np.uint8)})
                yield from found

    def _with_people(self, looks: list[tuple[Sighting, Image]]) -> list[Sighting]:
        images = {sighting.second: image for sighting, image in looks}
        anchors: list[int] = []
        for second in images:
            if not anchors or second - anchors[-1] >= _ALWAYS_EVERY_SECONDS:
                anchors.append(second)
        people = self._detected({second: images[second] for second in anchors})
        for second in images.keys() - people:
            near = (one for one in anchors if abs(one - second) < _ALWAYS_EVERY_SECONDS)
            for anchor in sorted(near, key=lambda one: abs(one - second)):
                if _is_unchanged(images[anchor], images[second], people[anchor]):
                    people[second] = people[anchor]
                    break
        people |= self._detected({second: image for second, image in images.items() if second not in people})
        return [sighting._replace(people=people[sighting.second]) for sighting, _ in looks]

    def _detected(self, images: dict[int, Image]) -> dict[int, tuple[Person, ...]]:
        model = self._model
        found = model.device.run(lambda second: model.people(images[second]), images)
        return {
            second: tuple(Person(*(round(value, 3) for value in row)) for row in rows.tolist())
            for second, rows in found
        }

    @cached_property
    def _model(self) -> Detr:
        with fetched(DETR, self._on_progress) as folder:
            return Detr(folder)


def _look(reader: FrameReader, second: int) -> tuple[Sighting, Image]:
    """What moves in the middle of this second, and the picture there."""
    start = second + Fraction(1, 2)
    image, later = (to_image(reader.frame_at(time, _LARGE)) for time in (start, start + _APART_SECONDS))
    found = locate(_grey(image), _grey(later)) if image.shape == later.shape else (0.5, 0.5, 0.0)
    across, down, certainty = (round(value, 3) for value in found)
    return Sighting(second, across, down, certainty), image


def _is_unchanged(before: Image, after: Image, people: Sequence[Person]) -> bool:
    if before.shape != after.shape:
        return False
    changed = np.asarray(cv2.absdiff(_grey(before), _grey(after))) > _CHANGED_LEVELS
    (height, width), inside = changed.shape, np.zeros_like(changed)
    largest = 0.0 if people else _EMPTY_BOX * changed.size
    for left, top, right, bottom, *_ in people:
        box = inside[round(top * height) : round(bottom * height), round(left * width) : round(right * width)]
        box[:], largest = True, max(largest, box.size)
    return bool(
        changed[~inside].sum() < _CHANGE_OUTSIDE * largest
        and changed[inside].sum() < _CHANGE_INSIDE * largest
    )


def _grey(image: Image) -> Image:
    scale = _SMALL_PIXELS / max(image.shape)
    size = max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1)
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), np.uint8)
