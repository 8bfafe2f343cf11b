"""Whatever may be video is used or named. What cameras leave beside it makes no noise."""

import os
from pathlib import Path

import pytest

from app.workflows.importing import cards


@pytest.fixture
def video(stock):
    return stock(".mp4", 6, 1, 0, "").read_bytes()


@pytest.mark.parametrize("name", ["VID_20240101_101010_00_001.insv", "GS010001.360"])
def test_a_360_cameras_file_opens_and_is_said_to_need_stitching(desk, video, name):
    desk.write(f"card/{name}", video)
    assert desk.sync("card") == [("reference", {name: 0})]
    assert "must be stitched first" in desk.said


@pytest.mark.parametrize("name", ["clip.xyz", "clip", "AVSEQ01.DAT", "clip.f4v"])
def test_a_video_opens_whatever_its_ending(desk, video, name):
    desk.write(f"card/{name}", video)
    assert desk.sync("card") == [("reference", {name: 0})]
    assert "Left out" not in desk.said


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("A001.braw", "convert it"),
        ("A001.RDC/A001_001.R3D", "convert it"),
        (".side.mp4", "is hidden"),
        (".old/side.mp4", "is hidden"),
        ("side.mp4.part", "unfinished"),
        ("GL010002.LRV", "original is not here"),
        ("Proxy/side.mov", "original is not here"),
    ],
)
def test_what_may_be_video_is_named_with_the_reason(desk, name, reason):
    path = desk.write(f"card/{name}")
    assert all(text in " ".join(desk.refusal("sync", "card").split()) for text in (str(path), reason))
    desk.put("card/GX010001.MP4")
    assert desk.sync("card") == [("reference", {"GX010001.MP4": 0})]
    assert f"Left out: {path} " in desk.said and reason in " ".join(desk.said.split())


def test_a_small_copy_opens_by_itself(desk, video):
    assert desk.sync(desk.write("GL010002.LRV", video)) == [("reference", {"GL010002.LRV": 0})]
    assert desk.sync(desk.write("Proxy/side.mp4", video).parent) == [("reference", {"side.mp4": 0})]


def test_folders_that_are_not_entered_are_named(desk, monkeypatch):
    desk.put("card/head.mp4")
    desk.put("card/locked/side.mp4")
    Path("card/link").symlink_to(desk.put("elsewhere/wide.mp4").parent.absolute())

    def scandir(path, listing=os.scandir):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return listing(path)

    monkeypatch.setattr(os, "scandir", scandir)
    assert desk.sync("card") == [("reference", {"head.mp4": 0})]
    assert "card/link is a link" in desk.said and "card/locked is a folder that cannot be read" in desk.said


@pytest.mark.parametrize(
    ("original", "copy"),
    [
        ("VID_20240101_101010_00_001.insv", "LRV_20240101_101010_11_001.insv"),
        ("GHAA0001.MP4", "GLAA0001.LRV"),
        ("DJI_0001.MP4", "DJI_0001.LRF"),
        ("M4ROOT/CLIP/C0001.MP4", "M4ROOT/SUB/C0001S03.MP4"),
        ("head.mp4", "Proxies/head_Proxy.mp4"),
    ],
)
def test_sidecars_and_small_copies_make_no_noise(desk, video, original, copy):
    for name in (original, copy, ".Trashes/501/deleted.mp4"):
        desk.write(f"card/{name}", video)
    for name in ("a.THM", "a.JPG", "MISC/version.txt", "AVIN0001.BNP", "STATUS.BIN", "._a.mp4", "a.gpx"):
        desk.write(f"card/{name}")
    assert desk.sync("card") == [("reference", {Path(original).name: 0})]
    assert "Left out" not in desk.said


def test_many_unknown_files_get_one_notice_and_are_not_all_opened(desk, monkeypatch):
    opened, probe = [], cards.cached_probe
    monkeypatch.setattr(
        cards, "cached_probe", lambda path, aspects: opened.append(path) or probe(path, aspects)
    )
    desk.put("card/head.mp4")
    for number in range(200):
        desk.write(f"card/{number}.cache")
    desk.sync("card")
    assert desk.said.count("Left out") == 1 and "like 199 more" in desk.said and len(opened) < 30
