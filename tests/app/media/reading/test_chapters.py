"""Files that a camera split, laid end to end, are one seamless recording."""

from fractions import Fraction

import numpy as np
import pytest

from app.media.reading.probe import continues, probe
from tests.app.media.checks import (
    check_picture,
    check_sound,
    evenly,
    export,
    heard,
    mixed,
    output_times,
    shown,
)
from tests.footage import (
    SAMPLE_RATE,
    data_folder,
    decode_sound,
    ffmpeg,
    ffprobe,
    make_clip,
    make_project,
    noise,
)

NTSC = Fraction(30000, 1001)
SOUND = noise(6.006)
AVCHD_PACKET_BYTES = 192


def assert_same_sound(one, other):
    """Sample for sample, but for the fades at the two ends and the noise that codecs fill in at random."""
    inside = slice(2000, min(len(one), len(other)) - 4000)
    assert np.abs(one[inside] - other[inside]).max() < 0.02


@pytest.fixture(scope="module")
def avchd(tmp_path_factory):
    options = "-x264-params open-gop=1:b-adapt=0:scenecut=0 -c:a ac3 -ac 2 -f mpegts -mpegts_m2ts_mode 1"
    return make_clip(
        tmp_path_factory.mktemp("avchd") / "whole.MTS", 6, rate=NTSC, sound=SOUND, options=options
    )


def split_bytes(path, places, folder):
    data = path.read_bytes()
    edges = [0, *(place - place % AVCHD_PACKET_BYTES for place in places), len(data)]
    chapters = [folder / f"{number:05}.MTS" for number in range(len(places) + 1)]
    for chapter, start, end in zip(chapters, edges, edges[1:], strict=False):
        chapter.write_bytes(data[start:end])
    return chapters


@pytest.mark.parametrize("frames_past_keyframe", [0, 1, 6])
def test_avchd_chapters(avchd, tmp_path, output, frames_past_keyframe):
    stored = ffprobe(avchd, "-select_streams v -show_entries packet=pos,flags")["packets"]
    keyframes = [index for index, packet in enumerate(stored) if "K" in packet["flags"]]
    places = [int(stored[keyframes[n] + frames_past_keyframe]["pos"]) for n in (2, 4)]
    project = make_project({"a": split_bytes(avchd, places, tmp_path)})
    first, second, third = project.media
    assert continues(first, second) and continues(second, third)
    assert not continues(first, third) and not continues(second, first) and not continues(first, first)
    assert sum(media.duration for media in project.media) == 180 / NTSC
    check_picture(project, evenly(range(180), NTSC), output)
    check_sound(project, SOUND, output, at=[0.5, 1.9, 2.0, 3.9, 4.0, 5.8])
    assert_same_sound(mixed(project), mixed(make_project(avchd)))


def test_avchd_chapters_that_each_have_their_own_headers(avchd, tmp_path, output):
    segments = (
        "-c copy -f segment -segment_time 2 -segment_format mpegts -segment_format_options mpegts_m2ts_mode=1"
    )
    ffmpeg("-i", avchd, segments, tmp_path / "%05d.MTS")
    project = make_project({"a": sorted(tmp_path.glob("*.MTS"))})
    assert len(project.media) == 3 and project.output_duration == 180 / NTSC
    check_picture(project, evenly(range(180), NTSC), output)
    assert_same_sound(mixed(project), mixed(make_project(avchd)))


