from dataclasses import replace
from fractions import Fraction

import pytest

from app.edit.take import Picture, Sync
from app.media.sync.findings import Doubt
from benchmarks import rooms
from benchmarks.rooms import RATE
from tests.app.media.sync.conftest import doubts, offsets

TEN = 36000


def test_silent_cameras_are_placed_by_timecode(shoot):
    found = shoot.sync(shoot.mute(20, TEN + 5), shoot.mute(20, TEN), shoot.mute(20, TEN + 22.5))
    assert offsets(found) == [0, -5, 17.5]
    assert [p.sync for p in found] == [Sync.REFERENCE, Sync.TIMECODE, Sync.TIMECODE]


@pytest.mark.parametrize(("rate", "day"), [(Fraction(25), 86400), (Fraction(24000, 1001), 86486.4)])
def test_timecode_runs_on_through_midnight(shoot, rate, day):
    files = [replace(shoot.mute(200, at), picture=Picture(0, 16, 16, rate)) for at in (day - 100, 3)]
    assert offsets(shoot.sync(*files)) == [0, 103]
    assert offsets(shoot.sync(*files[::-1])) == [0, -103]


@pytest.mark.parametrize(
    "timecodes", [(0, 0), (0, 4), (3600, 3600), (3603.6, 3606), (TEN + 7, TEN + 7), (TEN, TEN + 30)]
)
def test_preset_equal_or_distant_timecodes_prove_nothing(shoot, timecodes):
    assert doubts(shoot.sync(*(shoot.mute(20, at) for at in timecodes))) == [Doubt.NO_SOUND] * 2


def test_the_same_time_on_another_day(shoot):
    files = [replace(shoot.mute(20, TEN + day), recorded_at=1.7e9 + day * 86400) for day in (0, 1)]
    assert all(doubts(shoot.sync(*files)))


@pytest.mark.parametrize("error", [0.03, 4, 7200])
def test_sound_refines_or_overrules_timecode(shoot, error):
    scene = shoot.talk(20)
    found = shoot.sync(shoot.record(scene, 0, 15, TEN), shoot.record(scene, 2, 15, TEN + 2 + error))
    assert offsets(found) == [0, 2]
    assert found[1].sync is Sync.SOUND


def test_different_sound_overrules_timecode_even_through_a_silent_camera(shoot):
    files = [shoot.file(shoot.talk(15), timecode=TEN + start) for start in (1, 3)]
    assert doubts(shoot.sync(*files)) == [Doubt.OTHER_SOUND] * 2
    first, second, _ = shoot.sync(*files, shoot.mute(15, TEN + 2))
    assert first.group != second.group


def test_hiss_is_not_different_sound(shoot):
    hiss = shoot.file(shoot.rng.normal(0, 0.01, 15 * RATE), timecode=TEN + 3)
    assert offsets(shoot.sync(shoot.file(shoot.talk(15), timecode=TEN), hiss)) == [0, 3]


def test_timecode_picks_the_repeat_of_a_loop_and_sound_refines_it(shoot):
    music = rooms.music(22, 4, shoot.rng)
    found = shoot.sync(shoot.record(music, 0, 16, TEN), shoot.record(music, 5.02, 16, TEN + 5))
    assert offsets(found) == [0, 5.02]
    assert found[1].sync is Sync.TIMECODE


@pytest.mark.parametrize(("error", "group"), [(0.03, 0), (3, 1)])
def test_a_silent_camera_joins_only_clocks_that_agree(shoot, error, group):
    scene = shoot.talk(20)
    heard = shoot.record(scene, 0, 15, TEN), shoot.record(scene, 2, 15, TEN + 2 + error)
    found = shoot.sync(*heard, shoot.mute(10, TEN + 6))
    assert offsets(found[:2]) == [0, 2]
    assert found[2].group == group
    assert found[2].offset == pytest.approx(0 if group else 6, abs=0.03)


def test_clocks_that_sound_overruled_are_not_believed_later(shoot):
    scene = shoot.talk(20)
    heard = shoot.record(scene, 0, 15, TEN), shoot.record(scene, 2, 15, TEN + 5)
    found = shoot.sync(*heard, shoot.mute(20, TEN + 100), shoot.mute(20, TEN + 105), devices="abab")
    assert [p.group for p in found] == [0, 0, 1, 2]
