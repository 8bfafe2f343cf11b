"""Presets, codecs, HDR, loudness, music, dissolves and burned captions, judged in the decoded export."""

import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from app.base.errors import OutputError
from app.base.progress import ignore_progress
from app.edit.finish import Codec, Preset
from app.edit.project import Word
from app.media.export import encoders
from app.media.export.plan import plan
from app.media.picture import fonts
from app.workflows.music import music_for
from tests.app.media.checks import export, finished, mixed
from tests.app.media.picture.test_picture import PATCHES, chart, hdr  # noqa: F401
from tests.footage import (
    SAMPLE_RATE,
    decode_frames,
    decode_sound,
    ffmpeg,
    ffprobe,
    find_piece,
    frame_numbers,
    make_clip,
    make_project,
    make_sound,
    noise,
)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return make_clip(tmp_path_factory.mktemp("clip") / "a.mp4", 6, size=(128, 72), sound=noise(6) / 4)


def described(path, *keys):
    return [stream.get(key) for stream in ffprobe(path)["streams"] for key in keys if key in stream]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"preset": Preset.YOUTUBE}, ["h264", 1920, 1080, "aac"]),
        ({"preset": Preset.YOUTUBE_4K}, ["h264", 3840, 2160, "aac"]),
        ({"preset": Preset.VERTICAL}, ["h264", 1080, 1920, "aac"]),
        ({"preset": Preset.SQUARE}, ["h264", 1080, 1080, "aac"]),
        ({"preset": Preset.PRORES}, ["prores", 128, 72, "pcm_s24le"]),
        ({"codec": Codec.HEVC}, ["hevc", 128, 72, "aac"]),
    ],
)
def test_presets(clip, tmp_path, settings, expected):
    output = tmp_path / "export.mov"
    export(make_project(clip, keeps=[(1, 1.066)]), output, **settings)
    assert described(output, "codec_name", "width", "height") == expected
    assert described(output, "color_space", "color_primaries", "color_transfer") == ["bt709"] * 3
    if expected[1] > expected[2]:
        assert frame_numbers(output) == [30, 31]


def test_a_hardware_encoder_is_used_only_if_its_trial_works(clip, monkeypatch):
    project, tried = finished(make_project(clip), always_encode=True), []
    assert plan(project, ignore_progress).encoding.encoder in encoders.working_encoders()
    monkeypatch.setattr(encoders, "_works", lambda one: tried.append(one.size) or one.encoder == "h264_qsv")
    assert plan(project, ignore_progress).encoding.encoder == "h264_qsv" and set(tried) == {(128, 72)}
    assert plan(finished(project, codec=Codec.HEVC), ignore_progress).encoding.encoder == "libx265"


@pytest.mark.parametrize(
    ("transfers", "preset", "transfer"),
    [
        (["arib-std-b67"], Preset.SOURCE, "arib-std-b67"),
        (["smpte2084"], Preset.PRORES, "smpte2084"),
        (["arib-std-b67", "smpte2084"], Preset.SOURCE, "smpte2084"),
        (["arib-std-b67", "bt709"], Preset.SOURCE, "bt709"),
    ],
)
def test_hdr_stays_hdr_when_all_sources_are(chart, tmp_path, transfers, preset, transfer):  # noqa: F811
    files, output = {name: tmp_path / f"{name}.mp4" for name in transfers}, tmp_path / "export.mov"
    for name, path in files.items():
        ffmpeg("-i", chart, "-c copy" if name == "bt709" else f"{hdr(name)} -qp 0", path)
    export(make_project(files, angles=[(0.08, 0.12, transfers[-1])]), output, preset=preset)
    assert described(output, "color_transfer") == [transfer]
    assert ("10le" in described(output, "pix_fmt")[0]) == (transfer != "bt709")
    for frame in decode_frames(output, (80, 32), "zscale=t=bt709:p=bt709:m=bt709"):
        assert np.abs(frame[8::16, 8::16].astype(int) - PATCHES).max() <= 14


def loudness_and_true_peak(path):
    command = ["ffmpeg", "-nostdin", "-i", path, "-vn", "-af", "ebur128=peak=true", "-f", "null", "-"]
    summary = subprocess.run(command, capture_output=True, text=True, check=True).stderr.rpartition(
        "Summary"
    )[2]
    return [float(re.search(rf"{name}:\s+(\S+)", summary)[1]) for name in ("I", "Peak")]


def test_loudness_reaches_its_target_without_clipping_or_moving_the_sound(clip, tmp_path, output):
    speech = noise(6) / 4 * (0.15 + np.sin(np.arange(6 * SAMPLE_RATE) / 2500) ** 8)
    project = make_project({"a": clip, "mic": make_sound(tmp_path / "mic.wav", speech)}, sound=["mic"])
    assert [finished(project, preset=p).finish.target_lufs for p in Preset] == [
        None,
        -14,
        -14,
        -14,
        -14,
        None,
    ]
    assert export(project, output, loudness_lufs=-14.0) == []
    loudness, peak = loudness_and_true_peak(output)
    assert loudness == pytest.approx(-14, abs=0.5) and peak <= -1
    sound = decode_sound(output)[:, 0]
    assert find_piece(sound[240000:260000], speech) == 5 and 0 <= len(sound) - len(speech) < 1024

    export(project, output)
    assert decode_sound(output)[: len(speech), 0].std() == pytest.approx(mixed(project).std(), rel=0.01)


