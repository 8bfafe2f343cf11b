"""All that a file holds is in the take, or the user is told what is not."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from app.edit.take import Camera, Clip
from app.media.reading.probe import probe
from tests.app.media.checks import (
    HEVC,
    analysed,
    assert_nearest,
    check_picture,
    check_sound,
    evenly,
    export,
    number_of,
    output_times,
    shown,
)
from tests.footage import (
    SAMPLE_RATE,
    ffmpeg,
    ffprobe,
    frame_numbers,
    make_clip,
    make_project,
    make_sound,
    noise,
)

NTSC = Fraction(30000, 1001)
SOUND = noise(14)
MPEG2 = "-c:v mpeg2video -bf 2 -q:v 3"


def seconds_of_sound(start, end):
    return SOUND[start * SAMPLE_RATE : end * SAMPLE_RATE]


def check_held(project, truth, output):
    """As `check_picture`, but analysis has nothing to sample where the picture is held."""
    times = output_times(project)
    assert_nearest(
        [number_of(i) for i in shown(project.cameras[0], times[::-9])], times[::-9], truth, "monitor"
    )
    found = analysed(project.media[0])
    assert_nearest([number_of(s.image) for s in found], [s.source_time for s in found], truth, "analysis")
    for always_encode in (False, True):
        assert export(project, output, always_encode=always_encode) == []
        assert_nearest(frame_numbers(output), times, truth, "export")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", ""),
        ("a.mkv", "-c:a flac"),
        ("a.webm", "-c:v libvpx -deadline realtime"),
        ("a.ts", "-c:a aac"),
        ("a.MTS", "-c:a ac3"),
        ("a.avi", "-bf 0 -c:a pcm_s16le"),
        ("a.flv", "-c:a aac"),
    ],
)
def test_the_last_frame_is_held_while_the_sound_goes_on(tmp_path, output, name, options):
    project = make_project(make_clip(tmp_path / name, 2, sound=seconds_of_sound(0, 7), options=options))
    assert project.output_duration == pytest.approx(7, abs=0.07)
    check_held(project, evenly(range(60)), output)
    check_sound(project, SOUND, output, at=[0.5, 3, 6.8], within=0.008)


@pytest.mark.parametrize(("name", "lead"), [("a.mp4", 2), ("a.mkv", 2), ("a.ts", 2), ("a.ts", 12)])
def test_the_first_frame_is_held_while_the_sound_comes_first(tmp_path, output, name, lead):
    picture = make_clip(tmp_path / "picture.mp4", 2)
    sound = make_sound(tmp_path / "sound.wav", seconds_of_sound(0, lead + 2))
    ffmpeg(f"-itsoffset {lead} -i", picture, "-i", sound, "-c:v copy -c:a aac", tmp_path / name)
    project = make_project(tmp_path / name)
    start = project.media[0].picture.span.start
    assert start == pytest.approx(lead, abs=0.04) and (start * 30).denominator == 1
    assert project.output_duration == start + 2
    check_held(project, {n: start + Fraction(n, 30) for n in range(60)}, output)
    check_sound(project, np.roll(SOUND, round((start - lead) * SAMPLE_RATE)), output, at=[0.2, lead + 1.5])


@pytest.mark.parametrize("name", ["a.ts", "a.mkv"])
def test_sound_that_starts_long_after_the_picture_is_found(tmp_path, output, name):
    picture, sound = make_clip(tmp_path / "picture.mp4", 14), make_sound(tmp_path / "s.wav", SOUND[:96000])
    ffmpeg(
        "-i", picture, "-itsoffset 12 -i", sound, "-c:v copy -c:a aac -output_ts_offset 5", tmp_path / name
    )
    project = make_project(tmp_path / name)
    assert project.output_duration == 14
    export(project, output)
    check_sound(project, np.roll(SOUND, 12 * SAMPLE_RATE), output, at=[12.1, 13.85])


def joined(folder, name, offsets, options, *, with_sound=True):
    """Parts of 2 s each, whose frames and sound run on while their clocks start at `offsets`."""
    parts = [
        make_clip(
            folder / f"{n}{name}",
            2,
            first=50 * n,
            rate=25,
            sound=seconds_of_sound(2 * n, 2 * n + 2) if with_sound else None,
            options=f"{options} -output_ts_offset {offset}",
        )
        for n, offset in enumerate(offsets)
    ]
    (folder / name).write_bytes(b"".join(part.read_bytes() for part in parts))
    return folder / name


@pytest.mark.parametrize(
    ("name", "offsets", "options"),
    [
        ("a.ts", [1, 300], "-c:a aac"),
        ("a.ts", [1, 7, 40000], f"{HEVC} -c:a aac"),
        ("a.ts", [1, 1, 1], "-c:a aac"),
        ("a.ts", [500, 1, 900], MPEG2),
        ("a.MTS", [1, 300], "-c:a ac3"),
        ("a.mpg", [1, 300], MPEG2),
        ("a.mpg", [1, 1], MPEG2),
    ],
)
def test_a_clock_that_jumps_is_made_steady(tmp_path, output, name, offsets, options):
    project = make_project(joined(tmp_path, name, offsets, options))
    assert project.output_duration == 2 * len(offsets)
    (omission,) = project.media[0].omissions
    assert "jumps at 0:02.0" in omission
    check_picture(project, evenly(range(50 * len(offsets)), 25), output)
    check_sound(project, SOUND, output, at=[0.5, 1.7, 2.2, 2 * len(offsets) - 0.3])


def test_a_clock_that_jumps_in_a_silent_stream(tmp_path, output):
    project = make_project(joined(tmp_path, "a.ts", [1, 300], "", with_sound=False))
    check_picture(project, evenly(range(100), 25), output)
    assert project.output_duration == 4


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4", "a.flv"])
def test_a_jump_that_was_copied_into_another_container(tmp_path, output, name):
    stream = joined(tmp_path, "a.ts", [1, 300], "-c:a aac -bf 0")
    ffmpeg("-dts_delta_threshold 1000 -i", stream, "-c copy", tmp_path / name)
    assert float(ffprobe(tmp_path / name)["format"]["duration"]) > 300
    project = make_project(tmp_path / name)
    assert project.output_duration == 4
    check_picture(project, evenly(range(100), 25), output)
    check_sound(project, SOUND, output, at=[0.5, 2.2, 3.7])


@pytest.mark.parametrize(
    ("name", "sound"), [("a.ts", SOUND), ("a.mp4", SOUND), ("a.mkv", None)], ids=range(3)
)
def test_a_screen_that_sits_still_is_no_jump(tmp_path, name, sound):
    options = """-vf "select='lt(t,1)+gte(t,13)'" -vsync vfr -bf 0"""
    media = probe(make_clip(tmp_path / name, 14, sound=sound, options=options))
    assert media.duration == pytest.approx(14, abs=0.01) and not media.jumps and media.picture.rate == 30


def test_what_follows_long_damage_keeps_its_place(tmp_path):
    clip = make_clip(tmp_path / "a.ts", 14, sound=SOUND)
    data = bytearray(clip.read_bytes())
    start, end = (len(data) * tenths // 1880 * 188 for tenths in (3, 7))
    data[start:end] = bytes(end - start)
    clip.write_bytes(data)
    assert probe(clip).duration == 14


def test_a_project_that_was_cut_with_the_jump_left_in_still_has_it(tmp_path):
    media = probe(joined(tmp_path, "a.ts", [1, 21], "-c:a aac"))
    as_before = replace(media, jumps=(), duration=Fraction(22))
    assert [number_of(i) for i in shown(Camera("a", (Clip(as_before),)), [1, 3, 21])] == [25, 49, 75]
    assert as_before.reading != media.reading


@pytest.mark.parametrize(
    ("tenths", "name"), [(1, "a.ts"), (2, "a.ts"), (6, "a.ts"), (1, "a.mp4"), (3, "a.mp4")]
)
def test_a_stream_cut_between_keyframes_keeps_every_frame_that_can_be_shown(tmp_path, output, tenths, name):
    options = "-g 60 -x264-params b-adapt=0:bframes=2:scenecut=0 -c:a aac"
    clip = make_clip(tmp_path / "a.ts", 8.008, rate=NTSC, sound=seconds_of_sound(0, 8), options=options)
    data = clip.read_bytes()
    clip.write_bytes(data[len(data) * tenths // 1880 * 188 :])
    if name != clip.name:
        ffmpeg("-i", clip, "-c copy -copyinkf", tmp_path / name)
    project, first = make_project(tmp_path / name), 60 * (tenths * 4 // 10 + 1)
    assert project.output_duration == (240 - first) / NTSC
    assert "starts between two keyframes" in project.media[0].omissions[0]
    check_picture(project, evenly(range(first, 240), NTSC), output)


def with_tracks(path, *tracks):
    inputs = [part for track in tracks for part in ("-i", track)]
    ffmpeg(*inputs, *(f"-map {n}" for n in range(len(tracks))), "-c copy -disposition:v default", path)
    return path


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
@pytest.mark.parametrize(("seconds", "rate"), [(0.5, 2), (4, 0.25), (4, 0.5)])
def test_a_larger_still_is_not_the_video(tmp_path, output, name, seconds, rate):
    still = make_clip(tmp_path / "still.mp4", seconds, rate=rate, first=900, size=(192, 128))
    project = make_project(with_tracks(tmp_path / name, still, make_clip(tmp_path / "video.mp4", 2)))
    assert project.output_duration == 2 and not project.media[0].omissions
    check_picture(project, evenly(range(60)), output)


@pytest.mark.parametrize("name", ["a.mov", "a.mkv", "a.ts"])
@pytest.mark.parametrize(("larger_seconds", "used", "named"), [(2, 192, "1 (96×64"), (0.5, 96, "2 (192×128")])
def test_a_second_video_track_is_named(tmp_path, name, larger_seconds, used, named):
    tracks = make_clip(tmp_path / "1.mp4", 2), make_clip(tmp_path / "2.mp4", larger_seconds, size=(192, 128))
    media = probe(with_tracks(tmp_path / name, *tracks))
    (omission,) = media.omissions
    assert media.picture.width == used and f"another video track, number {named}" in omission


@pytest.mark.parametrize(
    ("name", "codec", "is_cover"),
    [
        ("a.mp4", "mjpeg -pix_fmt yuvj420p", True),
        ("a.mkv", "png -pix_fmt rgb24", True),
        ("a.m4a", "libx264 -f mp4", True),
        ("a.mp4", "libx264", False),
        ("a.ts", "libx264", False),
    ],
)
def test_one_frame_with_sound_is_a_cover_or_a_still_screen(tmp_path, output, name, codec, is_cover):
    clip = make_clip(tmp_path / name, 1 / 30, sound=seconds_of_sound(0, 3), options=f"-c:v {codec} -c:a aac")
    media = probe(clip)
    assert (media.picture is None) == is_cover and media.duration == pytest.approx(3, abs=0.05)
    if not is_cover:
        check_held(make_project(clip), evenly([0]), output)


def test_a_frame_shorter_than_the_timeline_s_still_fills_one(tmp_path, output):
    project = make_project(make_clip(tmp_path / "a.mp4", Fraction(1, 240), rate=240))
    export(project, output)
    assert frame_numbers(output) == [0]


def test_one_spoiled_timestamp_in_the_sound_does_not_lengthen_the_take(tmp_path):
    clip = make_clip(tmp_path / "a.flv", 2, sound=seconds_of_sound(0, 2), options="-c:a aac")
    last = ffprobe(clip, "-select_streams a -show_entries packet=pos")["packets"][-3]
    data = bytearray(clip.read_bytes())
    data[int(last["pos"]) + 4] = 0x40  # The high byte of its milliseconds.
    clip.write_bytes(data)
    assert probe(clip).duration == pytest.approx(2, abs=0.05)


def test_a_short_recording_joined_to_the_front_of_a_long_one_is_kept(tmp_path):
    parts = [make_clip(tmp_path / f"{seconds}.ts", seconds, rate=25) for seconds in (2, 80)]
    (tmp_path / "both.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert probe(tmp_path / "both.ts").duration == 82
