"""Clocks and names outweigh equal length, and a dashcam's files are one take."""

from pathlib import Path
from unittest.mock import Mock

import pytest

from app.base.progress import ignore_progress
from app.workflows.importing import devices, placing
from app.workflows.importing.takes import find_takes
from tests.footage import data_folder


def put_silent(desk, files, clocks=None):
    for name, at in zip(files, clocks or [None] * len(files), strict=True):
        desk.put(f"car/{name}", 6, None, at=at)


def in_turn(files):
    return {Path(name).name: 6 * n for n, name in enumerate(files)}


def layout(desk, folder="car"):
    found = desk.sync(folder)
    assert "unsure" not in [how for how, _ in found]
    return sorted((files for _, files in found), key=str)


@pytest.mark.parametrize("clocks", [None, (0, 6, 12), (0, 0, 0)])
@pytest.mark.parametrize(
    "name",
    [
        "2026_0501_1200{:02}_F.mp4",
        "20260501_1200{:02}_NF.mp4",
        "2026-05-01_12-00-{:02}-front.mp4",
        "2026-05-01 12-00-{:02}.mp4",
        "REC_2026_05_01_12_00_{:02}.mp4",
        "FILE260501-1200{:02}.mp4",
        "Recording 2026-05-01 at 1.00.{:02} PM.mp4",
        "segment {}.mp4",
        "20260501_120000_{:03}.mp4",
    ],
)
def test_names_put_equally_long_files_in_turn(desk, name, clocks):
    put_silent(desk, files := [name.format(n) for n in (0, 6, 12)], clocks)
    assert layout(desk) == [in_turn(files)]


@pytest.mark.parametrize("name", ["FILE{:04}.mp4", "out{:03}.mp4", "MOVI{:04}F.mp4", "cam1_{:03}.mp4"])
def test_a_counter_puts_equally_long_files_in_turn(desk, name):
    put_silent(desk, files := [name.format(n) for n in (1, 2, 3)])
    desk.put(f"car/{name.format(4)}", 3, None)
    assert layout(desk) == [in_turn([*files, name.format(4)])]


@pytest.mark.parametrize(
    ("files", "clocks"),
    [
        (("clip2.mp4", "clip1.mp4"), (0, 90)),
        (("road.mp4", "bridge.mp4", "home.mp4"), (0, 6, 13)),
    ],
)
def test_clocks_put_equally_long_files_in_turn(desk, files, clocks):
    put_silent(desk, files, clocks)
    assert layout(desk) == [in_turn(files)]


def test_timecode_puts_equally_long_files_in_turn(desk):
    for name, second in (("road.mp4", 0), ("bridge.mp4", 6)):
        desk.put(f"car/{name}", 6, None, options=f"-timecode 10:00:0{second}:00")
    assert layout(desk) == [{"road.mp4": 0, "bridge.mp4": 6}]


@pytest.mark.parametrize(
    ("files", "clocks"),
    [
        (("beach.mp4", "park.mp4"), (0, 900)),
        (("take1.mp4", "take2.mp4"), None),
        (("take_001.mp4", "take_002.mp4"), None),
        (("2026-05-01.mp4", "2026-05-02.mp4"), None),
    ],
)
def test_equally_long_files_of_different_times_are_takes_of_one_camera(desk, files, clocks):
    put_silent(desk, files, clocks)
    assert layout(desk) == [in_turn(files)]
    assert "takes that follow one another" in desk.said


@pytest.mark.parametrize(
    ("files", "clocks"),
    [(("cam1.mp4", "cam2.mp4"), (0, 6)), (("a/20260501_120000.mp4", "b/20260501_130000.mp4"), None)],
)
def test_equally_long_files_of_two_cameras_may_only_have_wrong_clocks(desk, files, clocks):
    put_silent(desk, files, clocks)
    assert desk.verdicts("car") == ["reference", "unsure"]


