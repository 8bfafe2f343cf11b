"""One unbroken sound track across jumps, drift and changes of source."""

from fractions import Fraction

import numpy as np
import pytest

from app.edit.project import SoundSource
from tests.app.media.checks import check_picture, evenly, export, mixed, output_times
from tests.footage import (
    SAMPLE_RATE,
    beep_times,
    decode_sound,
    ffprobe,
    find_piece,
    frame_numbers,
    make_clip,
    make_project,
    make_sound,
    noise,
)

NTSC = Fraction(30000, 1001)
SOUND = noise(5)
TONE = 0.9 * np.sin(2 * np.pi * 100 * np.arange(4 * SAMPLE_RATE) / SAMPLE_RATE)
TONE_STEP = np.abs(np.diff(TONE)).max()


def between(sound, start, end):
    return sound[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]


def test_drift_is_corrected_in_picture_and_sound(tmp_path, output):
    """A clock 2% fast, so that five seconds show what an hour would."""
    options = "-af asetrate=48960,aresample=48000"
    clip = make_clip(tmp_path / "a.mp4", 4.9, sound=SOUND, options=options)
    project = make_project(clip, drifts={"a": 20000.0})
    check_picture(project, evenly(range(147), Fraction(30) / Fraction("1.02")), output)
    exported = decode_sound(output)[:, 0]
    for time in (0.1, 2.5, 4.8):
        assert find_piece(between(exported, time, time + 0.1), SOUND) == pytest.approx(time, abs=0.0002)
    assert np.abs(between(mixed(project)[:, 0], 0.1, 4.8) - between(SOUND, 0.1, 4.8)).std() < 0.02


def test_many_short_pieces_gather_no_error(tmp_path, output):
    clip = make_clip(tmp_path / "a.mp4", 5, rate=NTSC, size=(48, 32), sound=SOUND, options="-ar 44100")
    firsts = np.random.default_rng(0).integers(0, 140, 200).tolist()
    project = make_project(clip, keeps=[(first / NTSC, (first + 3) / NTSC) for first in firsts])
    export(project, output)
    assert frame_numbers(output) == [round(time * NTSC) for time in output_times(project)]
    sound = decode_sound(output)[:, 0]
    for shot in project.shots[::-20]:
        piece = between(sound, shot.output_span.start, shot.output_span.end)
        assert find_piece(piece, SOUND) == pytest.approx(float(shot.span.start), abs=0.0001)
    assert [float(stream["duration"]) for stream in ffprobe(output)["streams"]] == pytest.approx([20.02] * 2)


def test_a_jump_in_a_loud_tone_does_not_click(tmp_path, output):
    clip = make_clip(tmp_path / "a.mov", 4, sound=TONE, options="-c:a pcm_s16le")
    project = make_project(clip, keeps=[(0.5, 1.03), (2.07, 2.53), (0.17, 0.5)])
    export(project, output)
    assert np.abs(np.diff(mixed(project), axis=0)).max() < 1.5 * TONE_STEP
    assert np.abs(np.diff(decode_sound(output), axis=0)).max() < 3 * TONE_STEP


def test_changing_the_angle_leaves_the_sound_alone(tmp_path, output):
    files = {
        "a": make_clip(tmp_path / "a.mov", 4, sound=TONE, options="-c:a pcm_s16le"),
        "b": make_clip(tmp_path / "b.mp4", 2, camera=1, sound=SOUND[:96000]),
    }
    project = make_project(files, offsets={"b": 1}, angles=[(1.1, 1.7, "b"), (2.3, 2.9, "b")])
    assert len(project.shots) == 5
    assert np.abs(between(mixed(project)[:, 0] - TONE, 0.03, 3.97)).max() < 0.001


def test_a_second_source_fills_in_where_the_master_is_not_rolling(tmp_path, output):
    files = {
        "a": make_clip(tmp_path / "a.mov", 5, sound=SOUND / 2, options="-c:a pcm_s16le"),
        "recorder": make_sound(tmp_path / "recorder.wav", between(SOUND, 1.25, 3.5)),
    }
    sources = ["recorder", SoundSource("a", gain_db=6.02)]
    project = make_project(files, offsets={"recorder": 1.25}, sound=sources)
    export(project, output)
    assert np.abs(between(mixed(project)[:, 0] - SOUND, 0.03, 4.97)).max() < 0.001
    alone = mixed(make_project(files, offsets={"recorder": 1.25}, sound=["recorder"]))[:, 0]
    assert not between(alone, 0, 1.25).any() and not between(alone, 3.5, 5).any()
    assert between(decode_sound(output)[: len(SOUND), 0] - SOUND, 0.1, 4.9).std() < 0.02


def test_beeps_fall_on_their_frames_across_cameras_and_jumps(tmp_path, output):
    files = {name: make_clip(tmp_path / f"{name}.mp4", 4, sound="beeps") for name in "ab"}
    project = make_project(files, offsets={"b": 2}, keeps=[(4.5, 5.7), (0.7, 3.3)])
    export(project, output)
    flashes = [index / 30 for index, number in enumerate(frame_numbers(output)) if number % 30 == 0]
    assert len(flashes) == 4
    assert beep_times(decode_sound(output)) == pytest.approx(flashes, abs=0.002)
