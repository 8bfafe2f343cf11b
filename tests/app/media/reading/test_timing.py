"""The right frame and the right sound at every moment, whatever the file's container, codec and clock."""

import unicodedata
from fractions import Fraction

import pytest

from tests.app.media.checks import HEVC, check_picture, check_sound, evenly, export, output_times
from tests.footage import ffmpeg, ffprobe, frame_numbers, make_clip, make_project, noise, stamps

NTSC = Fraction(30000, 1001)
MPEG2 = "-c:v mpeg2video -bf 2 -q:v 3"
SOUND = noise(4)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("open-gop.mp4", "-x264-params open-gop=1"),
        ("fragmented.mp4", "-movflags frag_keyframe+delay_moov"),
        ("rolling-refresh.mp4", "-x264-params intra-refresh=1"),
        ("av1.mp4", "-c:v libaom-av1 -cpu-used 8 -usage realtime -g 40"),
        ("prores.mov", "-c:v prores -pix_fmt yuv422p10le -c:a pcm_s24le"),
        ("vp9.mkv", "-c:v libvpx-vp9 -cpu-used 8 -deadline realtime -g 40 -c:a flac"),
        ("hevc.ts", f"{HEVC} -c:a aac"),
        ("b-frames.avi", "-x264-params open-gop=1 -c:a pcm_s16le"),
        ("mjpeg.avi", "-c:v mjpeg -pix_fmt yuvj422p -c:a adpcm_ima_wav"),
        ("mpeg2.mxf", MPEG2),
        ("h264.mxf", ""),
        ("mpeg2.mpg", MPEG2),
        ("h264.mpg", ""),
        ("h264.flv", "-c:a aac"),
        ("wmv2.wmv", "-c:v wmv2 -q:v 3"),
        ("h263.3gp", "-c:v h263 -s 128x96 -q:v 3 -c:a aac"),
        ("late-start.mp4", "-output_ts_offset 5"),
        ("late-start.mkv", "-output_ts_offset 5"),
        ("clock-wraps.ts", "-output_ts_offset 95440"),
        ("timecode.mov", "-timecode 10:00:00:00"),
    ],
)
def test_containers_codecs_and_start_times(tmp_path, output, name, options):
    project = make_project(make_clip(tmp_path / name, 4, rate=NTSC, sound=SOUND, options=options), rate=NTSC)
    assert project.output_duration == 120 / NTSC
    assert not project.media[0].cut_short
    check_picture(project, evenly(range(120), NTSC), output)
    check_sound(project, SOUND, output, at=[0.1, 1.9, 3.7])


def test_a_bare_stream_without_timestamps(tmp_path, output):
    project = make_project(make_clip(tmp_path / "bare.hevc", 3, options=HEVC))
    assert project.output_duration == 3
    check_picture(project, evenly(range(90)), output)


@pytest.mark.parametrize(
    ("name", "options"), [("v.mp4", ""), ("v.mkv", ""), ("v.avi", "-bf 0 -c:a pcm_s16le")]
)
def test_variable_frame_rate(tmp_path, output, name, options):
    thinned = f"""-vf "select='lt(t,2)+not(mod(n,3))'" -vsync vfr {options}"""
    project = make_project(make_clip(tmp_path / name, 4, sound=SOUND, options=thinned))
    assert project.timeline.rate == 30
    check_picture(project, {n: Fraction(n, 30) for n in range(120) if n < 60 or n % 3 == 0}, output)
    check_sound(project, SOUND, output, at=[0.5, 3.6])
    assert frame_numbers(output)[-1] == 117


@pytest.mark.parametrize(
    ("rate", "timeline_rate"),
    [("59.999", 60), ("29.99", 30), ("240000/1001", "60000/1001"), ("1/2", 30)],
)
def test_odd_rates_get_a_standard_timeline_without_drift(tmp_path, output, rate, timeline_rate):
    project = make_project(make_clip(tmp_path / "odd.mp4", 4, rate=rate, sound=SOUND))
    assert project.timeline.rate == Fraction(timeline_rate)
    check_picture(project, evenly(range(round(4 * Fraction(rate))), rate), output)
    check_sound(project, SOUND, output, at=[3.8])


def test_frames_that_an_edit_list_hides_stay_hidden(tmp_path, output):
    whole, trimmed = make_clip(tmp_path / "whole.mp4", 4, sound=SOUND), tmp_path / "trimmed.mp4"
    ffmpeg("-ss 1.3 -i", whole, "-c copy", trimmed)
    project = make_project(trimmed)
    assert project.output_duration == Fraction(81, 30)
    check_picture(project, evenly(range(39, 120)), output)
    check_sound(project, SOUND[62400:], output, at=[0.02, 2.5])


def test_ten_bit_open_gop_hevc_cut_just_past_keyframes(tmp_path, output):
    clip = make_clip(tmp_path / "hevc.mp4", 4, options=f"{HEVC} -pix_fmt yuv420p10le")
    pieces = [(88, 92), (10, 31), (58, 62), (118, 120)]
    project = make_project(clip, keeps=[(Fraction(start, 30), Fraction(end, 30)) for start, end in pieces])
    check_picture(project, evenly(range(120)), output)
    found = ffprobe(output, "-show_entries packet=pts_time")
    assert sorted(float(packet["pts_time"]) for packet in found["packets"]) == pytest.approx(
        [n / 30 for n in range(31)], abs=1e-5
    )


def test_timecode_is_read_and_does_not_move_the_picture(tmp_path):
    clip = make_clip(tmp_path / "a.mov", 1, rate=NTSC, options="-timecode '01:00:02;05'")
    (media,) = make_project(clip).media
    assert (media.timecode, media.duration) == (107957 / NTSC, 30 / NTSC)


def test_awkward_names_open_and_can_be_written(tmp_path, monkeypatch):
    data = make_clip(tmp_path / "plain.mp4", 0.5).read_bytes()
    monkeypatch.chdir(tmp_path)
    names = ["Crème & 寿司 #1 100%.MP4", "-i.mp4", "take:1 %d.mp4", unicodedata.normalize("NFD", "é|'ü.mov")]
    for name in map(type(tmp_path), names):
        name.write_bytes(data)
        check_picture(make_project(name), evenly(range(15)), name.with_stem(f"{name.stem} cut"))


def test_a_camera_that_starts_late_gives_no_wrong_frame(tmp_path, output):
    files = {
        "a": make_clip(tmp_path / "a.mp4", 4, rate=NTSC),
        "b": make_clip(tmp_path / "b.mkv", 4, camera=1, rate=50, size=(192, 128)),
    }
    project = make_project(
        files,
        offsets={"b": 1.234},
        angles=[(1.3, 2, "b"), (2.5, 2.6, "b")],
        keeps=[(3.5, 5.2), (0.5, 2.9)],
    )
    export(project, output)
    expected = [
        (0, round(time * NTSC))
        if project.angle_at(time).camera == "a"
        else (1, round((time - Fraction("1.234")) * 50))
        for time in output_times(project)
    ]
    assert stamps(output) == expected
    assert {camera for camera, _ in expected} == {0, 1}
