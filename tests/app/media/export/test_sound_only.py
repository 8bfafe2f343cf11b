"""The sound exported alone, with and without its clean-up."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from scipy import signal

from app.base.errors import EditError, OutputError
from app.base.progress import ignore_progress
from app.edit.finish import Finish
from app.edit.shoot import rename_camera
from app.media.audio.mixdown import Mixdown
from app.workflows.export import export
from app.workflows.mixing.mix import with_mix
from benchmarks import rooms
from tests.footage import SAMPLE_RATE, decode_sound, find_piece, make_clip, make_project, make_sound

TIME = np.arange(6 * SAMPLE_RATE) / SAMPLE_RATE
VOICE = signal.resample_poly(rooms.babble(6, np.random.default_rng(1)), 3, 1) * (abs(TIME - 3) > 1)
PAUSE = abs(TIME - 3) < 0.7


def exported(project, path):
    return decode_sound(export(project, path, overwrite=True, on_progress=ignore_progress))


def filmed(folder, sound):
    clip = make_clip(folder / "a.mov", 6, rate=1, sound=sound, options="-c:a pcm_f32le")
    return with_mix(make_project(clip, rate=25), ignore_progress)


@pytest.mark.parametrize("suffix", [".wav", ".mp3"])
def test_the_sound_alone_is_as_long_as_the_cut_and_in_time(tmp_path, suffix):
    sound = exported(rename_camera(filmed(tmp_path, VOICE), "a", "front"), tmp_path / f"cut{suffix}")
    assert len(sound) == len(VOICE)
    assert np.corrcoef(sound[:, 0], VOICE)[0, 1] > 0.99


@pytest.mark.parametrize(
    "noise",
    [
        np.random.default_rng(0).normal(0, 0.003, len(TIME)),
        0.01 * (np.sin(2 * np.pi * 120 * TIME) + np.sin(2 * np.pi * 180 * TIME)),
        0.05 * np.sin(2 * np.pi * 25 * TIME),
    ],
    ids=["hiss", "hum", "rumble"],
)
def test_the_clean_up_lowers_noise_keeps_the_voice_in_time_and_plays_alike(tmp_path, noise):
    project = replace(filmed(tmp_path, VOICE + noise), finish=Finish(denoise=True))
    sound = exported(project, tmp_path / "cut.wav")
    assert sound[PAUSE].std() < 0.4 * noise.std()
    assert sound[: 2 * SAMPLE_RATE].std() == pytest.approx(VOICE[: 2 * SAMPLE_RATE].std(), rel=0.1)
    assert find_piece(VOICE[SAMPLE_RATE : 2 * SAMPLE_RATE], sound[:, 0]) == pytest.approx(1, abs=1e-4)
    with closing(Mixdown(project)) as monitor:
        assert monitor.read(200_001, 20_000) == pytest.approx(sound[200_001:220_001], abs=1e-3)


def test_silent_footage_and_a_recorders_own_file_are_refused(tmp_path):
    clip, recorded = make_clip(tmp_path / "a.mp4", 1), make_sound(tmp_path / "rec.wav", VOICE)
    with pytest.raises(EditError, match="has no sound"):
        exported(make_project(clip), tmp_path / "cut.wav")
    with pytest.raises(OutputError, match="never overwritten"):
        exported(make_project({"a": clip, "rec": recorded}), recorded)


def test_a_recording_beside_the_footage_is_kept_and_an_earlier_export_is_replaced(tmp_path):
    project = filmed(tmp_path, VOICE)
    with pytest.raises(OutputError, match="camera's own files"):
        exported(project, make_sound(tmp_path / "ZOOM0001.WAV", VOICE))
    for name in ("a.wav", "a.mp3") * 2:
        assert len(exported(project, tmp_path / name)) == len(VOICE)