def test_silence_is_not_made_loud(clip, tmp_path, output):
    project = make_project(
        {"a": clip, "mic": make_sound(tmp_path / "mic.wav", np.zeros(48000))}, sound=["mic"]
    )
    export(project, output, loudness_lufs=-14.0)
    assert not decode_sound(output).any()


def test_music_repeats_ducks_under_speech_and_fades_out(clip, tmp_path, output):
    tone = 0.8 * np.sin(2 * np.pi * 5000 * np.arange(2 * SAMPLE_RATE) / SAMPLE_RATE)
    project = replace(
        make_project(clip, keeps=[(3, 6), (0, 3)]), words=(Word(4, 4.3, " a"), Word(5, 5.5, " b"))
    )
    music = music_for(project, make_sound(tmp_path / "music.flac", tone), on_progress=ignore_progress)
    export(project, output, music=music)
    sound = decode_sound(output)[:, 0]

    def level_db(time):
        return 20 * np.log10(np.abs(np.fft.rfft(sound[round(time * SAMPLE_RATE) :][:2400])[250]) / 1200)

    full = 20 * np.log10(np.abs(mixed(make_project({"a": clip, "m": music.media.path}, sound=["m"]))).max())
    assert level_db(0.3) == pytest.approx(full + music.gain_db, abs=0.5) and music.gain_db < -20
    assert [level_db(t) - level_db(0.3) for t in (1.1, 1.6, 2.3, 3.5, 4.2)] == pytest.approx(
        [-15] * 3 + [0] * 2, abs=1
    )
    assert level_db(5.9) < level_db(0.3) - 25
    assert np.abs(mixed(finished(project, music=music))[:, 0] - sound[:288000]).std() < 0.002, (
        "as in the monitor"
    )


def test_a_dissolve_blends_across_a_jump_and_keeps_the_length(tmp_path, output):
    ffmpeg(
        "-f lavfi -i \"color=s=96x64:r=30:d=6,geq=lum='if(lt(T,3),40,200)':cb=128:cr=128\" -g 10",
        tmp_path / "a.mp4",
    )
    project = finished(make_project(tmp_path / "a.mp4", keeps=[(0, 2), (4, 6)]), dissolve_seconds=0.4)
    export(project, output)
    levels = decode_frames(output).mean(axis=(1, 2, 3))
    share = (levels - levels[0]) / (levels[-1] - levels[0])
    assert share == pytest.approx(np.clip((np.arange(120) - 53.5) / 12, 0, 1), abs=0.02)
    assert plan(project, ignore_progress).copied_frames > 90


def burned(folder, text):
    """The frames at 0.1, 0.5 and 1.9 s of a grey clip in which `text` is said from 0.3 s."""
    if not (folder / "grey.mp4").exists():
        ffmpeg("-f lavfi -i color=gray:s=480x270:r=5:d=2", folder / "grey.mp4")
    project = replace(make_project(folder / "grey.mp4", rate=10), words=(Word(0.3, 1.0, text),))
    export(project, folder / "burned.mp4", burn_captions=True)
    return decode_frames(folder / "burned.mp4", (480, 270))[[1, 5, 19], :, :, 1].astype(int)


def test_burned_captions_show_while_spoken_and_are_easy_to_read(tmp_path):
    before, during, after = burned(tmp_path, "Whisk %{pts} the 'eggs'")
    assert np.ptp(before) < 4 and np.ptp(after) < 8
    rows, columns = np.nonzero(during > 200)
    assert rows.min() > 200 and np.ptp(rows) > 0.045 * 270 and abs(columns.mean() - 240) < 20
    assert np.median(during[rows.min() : rows.max(), columns.min() : columns.max()]) < 90, "on a dark band"


@pytest.mark.parametrize("texts", [("寿司を", "天丼が"), ("مرحبا", "شكرلك"), ("नमक", "जलप")])
def test_other_scripts_are_drawn_with_their_own_letters(tmp_path, texts):
    try:
        one, other = (burned(tmp_path, text)[1] for text in texts)
    except OutputError:
        pytest.skip("no font on this machine has this script")
    assert (np.abs(one - other) > 80).sum() > 40, "missing letters would all look alike"


def test_a_script_without_a_font_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "FOLDERS", ())
    with pytest.raises(OutputError, match=r"letters 司 寿.*Install"):
        burned(tmp_path, "Crème 寿司")
    assert np.array_equal(burned(tmp_path, "Crème🍣") > 200, burned(tmp_path, "Crème") > 200)
