"""Presets, codecs and HDR, checked in the decoded export."""

import numpy as np
import pytest

from app.base.progress import ignore_progress
from app.edit.finish import Codec, Preset
from app.media.export import encoders
from app.media.export.plan import plan
from tests.app.media.checks import export, finished
from tests.app.media.picture.test_conform import PATCHES, chart, hdr  # noqa: F401
from tests.footage import (
    decode_frames,
    ffmpeg,
    ffprobe,
    frame_numbers,
    make_project,
)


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
def test_presets(noise_clip, tmp_path, settings, expected):
    output = tmp_path / "export.mov"
    export(make_project(noise_clip, keeps=[(1, 1.066)]), output, **settings)
    assert described(output, "codec_name", "width", "height") == expected
    assert described(output, "color_space", "color_primaries", "color_transfer") == ["bt709"] * 3
    if expected[1] > expected[2]:
        assert frame_numbers(output) == [30, 31]


def test_a_hardware_encoder_is_used_only_if_its_trial_works(noise_clip, monkeypatch):
    project, tried = finished(make_project(noise_clip), always_encode=True), []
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
