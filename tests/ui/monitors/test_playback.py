import time
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import Qt

from app.base.time import Span
from app.edit.operations import drop
from app.edit.project import Word
from tests.footage import decode_frames, ffmpeg, find_piece, make_clip, make_project, noise
from tests.ui.user import pixels_of, stamp_of


class RecordingOutput:
    """A sound card whose clock runs at `speed` times the computer's."""

    def __init__(self, speed=1.0):
        self.heard, self._speed, self._began = b"", speed, time.monotonic()

    def bytes_free(self):
        return round((self.seconds_played() + 0.25) * 48000) * 8 - len(self.heard)

    def write(self, samples):
        self.heard += samples

    def seconds_played(self):
        return min((time.monotonic() - self._began) * self._speed, len(self.heard) / 8 / 48000)

    def close(self):
        pass


def watch(user):
    seen = []
    user.window.player.picture_due.connect(lambda image: seen.append(stamp_of(image)))
    return seen


def test_playing_crosses_cuts_and_drops_with_the_sound_in_step(user, numbered):
    project = drop(drop(numbered, Span(Fraction(0), Fraction(7, 2))), Span(Fraction(9, 2), Fraction(11)))
    user.open(project)
    audio_outputs, seen, lags = [], watch(user), []
    user.window.player.open_audio_output = lambda: (
        audio_outputs.append(RecordingOutput(speed=0.9)) or audio_outputs[0]
    )
    cut = (
        [(0, n) for n in range(105, 120)]
        + [(1, n) for n in range(90, 105)]
        + [(0, n) for n in range(330, 360)]
    )
    user.window.player.picture_due.connect(
        lambda _: lags.append(audio_outputs[0].seconds_played() * 30 - cut.index(seen[-1]))
    )
    user.press("Space")
    user.wait(lambda: not user.window.player.speed)

    places = [cut.index(stamp) for stamp in seen]
    assert places == sorted(places) and places[0] == 0 and places[-1] > 45
    assert abs(np.median(lags)) < 1.5, "the picture follows the sound card's clock"
    heard = np.frombuffer(audio_outputs[0].heard, np.float32)[::2]
    assert find_piece(heard[4800:43200], noise(12)) == pytest.approx(3.6, abs=0.002)
    assert find_piece(heard[52800:91200], noise(12)) == pytest.approx(11.1, abs=0.002)


def test_playing_with_no_sound_device_and_cutting_on_the_fly(user, numbered):
    user.open(numbered)
    seen = watch(user)
    user.press("Down L")
    user.wait(lambda: user.frame > 136)
    user.press("3")
    user.wait(lambda: seen[-1].camera == 2)
    user.press("K")
    assert [camera for *_, camera in user.cut] == ["a", "b", "c", "a"]
    assert user.paused_picture() == (2, user.frame - 60)


def test_j_plays_backwards_and_replay_returns(user, numbered):
    user.open(numbered)
    seen = watch(user)
    user.press("Shift+Right Shift+Right J J")
    assert user.window.player.speed == -2
    user.wait(lambda: not user.window.player.speed)
    assert user.frame == 0 and all(a.number > b.number for a, b in pairwise(seen[1:]))
    user.press("Down /")
    user.wait(lambda: seen[-1].camera == 1)
    user.wait(lambda: not user.window.player.speed)
    assert user.frame == 120


def test_heavy_footage_plays_from_a_proxy_and_pauses_on_the_source(user, tmp_path):
    clip = make_clip(tmp_path / "big.mp4", 1, size=(1920, 1080))
    project = make_project(clip)
    user.open(project)
    camera = project.cameras[0]
    user.wait(lambda: user.window.proxies.for_playback(camera) is not camera, 120_000)
    assert user.window.proxies.for_playback(camera).picture.width < 1000
    seen = watch(user)
    user.press("Space")
    user.wait(lambda: not user.window.player.speed)
    assert seen[0] == (0, 0) and None not in seen
    user.press("Left Left")
    assert user.paused_picture() == (0, 27)


def test_the_monitor_shows_turned_footage_upright(user, tmp_path):
    lying = make_clip(tmp_path / "lying.mp4", 1, size=(108, 192), options="-vf transpose=clock")
    ffmpeg("-i", lying, "-c copy -metadata:s:v rotate=90", tmp_path / "phone.mp4")
    user.open(make_project(tmp_path / "phone.mp4"))
    assert user.paused_picture() == (0, 0)
    assert user.window.program.image.height() > user.window.program.image.width()


def test_the_monitor_shows_dissolves_and_captions_as_they_are_exported(user, numbered, tmp_path):
    project = drop(drop(numbered, Span(Fraction(1), Fraction(5))), Span(Fraction(6), Fraction(12)))
    project = replace(project, timeline=replace(project.timeline, width=640, height=360))
    finish = replace(project.finish, dissolve_seconds=Fraction(1, 2), burn_captions=True)
    user.open(replace(project, finish=finish, words=(Word(0.2, 0.6, "WHISK THE EGGS"),)))
    user.window.exports.start(tmp_path / "cut.mp4")
    user.wait_for_jobs()
    exported = decode_frames(tmp_path / "cut.mp4").astype(int)

    def shown(project, take_frame):
        user.open(project)
        user.session.seek(Fraction(take_frame, 30))
        user.wait(lambda: user.window.program.is_exact)
        smooth = Qt.TransformationMode.SmoothTransformation
        return pixels_of(user.window.program.image.scaled(96, 64, mode=smooth))[..., ::-1]

    finished = user.session.project
    for take_frame, output_frame, part in ((10, 10, np.s_[55:59, 38:58]), (29, 29, ...), (151, 31, ...)):
        errors = [
            np.abs(shown(p, take_frame) - exported[output_frame])[part].mean() for p in (finished, project)
        ]
        assert errors[0] < errors[1] / 2


def test_a_thumbnail_is_a_keyframe_if_one_is_near_enough(user, tmp_path):
    project = make_project(make_clip(tmp_path / "a.mp4", 3, size=(192, 108), options="-g 30 -sc_threshold 0"))
    for leeway, frame in ((Fraction(1), 60), (Fraction(1, 10), 45)):
        thumbnail = partial(user.window.thumbnails.at, project.cameras[0], Fraction(3, 2), leeway)
        user.wait(thumbnail)
        assert stamp_of(thumbnail()) == (0, frame)
