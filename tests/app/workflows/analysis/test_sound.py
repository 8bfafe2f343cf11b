"""Which sound is heard, and how loud, in a decoded export."""

from dataclasses import replace

import numpy as np
import pytest

from app.base.progress import ignore_progress
from app.edit.project import SoundSource
from app.media.audio import levels
from app.media.reading.probe import probe
from app.workflows.analysis.sound import choose_sound, pauses, take_levels
from app.workflows.export import export
from app.workflows.importing.brief import sound_named
from app.workflows.importing.takes import find_takes
from benchmarks import rooms
from tests.footage import decode_sound, make_clip, make_project, make_sound

RATE = rooms.RATE
TALK = rooms.babble(16, np.random.default_rng(5))


def microphone(start, end, gain_db=0, hiss_db=-60):
    part = TALK[start * RATE : end * RATE]
    hiss = np.random.default_rng([start, end]).normal(0, TALK.std() * 10 ** (hiss_db / 20), len(part))
    return np.clip((part + hiss) * 10 ** (gain_db / 20), -1, 1)


def camera(path, seconds, sound, options=""):
    return make_clip(
        path, seconds, rate=5, sound=sound, sample_rate=RATE, options=f"-c:a pcm_s16le {options}"
    )


def exported(project, folder, master=None):
    project = replace(project, sound=choose_sound(project.cameras, ignore_progress, master))
    path = export(project, folder / "cut.mp4", overwrite=True, on_progress=ignore_progress)
    return project, decode_sound(path, RATE).mean(axis=1)


def voice_and_rest_db(sound, start, end):
    """The voice's gain over TALK, and all else against the voice, a little inside `start` to `end`."""
    heard, talk = (s[round((start + 0.1) * RATE) : round((end - 0.1) * RATE)] for s in (sound, TALK))
    gain = heard @ talk / (talk @ talk)
    return 20 * np.log10(gain), 20 * np.log10((heard / gain - talk).std() / TALK.std())


@pytest.fixture(scope="module")
def shoot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shoot")
    camera(folder / "head.mov", 12, microphone(0, 12, gain_db=26, hiss_db=-40))  # It clips.
    camera(folder / "side.mov", 12, microphone(0, 12, gain_db=3, hiss_db=-6))
    camera(folder / "wide.mov", 12, microphone(0, 12, gain_db=-15, hiss_db=-18))
    make_sound(folder / "ZOOM0001.WAV", microphone(4, 8), RATE)
    return folder


@pytest.fixture
def project(shoot):
    (take,) = find_takes(sorted(shoot.iterdir(), reverse=True), on_progress=ignore_progress)
    files = {c.name: c.clips[0].media.path for c in take.cameras}
    return make_project(files, offsets={c.name: float(c.clips[0].offset) for c in take.cameras})


def test_the_cleanest_source_is_heard_and_the_next_fills_in_at_its_level(project, tmp_path):
    project, sound = exported(project, tmp_path)
    assert [source.camera for source in project.sound[:2]] == ["ZOOM0001", "wide"]
    before, during, after = (voice_and_rest_db(sound, start, start + 4) for start in (0, 4, 8))
    assert during[1] < -24
    for gain_db, rest_db in (before, after):
        assert gain_db == pytest.approx(during[0], abs=1)
        assert rest_db == pytest.approx(-18, abs=2)


def test_the_users_choice_is_heard_throughout(project, tmp_path):
    _, sound = exported(project, tmp_path, sound_named("side.mov", project.cameras))
    assert voice_and_rest_db(sound, 4, 8)[1] == pytest.approx(-6, abs=2)


def test_sound_that_was_synced_is_not_decoded_again(shoot, tmp_path, monkeypatch):
    monkeypatch.setenv("CUTAWAY_HOME", str(tmp_path))
    (take,) = find_takes([shoot], on_progress=ignore_progress)
    monkeypatch.delattr(levels, "SoundReader")
    assert choose_sound(take.cameras, ignore_progress)[0] == SoundSource("ZOOM0001")


def test_a_level_is_matched_through_a_chain(tmp_path):
    """The last camera hears only a louder passage, which must stay louder."""
    louder = np.where(np.arange(len(TALK)) < 10 * RATE, 1, 3)
    files = {
        name: camera(
            tmp_path / f"{name}.mov",
            end - start,
            microphone(start, end, *levels_db) * louder[start * RATE : end * RATE],
        )
        for name, start, end, *levels_db in [
            ("a", 0, 6, -6, -70),
            ("b", 2, 13, -12, -12),
            ("c", 10, 16, -18, -40),
        ]
    }
    _, sound = exported(make_project(files, offsets={"b": 2, "c": 10}), tmp_path, SoundSource("a"))
    first, second, third = (voice_and_rest_db(sound, *span)[0] for span in [(0, 6), (6, 10), (10, 16)])
    assert [second - first, third - first] == pytest.approx([0, 9.5], abs=1)


def test_a_dead_track_is_passed_over(tmp_path):
    both = np.column_stack([np.zeros(4 * RATE), microphone(0, 4)])
    options = "-filter_complex [1]channelsplit[dead][live] -map 0 -map [dead] -map [live] -ac 1"
    files = {
        "a": camera(tmp_path / "a.mov", 4, both[:, 0]),
        "b": camera(tmp_path / "b.mov", 4, both, options),
    }
    project, sound = exported(make_project(files), tmp_path)
    assert project.sound == (SoundSource("b", 1),)
    assert voice_and_rest_db(sound, 0, 4)[1] < -20


def test_levels_follow_the_fill_where_a_track_stops_before_its_picture(tmp_path):
    files = {
        "a": camera(tmp_path / "a.mov", 8, microphone(0, 4)),
        "b": camera(tmp_path / "b.mov", 8, microphone(0, 8, -10)),
    }
    project = make_project(files)
    project = replace(project, sound=choose_sound(project.cameras, ignore_progress, SoundSource("a")))
    halves = np.quantile(take_levels(project, 8)[:, 0].reshape(2, -1), 0.9, axis=1)
    assert halves[1] == pytest.approx(halves[0], abs=3)


def test_levels_leave_out_rumble_and_find_a_pause(tmp_path):
    time = np.arange(4 * RATE) / RATE
    tone = 0.1 * np.sin(2 * np.pi * 1000 * time) * (abs(time - 2) > 0.25)
    found = levels.levels(
        probe(make_sound(tmp_path / "a.wav", tone + 0.3 * np.sin(2 * np.pi * 50 * time), RATE)), 0
    )[0]
    assert found[50, 0] == pytest.approx(-23, abs=0.3)
    assert found[100, 0] < found[50, 0] - 30
    assert pauses(found[:, 0]) == pytest.approx([2], abs=0.03)
