"""Several takes: each synced within itself, in the order of recording, on the same cameras."""

from pathlib import Path

import pytest

from app.workflows.importing.brief import Brief
from app.workflows.importing.new_project import new_project
from tests.footage import make_camera, make_clip


@pytest.mark.parametrize(
    ("front", "side", "names"),
    [
        ("front/C000{}.MP4", "side/C000{}.MP4", ["front", "side"]),
        ("take{}/front.mp4", "take{}/side.mp4", ["front", "side"]),
        ("Take {0}/A/C000{0}.MP4", "Take {0}/B/C000{0}.MP4", ["A", "B"]),
        ("{}/alice.mp4", "{}/bob.mp4", ["alice", "bob"]),
        ("front_take{}.mp4", "side_take{}.mp4", ["front", "side"]),
        ("t{}_cam1.mp4", "t{}_cam2.mp4", ["t1_cam1", "t1_cam2"]),
        ("GX01000{}.MP4", "GX01030{}.MP4", ["GX010001", "GX010301"]),
    ],
)
def test_the_middle_take_has_only_one_camera(desk, front, side, names):
    for take in (1, 2, 3):
        desk.put(front.format(take), 6, take)
    for take in (1, 3):
        desk.put(side.format(take), 8, take, 2)
    assert desk.verdicts(".") == ["reference", "sound"]
    assert desk.takes == [
        [front.format(1), side.format(1)],
        [front.format(2)],
        [front.format(3), side.format(3)],
    ]
    offsets = [clip["offset"] for camera in desk.cameras for clip in camera["clips"]]
    assert offsets == pytest.approx([0, 10, 16, 2, 18], abs=0.002)
    assert desk.names == names and "Unsure" not in desk.said


def test_takes_named_by_topic_are_ordered_by_clocks_that_are_wrong_alike(desk):
    for topic, take, at in (("start", 1, 0), ("end", 2, 100)):
        desk.put(f"{topic}_front.mp4", 6, take, at=at)
        desk.put(f"{topic}_side.mp4", 8, take, 2, at=at + 902)
    desk.put("middle_side.mp4", 6, 3, at=950)
    desk.sync(".")
    assert [take[0] for take in desk.takes] == ["start_front.mp4", "middle_side.mp4", "end_front.mp4"]
    assert sorted(desk.names) == ["front", "side"]


def test_a_recorder_that_ran_through_keeps_the_takes_apart_as_they_were(desk):
    desk.put("ZOOM0001.WAV", 24)
    desk.put("ZOOM0002.WAV", 6, 2)
    for take, start in ((1, 0), (2, 16)):
        desk.put(f"take{take}/front.mp4", 6, start=start)
        desk.put(f"take{take}/side.mp4", 6, start=start + 1)
    assert desk.sync(".") == [
        ("sound", {"ZOOM0001.WAV": 0}),
        ("reference", {"front.mp4": 16}),
        ("sound", {"side.mp4": 17}),
        ("unsure", {"ZOOM0002.WAV": 0}),
    ]
    assert desk.cameras[0]["clips"][0]["takes"] == [1, 2]
    assert "Left out" in desk.said and "Unsure how" not in desk.said


@pytest.mark.parametrize(
    ("name", "clock"), [("{}_take{}.mp4", False), ("{}/C000{}.MP4", False), ("{}/C000{}.MP4", True)]
)
def test_a_camera_with_no_sound_in_one_take_is_unsure_there_alone(desk, name, clock):
    for take in (1, 2, 3):
        desk.put(name.format("front", take), 6, take, at=100 * take if clock else None)
        desk.put(name.format("side", take), 8, take * (take != 2), 2, at=100 * take + 902 if clock else None)
    desk.sync(".")
    assert desk.takes == [[name.format("front", take), name.format("side", take)] for take in (1, 2, 3)]
    front, side = (camera["clips"] for camera in desk.cameras)
    assert [clip["sync"] for clip in side] == ["sound", "unsure", "sound"]
    assert side[1]["offset"] - front[1]["offset"] == pytest.approx(2 * clock, abs=0.01)
    assert f"Unsure where {Path(name.format('side', 2)).absolute()} starts" in desk.said

    desk.sync(".", "--offset", f"{name.format('side', 2)}=1.5")
    front, side = (camera["clips"] for camera in desk.cameras)
    assert (side[1]["sync"], side[1]["offset"] - front[1]["offset"]) == ("given", pytest.approx(1.5))


