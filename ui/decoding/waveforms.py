"""Waveforms. They come from the cache, or else from decoding a whole track."""

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from app.base.arrays import FloatArray
from app.base.errors import CutawayError
from app.edit.mix import Source
from app.edit.project import Project
from app.edit.take import Camera
from app.media.audio.levels import LEVELS_A_SECOND
from ui.decoding.decoder import Decoder
from ui.decoding.quarantine import Place
from ui.decoding.readers import Readers, sound_only

_SECONDS_READ_IN_ONE_TIMEOUT = 30


def take_waveform(project: Project, decoder: Decoder) -> FloatArray:
    seconds = math.ceil(project.take_duration)
    place = _place_of_waveform(
        project.camera(project.sound[0].camera) if project.sound else project.cameras[0]
    )
    return decoder.call(
        place, Readers.take_waveform, sound_only(project), seconds, timeout_factor=_timeout_factor(seconds)
    )


def source_waveforms(project: Project, sources: Sequence[Source], decoder: Decoder) -> dict[int, FloatArray]:
    """By their numbers. One whose file cannot be read is left out, so that the others are still drawn."""
    seconds, found = math.ceil(project.take_duration), {}
    for source in sources:
        camera = project.camera(source.camera)
        with suppress(CutawayError):
            found[source.number] = decoder.call(
                _place_of_waveform(camera),
                Readers.source_waveform,
                camera,
                source,
                seconds,
                timeout_factor=_timeout_factor(seconds),
            )
    return found


def camera_waveform(camera: Camera, decoder: Decoder) -> FloatArray:
    """The waveform starts where the camera does, and not where the take does."""
    camera = camera.moved(-camera.clips[0].offset)
    seconds = camera.clips[-1].span.end + 1
    count = math.ceil(seconds * LEVELS_A_SECOND)
    return decoder.call(
        _place_of_waveform(camera),
        Readers.camera_waveform,
        camera,
        count,
        timeout_factor=_timeout_factor(seconds),
    )


def _place_of_waveform(camera: Camera) -> Place:
    """Before the file's start, so that sound which crashes the decoder quarantines no picture."""
    return Place(camera.clips[0].media.path, -_SECONDS_READ_IN_ONE_TIMEOUT)


def _timeout_factor(seconds: Fraction | int) -> int:
    return math.ceil(seconds / _SECONDS_READ_IN_ONE_TIMEOUT)
