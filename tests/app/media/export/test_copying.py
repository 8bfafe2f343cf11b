"""Copying groups of pictures gives exactly the frames that encoding would, in a file that players take."""

import random
from fractions import Fraction

import pytest

from app.base.progress import ignore_progress
from app.edit.finish import Codec, Preset
from app.media.export.plan import plan
from app.media.reading import nal
from tests.app.media.checks import export, finished
from tests.app.media.export.random_edits import (
    KINDS,
    cameras_of,
    decoded_strictly,
    expected_stamps,
    random_edit,
)
from tests.footage import data_folder, decode_frames, ffmpeg, ffprobe, frame_numbers, make_clip, make_project

NTSC = Fraction(30000, 1001)


def copied(project, **settings):
    return [copy.frames for copy in plan(finished(project, **settings), ignore_progress).copies]


def checksums(path):
    lines = ffmpeg("-i", path, "-map 0:v -fps_mode passthrough -f framemd5 -").decode().splitlines()
    return [line.split()[-1] for line in lines if not line.startswith("#")]


@pytest.mark.parametrize("kind", KINDS)
def test_random_edits_have_exactly_the_right_frames(tmp_path, output, kind):
    files, chance, copies = cameras_of(kind, tmp_path, NTSC), random.Random(1), []
    for several in (False, True, True):
        project = random_edit(files, chance, several=several)
        export(project, output)
        assert decoded_strictly(output) == (expected_stamps(project), "")
        copies += plan(project, ignore_progress).copies
    if kind not in ("h264 open gop", "h264 10-bit"):
        assert len({copy.media for copy in copies}) == 2


@pytest.mark.parametrize(("kind", "tag"), [("h264 b-frames", "avc1"), ("hevc 10-bit open gop", "hvc1")])
def test_copied_frames_are_untouched_and_the_file_is_ordinary(tmp_path, output, kind, tag):
    files = cameras_of(kind, tmp_path, 30)
    project = make_project(files, angles=[(3, 5.5, "b")], keeps=[(0.5, 5.5)])
    export(project, output)
    made, sources = checksums(output), [*checksums(files["a"])[15:90], *checksums(files["b"])[90:165]]
    frames = [n for copy in copied(project) for n in copy]
    assert len(frames) > 110 and [made[n] for n in frames] == [sources[n] for n in frames]

    found = ffprobe(output, "-show_entries packet=pts_time,flags:frame=color_space,color_range")
    assert found["streams"][0]["codec_tag_string"] == tag
    entries = found["packets_and_frames"]
    packets = [one for one in entries if one["type"] == "packet"]
    assert sorted(float(p["pts_time"]) for p in packets) == pytest.approx(
        [n / 30 for n in range(150)], abs=1e-5
    )
    assert len({(f["color_space"], f["color_range"]) for f in entries if f["type"] == "frame"}) == 1
    data = output.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat") and b"options: " not in data, "no SEI is carried over"
    for frame in (40, 80, 131):
        assert (
            decoded_strictly(output, ["-ss", f"{(frame - 0.4) / 30}"])[0] == expected_stamps(project)[frame:]
        )

    again = make_project(output, keeps=[(2.2, 4.9), (0.1, 2)])
    export(again, tmp_path / "again.mp4")
    assert copied(again) and frame_numbers(tmp_path / "again.mp4") == [*range(81, 162), *range(18, 75)]


def test_only_what_matches_the_output_is_copied(tmp_path):
    project = make_project(make_clip(tmp_path / "a.mp4", 3, options="-sc_threshold 0"), keeps=[(1, 3)])
    assert copied(project) == copied(project, codec=Codec.H264) == [range(60)]
    for settings in ({"always_encode": True}, {"codec": Codec.HEVC}, {"preset": Preset.YOUTUBE}):
        assert not copied(project, **settings)
    assert not copied(make_project(tmp_path / "a.mp4", rate=25))
    assert not copied(make_project(tmp_path / "a.mp4", size=(192, 128)))


def test_a_copy_stops_where_drift_repeats_a_frame(tmp_path, output):
    project = make_project(make_clip(tmp_path / "a.mp4", 5), drifts={"a": 6100})
    export(project, output)
    assert len(copied(project)) == 2
    assert frame_numbers(output) == [round(n / 1.0061) for n in range(151)]


def test_streams_that_cannot_be_joined_are_encoded(tmp_path, output, monkeypatch):
    monkeypatch.setitem(nal._SET_LIMITS, Codec.H264, dict.fromkeys(nal._Set, 1))
    export(make_project(make_clip(tmp_path / "a.mp4", 3), keeps=[(0.5, 3)]), output)
    assert frame_numbers(output) == list(range(15, 90))


@pytest.mark.parametrize("name", ["gopro_hero7.mp4", "gopro_karma.mp4"])
def test_a_gopro_is_copied_in_its_own_range_and_without_telemetry(output, name):
    path = data_folder() / "cameras" / name
    project = make_project(path, keeps=[(100 / NTSC, 145 / NTSC), (7 / NTSC, 50 / NTSC)])
    export(project, output)
    source = decode_frames(path, (24, 16), "trim=end_frame=145")[[*range(100, 145), *range(7, 50)]]
    assert sum(map(len, copied(project))) > 44
    assert abs(decode_frames(output, (24, 16)).astype(int) - source).mean(axis=(1, 2, 3)).max() < 1.5
    assert b"GPS5" not in output.read_bytes() and b"GoPro" not in output.read_bytes()
