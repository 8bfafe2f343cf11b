"""A file's sound is read exactly, from any kind of source."""

from contextlib import closing

import numpy as np
import pytest

from app.edit.project import SoundSource
from app.media.audio.sound import SoundReader
from app.media.reading.probe import probe
from tests.app.media.checks import check_picture, check_sound, evenly, export, heard
from tests.footage import (
    SAMPLE_RATE,
    decode_sound,
    ffmpeg,
    ffprobe,
    find_piece,
    make_clip,
    make_project,
    make_sound,
    noise,
)

SOUND = noise(5)
TONE = 0.9 * np.sin(2 * np.pi * 100 * np.arange(4 * SAMPLE_RATE) / SAMPLE_RATE)


def between(sound, start, end):
    return sound[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]


def test_either_of_two_tracks_can_be_chosen_and_mono_is_on_both_sides(tmp_path, output):
    other = noise(1, seed=1)
    clip = tmp_path / "two.mov"
    picture, second = (
        make_clip(tmp_path / "a.mp4", 1, sound=SOUND[:48000]),
        make_sound(tmp_path / "b.wav", other),
    )
    ffmpeg("-i", picture, "-i", second, "-map 0 -map 1 -c:v copy", clip)
    for track, truth in enumerate([SOUND, other]):
        project = make_project(clip, sound=[SoundSource("a", track)])
        export(project, output)
        check_sound(project, truth, output, at=[0.5])
        assert decode_sound(output).std(axis=0) == pytest.approx([0.1, 0.1], rel=0.1)


def test_a_silent_file_exports_without_sound(tmp_path, output):
    project = make_project(make_clip(tmp_path / "a.mp4", 1))
    check_picture(project, evenly(range(30)), output)
    assert [stream["codec_type"] for stream in ffprobe(output)["streams"]] == ["video"]


@pytest.mark.parametrize(("name", "delay"), [("a.mp4", 0.7), ("a.mov", -0.2), ("a.ts", 0.7), ("a.mkv", -0.2)])
def test_sound_that_starts_late_or_early(tmp_path, output, name, delay):
    picture = make_clip(tmp_path / "picture.mp4", 3)
    sound = make_sound(tmp_path / "sound.wav", between(SOUND, 0, 3 - delay))
    inputs = [f"-itsoffset {max(-delay, 0)} -i", picture, f"-itsoffset {max(delay, 0)} -i", sound]
    ffmpeg(*inputs, "-c:v copy -c:a aac", tmp_path / name)
    project = make_project(tmp_path / name)
    assert project.output_duration == 3
    check_picture(project, evenly(range(90)), output)
    check_sound(project, np.roll(SOUND, round(delay * SAMPLE_RATE)), output, at=[0.8, 2.8])


@pytest.mark.parametrize(("name", "gap_end"), [("a.mp4", 1.6), ("a.ts", 1.6), ("a.mkv", 1.02)])
def test_sound_after_a_gap_keeps_its_place(tmp_path, output, name, gap_end):
    codec = "flac -frame_size 1024" if name == "a.mkv" else "aac"
    options = f"""-af "asetnsamples=1024,aselect='not(between(t,1,{gap_end}))'" -c:a {codec}"""
    project = make_project(make_clip(tmp_path / name, 5, sound=SOUND, options=options))
    export(project, output)
    check_sound(project, SOUND, output, at=[0.5, 1.8, 4.8])


def test_jittery_timestamps_do_not_break_the_sound(tmp_path):
    options = """-af "asetnsamples=1024,asetpts='PTS+if(eq(mod(N/1024,7),3),0.015/TB,0)'" -c:a pcm_s16le"""
    media = probe(make_clip(tmp_path / "a.mkv", 2, sound=TONE[:96000], options=options))
    assert np.abs(heard(media) - TONE[:96000]).max() < 0.001


@pytest.mark.parametrize(
    ("name", "channels", "spoken_on", "sample_rate", "codec"),
    [
        ("a.mp4", 6, 2, 48000, "ac3"),
        ("a.mov", 4, 3, 96000, "pcm_s24le"),
        ("a.mkv", 10, 9, 44100, "pcm_s16le"),
        ("a.mp4", 1, 0, 8000, "aac"),
    ],
)
def test_speech_on_any_one_channel_survives(tmp_path, output, name, channels, spoken_on, sample_rate, codec):
    sound = np.zeros((len(SOUND), channels), np.float32)
    sound[:, spoken_on] = SOUND
    options = f"-ar {sample_rate} -c:a {codec}"
    project = make_project(make_clip(tmp_path / name, 1, sound=sound[:SAMPLE_RATE], options=options))
    export(project, output)
    check_sound(project, SOUND, output, at=[0.1, 0.8])
    assert decode_sound(output).std(axis=0).min() > 0.025


def test_sides_of_opposite_polarity_do_not_cancel_in_analysis(tmp_path):
    media = probe(make_sound(tmp_path / "a.wav", np.stack([SOUND, -SOUND], axis=1)))
    assert heard(media) == pytest.approx(SOUND, abs=1e-4)


@pytest.mark.parametrize("ending", ["flac", "mp3", "m4a"])
def test_a_recorder_is_read_exactly_in_any_order(tmp_path, ending):
    media = probe(make_sound(tmp_path / f"a.{ending}", SOUND, options="-ar 44100"))
    with closing(SoundReader(media, 0, SAMPLE_RATE)) as reader:
        found = [find_piece(reader.read(at * SAMPLE_RATE, 4800)[:, 0], SOUND) for at in (4, 0, 2, 1)]
    assert found == pytest.approx([4, 0, 2, 1], abs=1e-4)
