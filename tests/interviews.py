"""Two people in turns of 4 s, and what a microphone at some distance from each would record."""

import numpy as np

from benchmarks import rooms
from inference.measures import THUMBNAIL_SIZE, Measures, Pictures
from tests.footage import make_clip, make_project, make_sound

SECONDS, TURN_SECONDS = 24, 4


def has_floor(who, times):
    return (times // TURN_SECONDS % 2 == who) & (times % TURN_SECONDS > 0.3)


def heard(first_db, second_db, seed=0):
    """With each voice at this level."""
    rng, times = np.random.default_rng(0), np.arange(SECONDS * rooms.RATE) / rooms.RATE
    said = [np.resize(rooms.babble(2 * TURN_SECONDS, rng), len(times)) for _ in range(2)]
    voices = [said[who] * has_floor(who, times) for who in (0, 1)]
    noise = np.random.default_rng(seed).normal(0, 3e-4, len(times))
    return voices[0] * 10 ** (first_db / 20) + voices[1] * 10 ** (second_db / 20) + noise


def recorded(folder, cameras, recorders=frozendict()):
    """Both map names to sound. A camera's may be None."""
    files = {
        name: make_clip(folder / f"{name}.mov", SECONDS, rate=1, sound=sound, sample_rate=rooms.RATE)
        for name, sound in cameras.items()
    }
    files |= {
        name: make_sound(folder / f"{name}.wav", sound, rooms.RATE) for name, sound in recorders.items()
    }
    return make_project(files, rate=25)


def samples(project, **moves_with):
    """A camera that is named moves more while that person speaks."""
    rng, times, found = np.random.default_rng(1), np.arange(SECONDS) + 0.5, {}
    for camera in project.picture_cameras:
        measures = np.zeros((SECONDS, len(Measures._fields)))
        if camera.name in moves_with:
            measures[:, -1] = rng.random(SECONDS) + has_floor(moves_with[camera.name], times)
        thumbnails = np.zeros((SECONDS, *THUMBNAIL_SIZE[::-1]), np.uint8)
        found[camera.name] = Pictures(times, np.zeros((SECONDS, 1)), measures, thumbnails)
    return found
