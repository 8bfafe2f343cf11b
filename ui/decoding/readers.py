"""What a decoding worker can be asked for."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from app.base.arrays import FloatArray, Image
from app.base.errors import OutputError
from app.base.time import Span
from app.edit.curves import Curves, Score
from app.edit.cuts import alone
from app.edit.decisions import Angle
from app.edit.mix import Source
from app.edit.output.captions import Caption
from app.edit.project import Project
from app.edit.take import Camera
from app.media.audio.mixdown import Mixdown
from app.media.picture.colour import SDR
from app.media.picture.conform import Target
from app.media.picture.frames import TakeReader
from app.workflows.analysis.sound import as_heights, camera_levels, lane_waveform, take_levels
lazy from app.media.picture.lettering import Lettering


class Layer(NamedTuple):
    camera: Camera
    take_time: Fraction
    target: Target
    stride: Fraction | None = None  # In fast motion, the take time from this picture to the next.


class Composition(NamedTuple):
    layer: Layer
    outgoing: Layer | None = None  # In a dissolve.
    share: float = 1.0  # Of `layer`, in a dissolve.
    caption: Caption | None = None
    letters: str = ""  # Every character in the film's captions, from which the fonts are chosen.


class Readers:
    def __init__(self, open_files: int) -> None:
        self._frames, self._outgoing_frames = TakeReader(open_files), TakeReader(1)
        self._mixing: tuple[Project, Mixdown] | None = None

    def close(self) -> None:
        self._frames.close()
        self._outgoing_frames.close()
        if self._mixing:
            self._mixing[1].close()
            self._mixing = None

    def picture(self, wanted: Composition) -> Image:
        image = self._frames.image_at(*wanted.layer)
        if wanted.outgoing:
            share, outgoing = np.float32(wanted.share), self._outgoing_frames.image_at(*wanted.outgoing)
            image = (image * share + outgoing * (1 - share) + np.float32(0.5)).astype(np.uint8)
        if wanted.caption and (lettering := _lettering(image.shape[1::-1], wanted.letters)):
            image = lettering.burned_rgb(image, wanted.caption)
        return image

    def thumbnail(self, camera: Camera, span: Span, target: Target) -> Image:
        return self._frames.glimpse(camera, span, target)

    def sound(self, project: Project, start: int, count: int) -> bytes:
        if not self._mixing or self._mixing[0] is not project:
            self.close()
            self._mixing = project, Mixdown(project)
        return self._mixing[1].read(start, count).astype("float32").tobytes()

    def take_waveform(self, project: Project, seconds: int) -> FloatArray:
        return as_heights(take_levels(project, seconds))

    def source_waveform(self, camera: Camera, source: Source, seconds: int) -> FloatArray:
        return lane_waveform(camera, source, seconds)

    def camera_waveform(self, camera: Camera, count: int) -> FloatArray:
        return as_heights(camera_levels(camera, 0, count))


def sound_only(project: Project) -> Project:
    """A project that sounds the same, without the thousands of shots and scores that are slow to send."""
    return replace(
        alone(project),
        angles=tuple(Angle(span, "") for span in project.footage),
        words=project.words if project.finish.music else (),
        finish=replace(project.finish, subjects=()),
        curves=Curves(Score(()), frozendict()),
    )


@lru_cache(2)
def _lettering(size: tuple[int, int], letters: str) -> Lettering | None:
    try:
        return Lettering(size, SDR, letters)
    except OutputError:  # A font is missing, as the export will say. The picture is still worth showing.
        return None
