"""One camera's card or folder becomes one long take, whatever else lies in it."""

import shutil
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from app.base.progress import ignore_progress
from app.media.reading import stream_start
from app.media.reading.probe import probe
from app.workflows.export import export
from app.workflows.importing import cards, placing
from app.workflows.importing.chapters import join_chapters
from app.workflows.importing.takes import find_takes
from tests.app.media.reading.test_chapters import split_bytes
from tests.footage import beeps, ffprobe, frame_numbers, make_clip, make_project, noise

CARD = "card/DCIM/100GOPRO"
AVCHD = "-c:a ac3 -f mpegts -mpegts_m2ts_mode 1"


@pytest.mark.parametrize(
    "files",
    [
        ("GX010001", "GX020001", "GX010002"),
        ("GOPR0001", "GP010001", "GOPR0002"),
        ("GHAA0001", "GHAA0002", "GH010003"),
    ],
)
@pytest.mark.parametrize("clocks", [(None, None, None), (0, 0, 90), (0, 6, 90)])
@pytest.mark.parametrize(
    ("folder", "given"), [(CARD, "card"), ("copied", "copied"), (CARD, "*"), ("copied", "*")]
)
def test_gopro(desk, files, clocks, folder, given):
    for stem, at, (take, start) in zip(files, clocks, [(1, 0), (1, 6), (2, 0)], strict=True):
        video = desk.put(f"{folder}/{stem}.MP4", 6, take, start, at=at)
        desk.write(f"{folder}/GL{stem[2:]}.LRV", video.read_bytes())
        desk.write(f"{folder}/{stem}.THM")
        desk.write(f"{folder}/._{stem}.MP4")
    paths = sorted(Path(folder).iterdir()) if given == "*" else [given]
    assert desk.sync(*paths) == [("reference", {f"{stem}.MP4": 6 * n for n, stem in enumerate(files)})]
    assert "Left out" not in desk.said


@pytest.mark.parametrize(
    "files",
    [
        ("GHAA0001", "GHAA0002", "GHAB0003"),
        ("GXAA0001", "GXAA0002", "GXAB0001"),
        ("GHAA0007", "GHAA0008", "GH010008"),
        ("G0010001", "G0010002", "G0020003"),
    ],
)
def test_a_gopros_looping_chapters_are_one_recording(desk, files):
    found = join_chapters([probe(desk.put(f"{stem}.MP4")) for stem in files])
    assert [[media.path.stem for media in one.chapters] for one in found] == [list(files[:2]), [files[2]]]


@pytest.mark.parametrize("sound", [beeps(6), 0.3 * np.sin(np.arange(288000) / 17)], ids=["beeps", "hum"])
def test_sound_that_repeats_breaks_a_sequence_only_if_numbers_are_missing(desk, sound):
    data = make_clip(Path("one.mp4"), 6, rate=10, sound=sound).read_bytes()
    other = make_clip(Path("other.mp4"), 5, rate=10, sound=sound[:240000]).read_bytes()
    files = (
        desk.write("GX010001.MP4", data),
        desk.write("GX020001.MP4", data),
        desk.write("GX010002.MP4", other),
    )
    assert desk.sync(*files) == [("reference", {file.name: 6 * n for n, file in enumerate(files)})]
    assert desk.verdicts(*files[:2], files[2].rename("GX010009.MP4")) == ["reference", "unsure"]


def test_silent_files_from_one_counter_follow_one_another_though_equally_long(desk):
    for number in (1, 2, 3):
        desk.put(f"drone/DJI_000{number}.MP4", take=None)
    assert desk.sync("drone") == [("reference", {"DJI_0001.MP4": 0, "DJI_0002.MP4": 6, "DJI_0003.MP4": 12})]


@pytest.mark.parametrize(
    ("files", "clocks"),
    [
        (("DJI_0007_001.MP4", "DJI_0007_002.MP4"), (None, None)),
        (("DJI_0007.MP4", "DJI_0008.MP4"), (0, 6)),
        (("DJI_20270104100000_0007_D.MP4", "DJI_20270104100006_0008_D.MP4"), (None, None)),
    ],
)
def test_a_dji_chapter_is_placed_by_the_one_before(desk, files, clocks):
    desk.put("wide.mp4", 6)
    for name, at, start in zip(files, clocks, (0, 6), strict=True):
        desk.put(f"osmo/{name}", 6, 1, start, at=at)
    assert desk.sync("wide.mp4", "osmo")[1] == ("sound", dict(zip(files, (0, 6), strict=True)))


def test_an_avchd_card_exports_every_frame_once(desk):
    stream = Path("card/PRIVATE/AVCHD/BDMV/STREAM")
    desk.write(stream.parent / "CLIPINF/00000.CPI")
    stream.mkdir()
    whole = make_clip(Path("whole.MTS"), 3, sound=noise(3), options=AVCHD)
    stored = ffprobe(whole, "-select_streams v -show_entries packet=pos")["packets"]
    split_bytes(whole, [int(stored[31]["pos"])], stream)
    make_clip(stream / "00002.MTS", 1, first=90, sound=noise(1), options=AVCHD)
    (take,) = find_takes([Path("card")], on_progress=ignore_progress)
    project = make_project({"a": take.paths})
    assert [clip.offset for clip in project.cameras[0].clips] == [c.offset for c in take.cameras[0].clips]
    cut = export(project, Path("cut.mp4"), overwrite=False, on_progress=ignore_progress)
    assert frame_numbers(cut) == list(range(120))


