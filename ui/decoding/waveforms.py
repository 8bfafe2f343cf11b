"""Waveforms. They come from the cache, or else from decoding a whole track."""

import math
from fractions import Fraction

from app.base.arrays import FloatArray
from app.edit.project import Project
from app.edit.take import Camera
from app.media.audio.levels import LEVELS_A_SECOND
from ui.decoding.decoder import Decoder, Place
from ui.decoding.readers import Readers, sound_only

_SECONDS_IN_A_USUAL_CALL = 30


def take_waveform(project: Project, decoder: Decoder) -> FloatArray:
    seconds = math.ceil(project.take_duration)
    place = _everywhere(project.camera(project.sound[0].camera) if project.sound else project.cameras[0])
    return decoder.call(place, Readers.take_waveform, sound_only(project), seconds, slow=_slowness(seconds))


def camera_waveform(camera: Camera, decoder: Decoder) -> FloatArray:
    """From the camera's own start."""
    camera = camera.moved(-camera.clips[0].offset)
    seconds = camera.clips[-1].span.end + 1
    count = math.ceil(seconds * LEVELS_A_SECOND)
    return decoder.call(_everywhere(camera), Readers.camera_waveform, camera, count, slow=_slowness(seconds))


def _everywhere(camera: Camera) -> Place:
    """Near no picture's place, so that sound which cannot be decoded does not cost any."""
    return Place(camera.clips[0].media.path, -_SECONDS_IN_A_USUAL_CALL)


def _slowness(seconds: Fraction | int) -> int:
    return math.ceil(seconds / _SECONDS_IN_A_USUAL_CALL)