@pytest.mark.parametrize(
    ("files", "clocks"),
    [
        (("cam001.mp4", "cam002.mp4"), None),
        (("ego.mp4", "exo.mp4"), (0, 3)),
        (("a.mp4", "b.mp4"), (0, 1)),
        (("take1_a.mp4", "take1_b.mp4"), None),
        (("20260501_120000_F.mp4", "20260501_120001_R.mp4"), None),
        (("VID_20260501_120000_00_001.mp4", "VID_20260501_120000_10_001.mp4"), None),
    ],
)
def test_cameras_of_one_moment_start_together(desk, files, clocks):
    put_silent(desk, files, clocks)
    assert layout(desk) == [{name: 0} for name in files]


def test_real_takes_start_together():
    for folder in filter(Path.is_dir, (data_folder() / "takes").iterdir()):
        (take,) = find_takes([folder], on_progress=ignore_progress)
        assert [[c.offset for c in camera.clips] for camera in take.cameras] == [[0]] * len(take.paths)


@pytest.mark.parametrize(
    "lenses",
    [
        ("2026_0501_1200{:02}_F.mp4", "2026_0501_1200{:02}_R.mp4"),
        ("2026-05-01_12-00-{:02}-back.mp4", "2026-05-01_12-00-{:02}-left_repeater.mp4"),
        ("Normal/Back/NO20260501-1200{:02}-000001B.mp4", "Normal/Front/NO20260501-1200{:02}-000001F.mp4"),
        ("FILE{:04}F.mp4", "FILE{:04}R.mp4"),
        ("cam1_{:03}.mp4", "cam2_{:03}.mp4"),
        ("front/A{:04}.mp4", "rear/B{:04}.mp4"),
    ],
)
def test_front_and_rear_are_two_cameras(desk, lenses):
    cameras = [[name.format(n) for n in (0, 6, 12)] for name in lenses]
    for files in cameras:
        put_silent(desk, files)
    assert layout(desk) == [in_turn(files) for files in cameras]


@pytest.mark.parametrize("rear_has_sound", [True, False])
def test_a_dashcam_with_sound_a_bump_a_stop_and_a_missing_file(desk, rear_has_sound):
    front = ["20260501_120000_NF.mp4", "20260501_120006_EF.mp4", "20260501_150000_NF.mp4"]
    for name, start in zip(front, (0, 6, 20), strict=True):
        desk.put(f"car/{name}", 6, 1, start)
        if start != 6:
            desk.put(f"car/{name.replace('F', 'R')}", 6, 1 if rear_has_sound else None, start)
    assert layout(desk) == [in_turn(front), {"20260501_120000_NR.mp4": 0, "20260501_150000_NR.mp4": 12}]


def test_a_dashcams_card_is_not_listened_to(desk, monkeypatch):
    monkeypatch.setattr(placing, "cached_listen", Mock(side_effect=AssertionError))
    cameras = [[f"2026_0501_12{minute:02}00_{lens}.MP4" for minute in range(20)] for lens in "FR"]
    for name in (*cameras[0], *cameras[1]):
        desk.put(f"car/DCIM/Movie/{name}")
    assert layout(desk) == [in_turn(files) for files in cameras]


def test_two_days_of_equal_length_are_not_two_cameras(desk):
    put_silent(desk, [f"{day}/FILE000{n}.mp4" for day in ("monday", "tuesday") for n in (1, 2)])
    desk.put("car/tuesday/FILE0001.mp4", 6.1, None)
    desk.put("car/tuesday/FILE0002.mp4", 5.9, None)
    assert desk.verdicts("car") == ["reference", "unsure"]


def test_many_files_of_twins_whose_clocks_differ_are_still_listened_to(desk, monkeypatch):
    monkeypatch.setattr(devices, "_MOST_CAMERAS_IN_A_RIG", 3)
    for name, take, at in (("0001", 1, 0), ("0002", 2, 60), ("0301", 1, 600), ("0302", 2, 660)):
        desk.put(f"GX01{name}.MP4", 6, take, at // 600, at=at)
    (shoot,) = find_takes([Path()], on_progress=ignore_progress)
    assert [[path.stem for path in take.paths] for take in shoot.one_by_one()] == [
        ["GX010001", "GX010301"],
        ["GX010002", "GX010302"],
    ]
