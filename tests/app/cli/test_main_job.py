"""The command line's two jobs, with the real models."""

import json
import shutil
from itertools import pairwise

import pytest

from resources import SAMPLE_TAKE
from tests.footage import (
    data_folder,
    decode_frames,
    decode_sound,
    ffprobe,
    find_piece,
    make_clip,
    noise,
    stamps,
)


def test_the_demo_cuts_the_sample_and_a_second_cut_needs_no_torch(cutaway, tmp_path):
    said = cutaway("demo", DISPLAY="", WAYLAND_DISPLAY="").stdout
    assert str(tmp_path / "demo" / "sample.mp4") in said and "synthetic" in said
    assert len(decode_frames(tmp_path / "demo" / "sample.mp4")) == 1182
    shown = json.loads(cutaway("show", "demo/sample.cutaway", "--json").stdout)
    assert [(c["name"], c["role"], round(c["offset"], 2)) for c in shown["cameras"]] == [
        ("front", "exo", 0),
        ("head", "ego", 1.5),
        ("side", "exo", 3.2),
    ]
    shots = shown["shots"]
    assert {"front", "head"} <= {shot["camera"] for shot in shots}
    assert all(shot["reason"] and shot["end"] - shot["start"] >= 2 - 1e-9 for shot in shots)
    assert not [s for s in shots if s["camera"] == "side" and s["start"] < 22 and s["end"] > 18], (
        "it is covered"
    )

    again = cutaway("auto", *SAMPLE_TAKE, "--json", PYTHONPROFILEIMPORTTIME="1")
    assert json.loads(again.stdout)["shots"] == shots
    imported = {line.rpartition("|")[2].strip() for line in again.stderr.splitlines()}
    assert "numpy" in imported and "torch" not in imported


@pytest.mark.parametrize(
    ("take", "has_close_work"), [("cooking", True), pytest.param("basketball", False, marks=pytest.mark.slow)]
)
def test_a_real_take_uses_its_head_camera_only_for_close_work(cutaway, tmp_path, take, has_close_work):
    sources = sorted((data_folder() / "takes" / take).glob("*.mp4"), reverse=True)
    files = [
        shutil.copy(source, tmp_path / f"{name}.mp4") for name, source in zip("abcde", sources, strict=True)
    ]
    result = json.loads(cutaway("auto", *files, "-o", "cut.mp4", "--json").stdout)
    assert [camera["role"] for camera in result["cameras"]] == ["exo"] * 4 + ["ego"]
    shown = {shot["camera"] for shot in result["shots"]}
    assert shown - {"e"} and ("e" in shown) == has_close_work
    assert len(decode_frames(tmp_path / "cut.mp4")) == 900


def test_a_real_clip_gives_a_reel_of_the_length_asked(cutaway, tmp_path):
    clip = data_folder() / "summe" / "playing_ball.mp4"
    cutaway("auto", clip, "--length", "20", "-o", "reel.mp4")
    assert float(ffprobe(tmp_path / "reel.mp4")["format"]["duration"]) == pytest.approx(20, abs=1)
    (curve,) = json.loads(cutaway("score", clip, "--json").stdout)
    assert len(curve["scores"]) * curve["step"] == pytest.approx(
        float(ffprobe(clip)["format"]["duration"]), abs=1
    )
    assert len(set(curve["scores"])) > 50


def test_no_frame_is_wrong_with_a_late_camera_and_a_black_one(cutaway, tmp_path):
    sound, black = noise(20), "-vf drawbox=t=fill:enable=between(t\\\\,8\\\\,13)"
    make_clip(tmp_path / "a.mp4", 20, sound=sound, options=black)
    make_clip(tmp_path / "b.mp4", 16, camera=1, first=75, sound=sound[120_000 : 120_000 + 16 * 48000])
    shots = json.loads(cutaway("auto", "b.mp4", "a.mp4", "-o", "cut.cutaway", "--json").stdout)["shots"]
    cutaway("export", "cut.cutaway", "-o", "cut.mp4")

    assert all(one["end"] == two["start"] for one, two in pairwise(shots))
    named = [
        ("ab".index(s["camera"]), n)
        for s in shots
        for n in range(round(s["start"] * 30), round(s["end"] * 30))
    ]
    assert stamps(tmp_path / "cut.mp4") == named and len(named) == 600
    heard = decode_sound(tmp_path / "cut.mp4")[:, 0]
    for second in (0, 2, 10, 18):
        assert find_piece(heard[second * 48000 :][:48000], sound) == pytest.approx(second, abs=0.002)