def test_a_real_camcorder_stream_split_in_two(tmp_path):
    whole = data_folder() / "cameras" / "avchd_00000.MTS"
    chapters = split_bytes(whole, [whole.stat().st_size // 2], tmp_path)
    projects = [make_project({"a": files}, size=(96, 54)) for files in (whole, chapters)]
    assert projects[0].output_duration == projects[1].output_duration
    pictures = [shown(project.cameras[0], output_times(project)[8:28]) for project in projects]
    assert np.array_equal(*pictures)
    assert_same_sound(*map(mixed, projects))


def test_chapters_that_share_one_encoded_sound_stream(tmp_path, output):
    """As a GoPro writes them: whole packets, each file's stamped from 0, and no edit list."""
    stream = tmp_path / "sound.aac"
    ffmpeg(
        "-i", make_clip(tmp_path / "all.mov", 6, sound=SOUND, options="-c:a pcm_s16le"), "-aac_pns 0", stream
    )
    starts = [int(packet["pos"]) for packet in ffprobe(stream, "-show_entries packet=pos")["packets"]]
    edges = [starts[1], starts[1 + 93], starts[1 + 188], None]  # 18 ms short of the picture, then 7 ms over.
    chapters = []
    for number in range(3):
        picture = make_clip(tmp_path / "picture.mp4", 2, first=60 * number, rate=NTSC)
        (tmp_path / "piece.aac").write_bytes(stream.read_bytes()[edges[number] : edges[number + 1]])
        chapters.append(tmp_path / f"GX0{number + 1}0001.MP4")
        ffmpeg("-i", picture, "-i", tmp_path / "piece.aac", "-c copy", chapters[-1])
    project = make_project({"a": chapters})
    check_picture(project, evenly(range(180), NTSC), output)
    check_sound(project, SOUND, output, at=[0.5, 2.1, 4.1, 5.8])
    assert_same_sound(mixed(project)[:, 0], decode_sound(stream)[1024:, 0] * np.sqrt(2))


@pytest.mark.parametrize("restart_clock", [0, 1])
def test_chapters_whose_sound_was_cut_before_their_picture(tmp_path, output, restart_clock):
    tone = 0.5 * np.sin(2 * np.pi * 100 * np.arange(4 * SAMPLE_RATE) / SAMPLE_RATE)
    whole = make_clip(tmp_path / "whole.mp4", 4, sound=tone)
    segments = f"-c copy -f segment -segment_time 2 -reset_timestamps {restart_clock}"
    ffmpeg("-i", whole, segments, tmp_path / "DJI_000%d.MP4")
    project = make_project({"a": sorted(tmp_path.glob("DJI*"))})
    check_picture(project, evenly(range(120)), output)
    sound = mixed(project)[4000:-4000, 0]
    assert np.abs(np.diff(sound)).max() < 0.02
    assert np.abs(sound[: 300 * 480]).reshape(300, 480).max(axis=1).min() > 0.45


def test_chapters_encoded_apart_are_seamless_and_an_unrelated_file_follows_without_a_click(tmp_path, output):
    time = np.arange(2 * SAMPLE_RATE) / SAMPLE_RATE
    tone = 0.8 * np.cos(2 * np.pi * 100 * time)
    files = [
        make_clip(tmp_path / "GX010001.MP4", 1, sound=tone[:SAMPLE_RATE]),
        make_clip(tmp_path / "GX020001.MP4", 1, first=30, sound=tone[SAMPLE_RATE:]),
        make_clip(tmp_path / "GX010002.MP4", 1, first=500, sound=-tone[:SAMPLE_RATE]),
    ]
    project = make_project({"a": files})
    assert not continues(*map(probe, files[:2]))
    check_picture(project, evenly([*range(60), *range(500, 530)]), output)
    sound = mixed(project)[:, 0]
    unfaded = np.concatenate([heard(media) for media in project.media])
    assert np.abs(sound - unfaded)[2000:94000].max() < 1e-4
    assert np.abs(np.diff(sound[90000:])).max() < 0.1  # Unfaded, the jump is 1.6.


def test_separate_recordings_do_not_pull_each_other_out_of_sync(tmp_path, output):
    """Each one's sound stops 15 ms before its picture, as a chapter's might."""
    pieces = [SOUND[n * SAMPLE_RATE :][: SAMPLE_RATE - 720] for n in range(3)]
    files = [
        make_clip(tmp_path / f"{n}.mov", 1, sound=piece, options=f"-c:a pcm_s16le -timecode 10:0{n}:00:00")
        for n, piece in enumerate(pieces)
    ]
    project = make_project({"a": files})
    export(project, output)
    check_sound(project, SOUND, output, at=[0.5, 1.5, 2.5])
