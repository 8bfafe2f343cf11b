import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from app.base.progress import ignore_progress
from app.edit.take import Sync
from app.media.reading.probe import probe
from app.media.sync.findings import Doubt
from app.media.sync.place import line_up
from app.media.sync.records import Recording
from benchmarks import rooms
from benchmarks.rooms import RATE
from tests.app.media.sync.conftest import doubts, offsets

ROOT = Path(__file__).parents[4]


def test_the_sample_take(shoot):
    files = [probe(ROOT / "resources" / "sample" / f"{name}.mp4") for name in ("front", "head", "side")]
    found = shoot.sync(*files)
    assert offsets(found) == [0, 1.5, 3.2]
    assert [(p.sync, p.drift_ppm) for p in found] == [(Sync.REFERENCE, 0), (Sync.SOUND, 0), (Sync.SOUND, 0)]


@pytest.mark.skipif("CUTAWAY_TEST_DATA" not in os.environ, reason="CUTAWAY_TEST_DATA is not set")
def test_real_recordings_of_two_events(shoot):
    names = "timbl_1.mp3", "two_mics_B.wav", "timbl_2.mp3", "timbl_3.mp3", "two_mics_A.wav"
    found = shoot.sync(*(probe(Path(os.environ["CUTAWAY_TEST_DATA"], "sync", name)) for name in names))
    assert [p.group for p in found] == [0, 1, 0, 0, 1]
    assert [float(p.offset) for p in found] == pytest.approx([0, 0, 12.254, 12.223, 0.579], abs=0.015)


@pytest.mark.parametrize("drift_ppm", [-300, 40, 1000])
def test_drift_is_fitted_through_noise_and_echo(shoot, drift_ppm):
    scene = shoot.talk(60)
    first = shoot.record(scene, 9, 45, snr_db=0)
    found = shoot.sync(first, shoot.record(scene, 2, 40, drift_ppm=drift_ppm, snr_db=0, direct_db=0))
    assert offsets(found) == [0, -7]
    assert found[1].drift_ppm == pytest.approx(drift_ppm, abs=5, rel=0.02)


