"""The mixdown's music, measured in the decoded export."""

from dataclasses import replace

import numpy as np
import pytest

from app.base.progress import ignore_progress
from app.edit.project import Word
from app.workflows.music import music_for
from tests.app.media.checks import export, finished, mixed
from tests.footage import (
    SAMPLE_RATE,
    decode_sound,
    make_project,
    make_sound,
)


def test_music_repeats_ducks_under_speech_and_fades_out(noise_clip, tmp_path, output):
    tone = 0.8 * np.sin(2 * np.pi * 5000 * np.arange(2 * SAMPLE_RATE) / SAMPLE_RATE)
    project = replace(
        make_project(noise_clip, keeps=[(3, 6), (0, 3)]), words=(Word(4, 4.3, " a"), Word(5, 5.5, " b"))
    )
    music = music_for(project, make_sound(tmp_path / "music.flac", tone), on_progress=ignore_progress)
    export(project, output, music=music)
    sound = decode_sound(output)[:, 0]

    def level_db(time):
        return 20 * np.log10(np.abs(np.fft.rfft(sound[round(time * SAMPLE_RATE) :][:2400])[250]) / 1200)

    full = 20 * np.log10(
        np.abs(mixed(make_project({"a": noise_clip, "m": music.media.path}, sound=["m"]))).max()
    )
    assert level_db(0.3) == pytest.approx(full + music.gain_db, abs=0.5) and music.gain_db < -20
    assert [level_db(t) - level_db(0.3) for t in (1.1, 1.6, 2.3, 3.5, 4.2)] == pytest.approx(
        [-15] * 3 + [0] * 2, abs=1
    )
    assert level_db(5.9) < level_db(0.3) - 25
    assert np.abs(mixed(finished(project, music=music))[:, 0] - sound[:288000]).std() < 0.002, (
        "as in the monitor"
    )
