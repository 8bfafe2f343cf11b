"""Loudness, measured in the decoded export."""

import re
import subprocess

import numpy as np
import pytest

from app.edit.finish import Preset
from tests.app.media.checks import export, finished, mixed
from tests.footage import (
    SAMPLE_RATE,
    decode_sound,
    find_piece,
    make_project,
    make_sound,
    noise,
)


def loudness_and_true_peak(path):
    command = ["ffmpeg", "-nostdin", "-i", path, "-vn", "-af", "ebur128=peak=true", "-f", "null", "-"]
    summary = subprocess.run(command, capture_output=True, text=True, check=True).stderr.rpartition(
        "Summary"
    )[2]
    return [float(re.search(rf"{name}:\s+(\S+)", summary)[1]) for name in ("I", "Peak")]


def test_loudness_reaches_its_target_without_clipping_or_moving_the_sound(noise_clip, tmp_path, output):
    speech = noise(6) / 4 * (0.15 + np.sin(np.arange(6 * SAMPLE_RATE) / 2500) ** 8)
    project = make_project({"a": noise_clip, "mic": make_sound(tmp_path / "mic.wav", speech)}, sound=["mic"])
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


def test_silence_is_not_made_loud(noise_clip, tmp_path, output):
    project = make_project(
        {"a": noise_clip, "mic": make_sound(tmp_path / "mic.wav", np.zeros(48000))}, sound=["mic"]
    )
    export(project, output, loudness_lufs=-14.0)
    assert not decode_sound(output).any()