def test_silent_cards_are_paired_by_length_though_one_missed_a_take(desk):
    for card, lengths in (("A", (6, 3, 8)), ("B", (6.1, 8))):
        for number, seconds in enumerate(lengths, 1):
            desk.put(f"{card}/C000{number}.MP4", seconds, None, options=f"-metadata title={card}")
    desk.sync(".")
    assert desk.takes == [["A/C0001.MP4", "B/C0001.MP4"], ["A/C0002.MP4"], ["A/C0003.MP4", "B/C0002.MP4"]]
    assert desk.names == ["A", "B"]


def test_synced_means_within_each_take_where_the_names_give_takes(desk):
    for take in (1, 2):
        desk.put(f"take{take}/front.mp4", 6, take)
        desk.put(f"take{take}/side.mp4", 7 + take, None)
    assert "Unsure how these line up" in desk.refusal("auto", ".")
    assert desk.sync(".", "--synced") == [("given", {"front.mp4": 8}), ("given", {"side.mp4": 8})]


def test_loose_clips_of_two_devices_are_takes_of_one_camera(desk):
    desk.put("gopro/GX010001.MP4", 6, 1, at=0)
    desk.put("gopro/GX010002.MP4", 6, 2, at=200)
    desk.put("phone/IMG_0007.MOV", 6, 3, at=100)
    assert desk.sync(".") == [("reference", {"GX010001.MP4": 0, "IMG_0007.MOV": 6, "GX010002.MP4": 12})]
    assert len(desk.takes) == 3


def test_a_file_that_nothing_places_is_unsure_and_the_shoot_is_not(desk):
    for take in (1, 2):
        desk.put(f"front_take{take}.mp4", 6, take)
        desk.put(f"side_take{take}.mp4", 8, take, 2)
    desk.put("stray.mp4", 6, 3)
    assert desk.verdicts(".") == ["reference", "sound", "unsure"]
    said = desk.refusal("auto", ".")
    assert "(2 takes, 0:20" in said and "2. stray.mp4 (0:06.0) shares no sound" in said
    assert all(
        way in said for way in ("--synced", "--sequence", "--separate", "stray.mp4=SECONDS", "--take N")
    )
    assert "unsure" not in desk.verdicts(".", "--separate")
    assert desk.takes[2] == ["stray.mp4"]


def test_a_cards_offset_places_its_first_recording_and_the_rest_follow(desk):
    desk.put("card/GX010001.MP4", 6, None)
    desk.put("card/GX010002.MP4", 8, None)
    assert desk.sync("card", desk.put("wide.mp4", 20), "--offset", "card=1") == [
        ("given", {"GX010001.MP4": 1, "GX010002.MP4": 7}),
        ("reference", {"wide.mp4": 0}),
    ]


@pytest.mark.parametrize(
    ("clips", "size"),
    [
        ([(2, 256, 256), (1, 128, 72), (1, 96, 72)], (128, 72)),
        ([(2, 144, 256), (1, 128, 72), (1.5, 96, 72)], (128, 72)),
        ([(2, 256, 256), (1, 96, 72)], (128, 72)),
        ([(1, 72, 128), (1, 72, 128), (1.5, 256, 144)], (72, 128)),
        ([(1, 96, 72), (2, 192, 144)], (192, 144)),
    ],
)
def test_the_shape_of_a_timeline_of_loose_clips(tmp_path, clips, size):
    paths = [
        make_clip(tmp_path / f"{n}.mp4", seconds, rate=4, size=its) for n, (seconds, *its) in enumerate(clips)
    ]
    timeline = new_project([make_camera("clips", paths)], Brief()).timeline
    assert (timeline.width, timeline.height) == size