@pytest.mark.parametrize(("first_seconds", "start"), [(5, 0.4), (40, 35), (40, 20)])
def test_a_short_overlap_is_placed_without_drift(shoot, first_seconds, start):
    scene = shoot.talk(45)
    found = shoot.sync(shoot.record(scene, 0, first_seconds), shoot.record(scene, start, 6, drift_ppm=200))
    assert offsets(found) == [0, start]
    assert found[1].drift_ppm == 0


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("kind", ["talk", "noise", "clicks", "beeps"])
def test_copies_of_any_sound_in_either_polarity(shoot, kind, sign):
    sound = shoot.talk(20) if kind == "talk" else shoot.rng.normal(0, 0.1, 20 * RATE)
    if kind == "clicks":
        sound *= np.repeat(shoot.rng.random(2000) < 0.015, RATE // 100)
    if kind == "beeps":
        pitches = np.repeat(shoot.rng.uniform(300, 2000, 100) * (shoot.rng.random(100) < 0.4), RATE // 5)
        sound = 0.3 * np.sin(2 * np.pi * np.cumsum(pitches) / RATE) * (pitches > 0)
    found = shoot.sync(shoot.file(sound), shoot.file(sign * sound[37001:]), shoot.file(sign * sound))
    assert offsets(found) == [0, 37001 / RATE, 0]
    assert [p.drift_ppm for p in found] == [0, 0, 0]


def test_a_moving_microphone_is_not_taken_for_drift(shoot):
    scene = shoot.talk(50)
    found = shoot.sync(shoot.record(scene, 0, 45), shoot.record(scene, 3, 45, roam_metres=2))
    assert (found[1].group, found[1].drift_ppm) == (0, 0)
    assert found[1].offset == pytest.approx(3, abs=0.006)


@pytest.mark.parametrize("first_share", [0.5, 0.65])
def test_two_speakers_each_near_one_microphone(shoot, first_share):
    scene = shoot.talk(45)
    turns = np.arange(len(scene)) < first_share * len(scene)
    a, b = (scene * near + 0.4 * np.roll(scene * ~near, RATE // 100) for near in (turns, ~turns))
    found = shoot.sync(shoot.record(a, 0, 44), shoot.record(b, 2, 42, drift_ppm=100))
    assert (found[1].group, found[1].offset) == (0, pytest.approx(2, abs=0.011))
    assert found[1].drift_ppm == pytest.approx(100, abs=5)


@pytest.mark.parametrize("order", [1, -1])
def test_an_echo_louder_than_the_direct_sound(shoot, order):
    scene = shoot.talk(40)
    files = [shoot.record(scene, 0, 30), shoot.record(scene, 4, 30, slap=2.5, direct_db=0)]
    assert offsets(shoot.sync(*files[::order])) == [0, 4 * order]


def test_drift_is_followed_across_a_long_silence(shoot):
    scene = np.concatenate([shoot.talk(20), np.zeros(400 * RATE, np.float32), shoot.talk(20)])
    found = shoot.sync(shoot.record(scene, 0, 438), shoot.record(scene, 5, 433, drift_ppm=-300))
    assert offsets(found) == [0, 5]
    assert found[1].drift_ppm == pytest.approx(-300, abs=1)


@pytest.mark.parametrize("hiss", [0, 1e-3])
def test_a_dead_first_track_is_passed_over(shoot, hiss):
    scene = shoot.talk(15)
    two_tracks = shoot.file(shoot.rng.normal(0, hiss, 13 * RATE), scene[2 * RATE :])
    assert offsets(shoot.sync(shoot.record(scene, 0, 14), two_tracks)) == [0, 2]


def test_a_long_match_settles_a_recurring_phrase_but_not_a_break(shoot):
    scene = shoot.talk(420)
    scene[200 * RATE : 215 * RATE] = scene[50 * RATE : 65 * RATE]
    whole = shoot.file(scene)
    assert offsets(shoot.sync(whole, shoot.file(scene[4 * RATE :]))) == [0, 4]
    paused = np.delete(scene, np.s_[380 * RATE : 385 * RATE])
    assert doubts(shoot.sync(whole, shoot.file(paused))) == [Doubt.JUMPS] * 2


def test_chapters_are_heard_as_one_recording(shoot):
    scene = shoot.talk(30)
    chapters = shoot.file(scene[:123456]), shoot.mute(4), shoot.file(scene[123456 + 4 * RATE :])
    recordings = [Recording("gopro", chapters), Recording("", (shoot.record(scene, 15, 10),))]
    assert offsets(line_up(recordings, ignore_progress)) == [0, 15]


def test_each_kind_of_missing_evidence_is_named(shoot):
    sounds = np.zeros(9 * RATE), shoot.talk(2), shoot.talk(20), shoot.talk(20)
    found = shoot.sync(shoot.mute(9), *map(shoot.file, sounds))
    assert doubts(found) == [Doubt.NO_SOUND, Doubt.SILENT, Doubt.SHORT, Doubt.UNRELATED, Doubt.UNRELATED]
    assert {(p.sync, p.offset) for p in found} == {(Sync.REFERENCE, 0)}


def test_unrelated_clicks_do_not_match(shoot):
    files = [shoot.file(0.5 * (shoot.rng.random(20 * RATE) < 2 / RATE)) for _ in range(6)]
    assert all(doubts(shoot.sync(*files)))


def test_a_faint_pattern_under_different_speech_is_no_match(shoot):
    pattern = shoot.rng.normal(0, 0.001, 20 * RATE)
    assert all(doubts(shoot.sync(*(shoot.file(shoot.talk(20) + pattern) for _ in range(2)))))


def test_a_shared_jingle_does_not_tie_two_takes(shoot):
    jingle = rooms.music(5, 5, shoot.rng)
    files = [shoot.file(np.concatenate([jingle, shoot.talk(25)])) for _ in range(2)]
    assert doubts(shoot.sync(*files)) == [Doubt.PARTLY] * 2


def test_a_jingle_that_ends_one_take_and_opens_the_next_is_no_overlap(shoot):
    jingle = shoot.talk(4)
    parts = [shoot.talk(9), jingle, shoot.talk(14), jingle], [jingle, shoot.talk(25)]
    assert doubts(shoot.sync(*(shoot.file(np.concatenate(take)) for take in parts))) == [Doubt.REPEATS] * 2


@pytest.mark.parametrize("lost_seconds", [0.06, 3])
def test_a_recording_with_a_piece_missing_is_not_placed(shoot, lost_seconds):
    scene = shoot.talk(60)
    broken = np.delete(scene, np.s_[45 * RATE : round((45 + lost_seconds) * RATE)])
    assert doubts(shoot.sync(shoot.record(scene, 0, 59), shoot.file(broken))) == [Doubt.JUMPS] * 2


@pytest.mark.parametrize("loop_seconds", [1, 8])
def test_looping_music_is_unsure_until_speech_settles_it(shoot, loop_seconds):
    music = rooms.music(30, loop_seconds, shoot.rng)
    alone, with_speech = (
        shoot.sync(shoot.record(scene, 0, 24), shoot.record(scene, 3.3, 24))
        for scene in (music, music + shoot.talk(30))
    )
    assert doubts(alone) == [Doubt.REPEATS] * 2
    assert offsets(with_speech) == [0, 3.3]


def test_two_takes_that_open_with_the_same_loop(shoot):
    music, speaking = rooms.music(24, 4, shoot.rng) / 4, np.arange(24 * RATE) > 12 * RATE
    files = [shoot.file(music + 2 * shoot.talk(24) * speaking) for _ in range(2)]
    assert all(doubts(shoot.sync(*files)))


@pytest.mark.parametrize("beat_level", [0, 1])
def test_the_same_backing_tune_under_different_speech(shoot, beat_level):
    backing = (rooms.music(25, 25, shoot.rng) + beat_level * rooms.music(25, 2, shoot.rng)) / 8
    assert all(doubts(shoot.sync(*(shoot.file(backing + shoot.talk(25)) for _ in range(2)))))


def test_knocks_on_one_microphone_do_not_hide_the_speech(shoot):
    scene = shoot.talk(30) / 10
    knocks = shoot.rng.normal(0, 0.3, len(scene)) * (np.arange(len(scene)) % (7 * RATE) < RATE // 10)
    assert offsets(shoot.sync(shoot.record(scene, 0, 28), shoot.record(scene + knocks, 3, 26))) == [0, 3]


def test_drift_is_fitted_from_a_few_seconds_of_a_quiet_overlap(shoot):
    scene = np.concatenate([shoot.talk(8), np.zeros(22 * RATE, np.float32)])
    found = shoot.sync(shoot.record(scene, 0, 28), shoot.record(scene, 1, 26, drift_ppm=300))
    assert found[1].drift_ppm == pytest.approx(300, abs=20)


def test_a_long_recording_gives_away_the_loop_in_two_short_ones(shoot):
    music = rooms.music(50, 12, shoot.rng)
    files = [shoot.record(music, start, seconds) for start, seconds in [(0, 48), (2, 7), (27, 7)]]
    assert doubts(shoot.sync(*files)) == [Doubt.REPEATS] * 3


def test_progress_runs_forward_to_the_end(shoot):
    scene, seen = shoot.talk(25), []
    line_up(
        [Recording("", (shoot.file(scene * 0, scene),)), Recording("", (shoot.file(scene),))], seen.append
    )
    fractions = [progress.fraction for progress in seen]
    assert fractions == sorted(fractions) and fractions[-1] == 1


def test_imports_stay_light():
    code = (
        "import sys, app.workflows.importing.placing; assert 'scipy' not in sys.modules;"
        "import app.media.sync.place; assert 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
