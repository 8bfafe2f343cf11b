"""Several sources: what the evidence ties is placed, and the rest is unsure until the user says."""

import unicodedata
from pathlib import Path
from unittest.mock import Mock

import pytest

from app.base.progress import ignore_progress
from app.cli.importing import chosen_take
from app.workflows.importing import placing
from app.workflows.importing.takes import find_takes

UNSURE = ["reference", "unsure"]


@pytest.mark.parametrize("name", ["ZOOM0001.WAV", "sound.flac", "sound.mp3", "memo.m4a"])
@pytest.mark.parametrize(("start", "seconds"), [(0, 20), (6, 6)])
def test_a_recorder_that_starts_first_or_covers_a_part(desk, name, start, seconds):
    desk.put(name, seconds, start=start)
    desk.put("head.mp4", 14, start=3)
    assert desk.sync(name, "head.mp4") == [("sound", {name: start - 3}), ("reference", {"head.mp4": 0})]


@pytest.mark.parametrize("folder", ["shoot", "20270104", "Camera"])
def test_twin_cameras_in_one_folder_that_stop_and_start(desk, folder):
    desk.put(f"{folder}/GX010001.MP4", 6)
    desk.put(f"{folder}/GX010002.MP4", 12, start=9)
    desk.put(f"{folder}/GX010050.MP4", 14, start=1)
    desk.put(f"{folder}/GX010051.MP4", 6, start=16)
    assert desk.sync(folder) == [
        ("reference", {"GX010001.MP4": 0, "GX010002.MP4": 9}),
        ("sound", {"GX010050.MP4": 1, "GX010051.MP4": 16}),
    ]


def test_twin_cameras_copied_on_to_one_card_are_told_by_their_clocks(desk):
    desk.put("DCIM/100GOPRO/GX010001.MP4", 20, at=0)
    desk.put("DCIM/100GOPRO/GX010002.MP4", 6, start=6, at=6)
    assert desk.sync("DCIM") == [("reference", {"GX010001.MP4": 0}), ("sound", {"GX010002.MP4": 6})]


def test_twin_cards_with_the_same_file_names(desk):
    desk.put("A/DCIM/100GOPRO/GX010001.MP4", 6)
    desk.put("A/DCIM/100GOPRO/GX020001.MP4", 6, start=6)
    desk.put("B/DCIM/100GOPRO/GX010001.MP4", 14, start=3)
    assert desk.sync("A", "B") == [
        ("reference", {"GX010001.MP4": 0, "GX020001.MP4": 6}),
        ("sound", {"GX010001.MP4": 3}),
    ]
    assert desk.names == ["A", "B"]
    assert "More than one" in desk.refusal("sync", "A", "B", "--offset", "GX010001.MP4=1")
    for name in ("B", "B/", "B/DCIM/100GOPRO/GX010001.MP4"):
        assert desk.sync("A", "B", "--offset", f"{name}=1")[1] == ("given", {"GX010001.MP4": 1})
    assert desk.sync("A", "B", "--offset", "GX020001=8")[0] == (
        "given",
        {"GX010001.MP4": 2, "GX020001.MP4": 8},
    )


@pytest.mark.parametrize(
    "files", [("head_1.mp4", "head_2.mp4"), ("cam2 a1.mp4", "cam2 a2.mp4"), ("C0001.MP4", "C0002.MP4")]
)
def test_a_camera_that_stopped_and_started_is_one_angle(desk, files):
    desk.put("cam1 a1.mp4", 20)
    desk.put(files[0], 6)
    desk.put(files[1], 12, start=9)
    assert desk.sync("cam1 a1.mp4", *files)[1] == ("sound", dict(zip(files, (0, 9), strict=True)))


def test_a_chain(desk):
    desk.put("cam1.mp4", 6)
    desk.put("cam2.mp4", 14, start=1)
    desk.put("cam3.mp4", 12, start=9)
    assert desk.sync("cam3.mp4", "cam1.mp4", "cam2.mp4") == [
        ("reference", {"cam3.mp4": 9}),
        ("sound", {"cam1.mp4": 0}),
        ("sound", {"cam2.mp4": 1}),
    ]