def test_each_avchd_file_has_its_own_pixel_shape_and_a_listing_decodes_one_of_each_kind(desk, monkeypatch):
    wide, square = (
        make_clip(Path(f"{n}.MTS"), 0.2, options=f"-vf setsar={shape} {AVCHD}")
        for n, shape in enumerate(["4/3", "1"])
    )
    files = [wide, square, shutil.copy(wide, Path("2.MTS"))]
    assert [probe(Path(path)).picture.width for path in files] == [128, 96, 128]

    monkeypatch.setattr(cards, "in_threads", map)
    monkeypatch.setattr(stream_start, "open_container", decoded := Mock(wraps=stream_start.open_container))
    listed = cards.find_footage([Path(path) for path in files], ignore_progress)
    assert [media.picture.width for media in listed] == [128, 96, 128]
    assert [call.args[0].name for call in decoded.call_args_list] == ["0.MTS", "1.MTS"]


def test_a_card_is_not_listened_to_and_keeps_its_order_after_a_clock_reset(desk, monkeypatch):
    monkeypatch.setattr(placing, "cached_listen", Mock(side_effect=AssertionError))
    desk.put(f"{CARD}/GX019999.MP4", at=90, take=2)
    desk.put("card/DCIM/101GOPRO/GX010001.MP4", at=0)
    desk.put("card/DCIM/101GOPRO/GX010001.WAV")
    assert desk.sync("card") == [("reference", {"GX019999.MP4": 0, "GX010001.MP4": 6})]


@pytest.mark.parametrize(
    ("files", "clocks"),
    [
        (("IMG_9998.MOV", "IMG_0340.MOV"), (0, 90)),
        (("VID_20270104_100000.mp4", "VID_20270104_113000.mp4"), (None, None)),
        (("holiday part 2.mp4", "holiday part 10.mp4"), (None, None)),
    ],
)
def test_a_phones_clips_come_in_the_order_of_filming(desk, files, clocks):
    for name, at, take in zip(files, clocks, (1, 2), strict=True):
        desk.put(name, take=take, at=at)
    assert desk.sync(*reversed(files)) == [("reference", dict(zip(files, (0, 6), strict=True)))]


@pytest.mark.parametrize("given", ["card", "*"])
def test_an_unreadable_file_on_a_card_is_named_and_left_out(desk, given):
    desk.put(f"{CARD}/GX010001.MP4")
    whole = desk.put(f"{CARD}/GX010003.MP4", take=2).read_bytes()
    desk.write(f"{CARD}/GX010002.MP4", whole[: len(whole) // 2])  # The battery died before the index.
    desk.write(f"{CARD}/GOPR0004.JPG")
    paths = sorted(Path(CARD).iterdir()) if given == "*" else [given]
    assert desk.sync(*paths) == [("reference", {"GX010001.MP4": 0, "GX010003.MP4": 6})]
    assert f"Left out: {CARD}/GX010002.MP4" in desk.said


def test_a_file_that_was_typed_must_be_readable(desk):
    desk.put("GX010001.MP4")
    assert "side.mp4 is not a video" in desk.refusal("sync", "GX010001.MP4", desk.write("side.mp4"))
    assert "GX010002.MP4 does not exist" in desk.refusal("sync", "GX010001.MP4", "GX010002.MP4")
    assert "only describes" in desk.refusal("sync", desk.write("GX010001.THM"))
    assert "bad/GX010001.MP4 is not a video" in desk.refusal("sync", desk.write("bad/GX010001.MP4").parent)
    assert "notes holds no video" in desk.refusal("sync", desk.write("notes/a.txt").parent)


def test_a_truncated_file_is_used_as_far_as_it_goes(desk):
    desk.put("wide.mp4", 20)
    whole = desk.put("head.mp4", 14, start=3, options="-movflags faststart").read_bytes()
    desk.write("head.mp4", whole[: len(whole) * 2 // 3])
    assert desk.sync("wide.mp4", "head.mp4")[1] == ("sound", {"head.mp4": 3})
    assert 7 < desk.cameras[1]["clips"][0]["duration"] < 10
    assert "head.mp4 stops early, at 0:0" in desk.said


def test_a_file_counts_once_however_it_is_given(desk):
    video = desk.put("shoot/head.mp4")
    desk.put("shoot/head (1).mp4")
    desk.put("shoot/backup/head.mp4")
    Path("link.mp4").symlink_to(video)
    assert desk.sync(video, video.absolute(), "link.mp4", "shoot") == [("reference", {"head.mp4": 0})]
    assert desk.said.count("is the same as") == 2


def test_an_earlier_export_is_not_a_camera(desk):
    cut = Path("shoot/final.mp4")
    export(make_project(desk.put("shoot/head.mp4")), cut, overwrite=False, on_progress=ignore_progress)
    for paths in (["shoot"], ["shoot", "--synced"], sorted(cut.parent.iterdir())):
        assert [files for _, files in desk.sync(*paths)] == [{"head.mp4": 0}]
        assert "final.mp4 is an earlier export" in desk.said
    assert desk.sync(cut) == [("reference", {"final.mp4": 0})]
    assert desk.sync("--sequence", "shoot/head.mp4", cut) == [("reference", {"head.mp4": 0, "final.mp4": 6})]


def test_only_a_cards_previews_are_passed_over(desk):
    desk.put("sony/PRIVATE/M4ROOT/CLIP/C0001.MP4", 20)
    desk.put("sony/PRIVATE/M4ROOT/SUB/C0001S03.MP4", 20)
    desk.put("shoot/sub/side.mp4", start=6)
    desk.put("ZOOM0001.WAV", 20)
    assert desk.verdicts("sony", "shoot", "ZOOM0001.WAV") == ["reference", "sound", "sound"]
    assert desk.names == ["sony", "side", "ZOOM0001"]
