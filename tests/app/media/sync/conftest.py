from dataclasses import replace
from fractions import Fraction
from itertools import count

import numpy as np
import pytest

from app.base.progress import ignore_progress
from app.media.reading.probe import probe
from app.media.sync.place import line_up
from app.media.sync.records import Recording
from benchmarks import rooms


class Shoot:
    """Writes sound files, and syncs them."""

    def __init__(self, folder):
        self.rng = np.random.default_rng(7)
        self._paths = (folder / str(number) for number in count())

    def talk(self, seconds):
        return rooms.babble(seconds, self.rng)

    def file(self, *tracks, timecode=None):
        media = probe(rooms.write(next(self._paths).with_suffix(".mov"), *tracks))
        return replace(media, timecode=None if timecode is None else Fraction(timecode))

    def record(self, scene, start, seconds, timecode=None, **microphone):
        sound = rooms.record(scene, rooms.Microphone(start, seconds, **microphone), self.rng)
        return self.file(sound, timecode=timecode)

    def mute(self, seconds, timecode=None):
        return replace(self.file(np.zeros(16), timecode=timecode), tracks=(), duration=Fraction(seconds))

    def sync(self, *files, devices=None):
        devices = devices or [""] * len(files)
        recordings = [Recording(device, (file,)) for device, file in zip(devices, files, strict=True)]
        return line_up(recordings, ignore_progress)


@pytest.fixture
def shoot(tmp_path):
    return Shoot(tmp_path)


def offsets(placements):
    """Compares equal to the offsets within 2 ms, provided that all are in one group."""
    assert [(p.group, p.doubt) for p in placements] == [(0, "")] * len(placements)
    return pytest.approx([float(p.offset) for p in placements], abs=0.002)


def doubts(placements):
    """The doubts of recordings that are all alone."""
    assert [p.group for p in placements] == list(range(len(placements)))
    return [p.doubt for p in placements]
