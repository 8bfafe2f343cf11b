import json
import sys
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from app.cli.main import run_command
from benchmarks import rooms
from tests.footage import make_clip, make_sound

RATE = 10  # Frames a second.


@cache
def scene(take):
    return rooms.babble(40, np.random.default_rng(take))


def heard(take, start, seconds):
    """Part of a take's sound, with a microphone's own hiss."""
    part = scene(take)[round(start * rooms.RATE) : round((start + seconds) * rooms.RATE)]
    return part + np.random.default_rng([take, len(part), round(start * 100)]).normal(0, 0.002, len(part))


@pytest.fixture(scope="session")
def stock(tmp_path_factory):
    """Each distinct file is encoded once."""
    folder, numbers = tmp_path_factory.mktemp("stock"), count()

    @cache
    def made(suffix, seconds, take, start, options):
        path = folder / f"{next(numbers)}{suffix}"
        sound = None if take is None else heard(take, start, seconds) * (take > 0)
        if suffix in (".wav", ".flac", ".mp3", ".m4a"):
            return make_sound(path, sound, rooms.RATE, options)
        return make_clip(path, seconds, rate=RATE, sound=sound, sample_rate=rooms.RATE, options=options)

    return made


class Desk:
    """A folder to put footage in, and the command line, run from there."""

    def __init__(self, stock, capsys, monkeypatch):
        self._stock, self._capsys, self._monkeypatch = stock, capsys, monkeypatch
        self.said = ""

    def put(self, name, seconds=6, take=1, start=0, *, at=None, options=""):
        """It hears `take` from `start`. Take 0 is a silent track, and None no track. `at` is its clock."""
        if at is not None:
            options += f" -metadata creation_time=2027-01-04T10:{at // 60:02}:{at % 60:02}Z"
        return self.write(
            name, self._stock(Path(name).suffix.lower(), seconds, take, start, options).read_bytes()
        )

    def write(self, name, data=b"Not a video."):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)
        return Path(name)

    def run(self, *arguments, code=0):
        self._monkeypatch.setattr(sys, "argv", ["cutaway", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            run_command()
        printed, self.said = self._capsys.readouterr()
        assert (ended.value.code or 0) == code, self.said
        return printed

    def sync(self, *arguments):
        """For each camera: how it was placed, and where each of its files starts, to the hundredth."""
        self.cameras = json.loads(self.run("sync", "--json", *arguments))["cameras"]
        return [
            (camera["sync"], {Path(clip["file"]).name: round(clip["offset"], 2) for clip in camera["clips"]})
            for camera in self.cameras
        ]

    def verdicts(self, *arguments):
        return [how for how, _ in self.sync(*arguments)]

    @property
    def names(self):
        return [camera["name"] for camera in self.cameras]

    @property
    def takes(self):
        """The files of each take."""
        clips = [clip for camera in self.cameras for clip in camera["clips"]]
        return [
            sorted(
                str(Path(clip["file"]).relative_to(Path.cwd())) for clip in clips if number in clip["takes"]
            )
            for number in sorted({number for clip in clips for number in clip["takes"]})
        ]

    def refusal(self, *arguments):
        assert self.run(*arguments, code=2) == ""
        return self.said


@pytest.fixture
def desk(stock, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Desk(stock, capsys, monkeypatch)