def test_one_of_several_takes_can_be_chosen(desk):
    desk.put("shoot/head/GX010001.MP4", 6, 1)
    desk.put("shoot/head/GX010002.MP4", 6, 2)
    desk.put("shoot/wide/C0001.MP4", 14, 1, 1)
    desk.put("shoot/wide/C0002.MP4", 8, 2, 2)
    assert desk.verdicts("shoot") == ["reference", "sound"]
    said = desk.refusal("auto", "shoot", "--take", 3)
    assert "There is no take 3" in said and "2. head: GX010002.MP4, wide: C0002.MP4 (0:10" in said
    second = chosen_take(find_takes([Path("shoot")], on_progress=ignore_progress), 2)
    assert [path.name for path in second.paths] == ["GX010002.MP4", "C0002.MP4"]
    assert second.cameras[1].clips[0].offset == pytest.approx(2, abs=0.002)


@pytest.mark.parametrize(
    ("files", "clocks"),
    [
        (("head.mp4", "wide.mp4"), (None, None)),
        (("clip1.mp4", "clip2.mp4"), (None, None)),
        (("cam1.mp4", "cam2.mp4"), (0, 90)),
        (("GX010001.MP4", "GX010377.MP4"), (None, None)),
        (("GX010001.MP4", "GX010002.MP4"), (0, 0)),
        (("A/GX010001.MP4", "B/GX010002.MP4"), (None, None)),
    ],
)
def test_names_and_clocks_that_do_not_prove_a_sequence(desk, files, clocks):
    for name, at, take in zip(files, clocks, (1, 2), strict=True):
        desk.put(name, take=take, at=at)
    assert desk.verdicts(*files) == UNSURE
    assert "shares no sound with the others" in desk.refusal("auto", *files)


@pytest.mark.parametrize("name", ["shoot/cam{}.mp4", "shoot/{}/DCIM/100GOPRO/GX010001.MP4"])
def test_too_many_cameras_are_refused_without_listening(desk, monkeypatch, name):
    monkeypatch.setattr(placing, "cached_listen", Mock(side_effect=AssertionError))
    clip = desk.put("clip.mp4").read_bytes()
    for number in range(65):
        desk.write(name.format(number), clip + b"\0\0\0\x09free" + bytes([number]))
    assert "over 64 cameras" in desk.refusal("auto", "shoot")
    assert len(desk.sync("shoot", "--sequence")) == 1


def test_the_cameras_of_separate_takes_do_not_count_together(desk, monkeypatch):
    monkeypatch.setattr(placing, "MOST_CAMERAS", 2)
    for take in (1, 2):
        desk.put(f"shoot/{take}/head.mp4", 6, take)
        desk.put(f"shoot/{take}/wide.mp4", 8, take, 2)
    (shoot,) = find_takes([Path("shoot")], on_progress=ignore_progress)
    assert [len(take.cameras) for take in shoot.one_by_one()] == [2, 2]


def test_stray_music_is_not_taken_for_the_sound(desk):
    desk.put("shoot/a song.mp3", take=2)
    desk.put("shoot/head.mp4")
    for options in ([], ["--sequence"]):
        assert sorted(desk.sync("shoot", *options), key=str) == [
            ("reference", {"head.mp4": 0}),
            ("unsure", {"a song.mp3": 0}),
        ]
    assert "has sound but no picture" in desk.refusal("auto", "shoot", "--take", 1)


@pytest.mark.parametrize("clocks", [(None, None), (0, 0), (0, 2), (90, None)])
def test_equally_long_files_without_sound_start_together(desk, clocks):
    desk.put("clip1.mp4", 6, None, at=clocks[0])
    desk.put("clip2.mp4", 6.1, None, at=clocks[1])
    assert desk.sync(".") == [("given", {"clip1.mp4": 0}), ("given", {"clip2.mp4": 0})]


def test_equally_long_takes_of_a_data_set_stay_apart(desk):
    for name in ("one/ego.mp4", "one/exo.mp4"):
        desk.put(name, 6, None)
    for name in ("two/ego.mp4", "two/exo.mp4"):
        desk.put(name, 6.1, None)
    desk.sync(".")
    assert desk.takes == [["one/ego.mp4", "one/exo.mp4"], ["two/ego.mp4", "two/exo.mp4"]]
    assert desk.names == ["ego", "exo"] and "Nothing says whether" in desk.said


