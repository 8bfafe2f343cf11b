import numpy as np
import pytest

from app.media.sync import pairs
from app.media.sync.findings import Doubt, Fit, Line, Link
from app.media.sync.solve import solve
from tests.app.media.sync.conftest import doubts, offsets


def test_nothing_and_one_recording(shoot):
    assert shoot.sync() == []
    assert offsets(shoot.sync(shoot.mute(5))) == [0]


def test_a_camera_that_overlaps_only_the_second_is_placed(shoot):
    scene = shoot.talk(95)
    shots = [(0, 30, 0), (60, 30, -150), (10, 75, 200)]
    found = shoot.sync(*(shoot.record(scene, start, seconds, drift_ppm=ppm) for start, seconds, ppm in shots))
    assert offsets(found) == [0, 60, 10]
    assert [p.drift_ppm for p in found] == pytest.approx([0, -150, 200], abs=5)


def test_a_short_clip_takes_the_drift_of_its_device(shoot):
    scene = shoot.talk(60)
    clips = [shoot.record(scene, start, seconds, drift_ppm=250) for start, seconds in [(2, 35), (45, 6)]]
    found = shoot.sync(shoot.record(scene, 0, 58), *clips, devices=["recorder", "camera", "camera"])
    assert offsets(found) == [0, 2, 45]
    assert found[1].drift_ppm == found[2].drift_ppm == pytest.approx(250, abs=5)


def test_one_device_is_never_placed_over_itself(shoot):
    song = shoot.talk(20)
    takes = [shoot.record(song, 1, 15), shoot.record(song, 2, 16)]
    assert doubts(shoot.sync(*takes, devices=["camera"] * 2)) == [Doubt.UNRELATED] * 2
    found = shoot.sync(shoot.file(song), *takes, devices=["", "camera", "camera"])
    assert doubts(found) == [Doubt.CONTRADICTED] * 3


def test_two_cards_are_paired_off_without_comparing_every_pair(shoot, monkeypatch):
    compared, match = [], pairs.match
    monkeypatch.setattr(pairs, "match", lambda *arguments: compared.append(1) or match(*arguments))
    scenes = [shoot.talk(9) for _ in range(30)]
    files = [shoot.record(scene, start, 7) for start in (0, 1) for scene in scenes]
    found = shoot.sync(*files, devices=["a"] * 30 + ["b"] * 30)
    assert [p.group for p in found] == [*range(30)] * 2
    assert [float(p.offset) for p in found] == pytest.approx(np.repeat([0, 1], 30), abs=0.002)
    assert len(compared) < 60


def link(a, b, lag, strength):
    return Link((a, b), Fit(Line(lag), 2 + 3 * a, 0, 1e-5), strength)


@pytest.mark.parametrize(
    ("lag", "strength", "groups", "kept"),
    [(5.004, 50, [0, 0, 0], 3), (9, 5, [0, 0, 0], 2), (5.1, 50, [0, 1, 2], 0)],
)
def test_a_loop_must_close_or_lose_its_weak_links(lag, strength, groups, kept):
    links = [link(0, 1, 2, 60), link(1, 2, 3, 60), link(0, 2, lag, strength)]
    positions, standing = solve(links, [60] * 3, range(3))
    assert ([p.group for p in positions], len(standing)) == (groups, kept)
    assert positions[2].offset == pytest.approx(5 if kept else 0, abs=0.004)
    assert [p.drift for p in positions] == pytest.approx([0] * 3, abs=1e-6)