@pytest.mark.parametrize(
    ("takes", "seconds", "reason"),
    [
        ((1, 0), 6, "silent sound track"),
        ((0, 0), 6, "silent sound track"),
        ((1, None), 6, "has no sound"),
        ((None, None), 8, "has no sound"),
    ],
)
def test_silence_is_no_evidence(desk, takes, seconds, reason):
    files = desk.put("head.mp4", 6, takes[0]), desk.put("wide.mp4", seconds, takes[1])
    assert desk.verdicts(*files) == UNSURE
    assert reason in desk.refusal("auto", *files)
    assert desk.sync(*files, "--synced") == [("given", {"head.mp4": 0}), ("given", {"wide.mp4": 0})]
    assert desk.sync(*files, "--offset", "wide=-2.5") == [
        ("reference", {"head.mp4": 2.5}),
        ("given", {"wide.mp4": 0}),
    ]


def test_a_sequence_is_in_the_order_given(desk):
    files = [desk.put(name) for name in ("z.mp4", "GX010002.MP4", "GX010001.MP4", "a.mov")]
    assert desk.sync("--sequence", *files) == [("reference", {f.name: 6 * n for n, f in enumerate(files)})]
    assert "Leave out" in desk.refusal("sync", "--sequence", "--synced", *files)


def test_a_recorder_beside_a_sequence_is_placed_only_if_it_fits_throughout(desk):
    recorder = desk.put("sound.wav", 24, options="-metadata time_reference=576000000 -write_bext 1")
    files = [desk.put("b.mp4", 6, start=6), desk.put("a.mp4", 6, start=12), recorder]
    assert desk.sync("--sequence", *files)[1] == ("sound", {"sound.wav": -6})
    desk.put("a.mp4", 6, start=16)
    assert desk.verdicts("--sequence", *files) == UNSURE
    assert desk.sync("--sequence", *files, "--offset", "sound.wav=-6")[1] == ("given", {"sound.wav": -6})
    desk.put("b.mp4", 6, None, options="-timecode 10:00:06:00")
    assert desk.sync("b.mp4", recorder)[1] == ("timecode", {"sound.wav": -6})
    desk.put("a.mp4", 6, None, options="-timecode 10:00:16:00")
    assert desk.verdicts("--sequence", *files) == UNSURE


def test_an_offset_brings_along_what_is_synced_to_that_file(desk):
    files = desk.put("mute.mp4", 8, None), desk.put("wide.mp4", 20), desk.put("head.mp4", 14, start=3)
    assert desk.sync(*files, "--offset", "head.mp4=5") == [
        ("reference", {"mute.mp4": 0}),
        ("sound", {"wide.mp4": 2}),
        ("given", {"head.mp4": 5}),
    ]
    assert "None of the files is called haed" in desk.refusal("sync", *files, "--offset", "haed=5")


def test_an_offset_leaves_a_cards_sequence_whole(desk):
    desk.put("card/DCIM/100GOPRO/GX010001.MP4")
    desk.put("card/DCIM/100GOPRO/GX010002.MP4", take=2)
    assert desk.sync("card", desk.put("mute.mp4", 8, None), "--offset", "mute.mp4=4") == [
        ("reference", {"GX010001.MP4": 0, "GX010002.MP4": 6}),
        ("given", {"mute.mp4": 4}),
    ]


@pytest.mark.parametrize(
    "name",
    [
        "Crème & 寿司 #1 100%.MP4",
        "-dash.mp4",
        "a:b=c [x].mp4",
        unicodedata.normalize("NFD", "crêpe.mp4"),
        "caf\udce9.mp4",
        "².mp4",
    ],
)
def test_awkward_names(desk, name):
    desk.put("wide.mp4", 20)
    desk.put(name, 14, start=3)
    assert desk.sync("--", "wide.mp4", name)[1] == ("sound", {name: 3})
    typed = unicodedata.normalize("NFC", name)
    assert desk.sync(f"--offset={typed}=1", "--", "wide.mp4", name)[1] == ("given", {name: 1})
