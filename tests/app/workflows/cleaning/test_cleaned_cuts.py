"""From a recording to a cleaned cut, with the real models."""

import subprocess

import numpy as np
import pytest
from scipy.io import wavfile

from app.base.progress import Notice
from app.edit import project_file
from app.edit.moments import ReelTaste
from app.edit.output.captions import spoken
from app.workflows.first_cut import first_cut
from app.workflows.importing.brief import Brief
from inference.backbones.hub import HubModel, ModelUnavailableError
from inference.backbones.whisper import WHISPER
from resources import SAMPLE_TAKE
from tests.app.edit.keeps.reels import kept
from tests.footage import SAMPLE_RATE, decode_sound, make_camera


def recording(folder, gain=1.0):
    """The sample's voice: a line is broken off and said again, and another follows a pause of 3 s.

    Another gain gives a file whose words are not in the cache.
    """
    sound = decode_sound(SAMPLE_TAKE[0])[:, 0] * gain
    pieces = [(3.2, 5.1, 0.5), (3.2, 6.4, 3), (7.4, 9.4, 0.3)]
    parts = [
        np.pad(sound[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)], (0, round(pause * SAMPLE_RATE)))
        for start, end, pause in pieces
    ]
    wavfile.write(folder / "a.wav", SAMPLE_RATE, np.concatenate(parts).astype(np.float32))
    still = "-f", "lavfi", "-i", "color=gray:s=64x36:r=25:d=10.9"
    subprocess.run(["ffmpeg", "-v", "error", *still, "-i", folder / "a.wav", folder / "a.mp4"], check=True)
    return folder / "a.mp4"


def cut(path, **brief):
    events, brief = [], Brief(reel_taste=ReelTaste(clean=True, tighten=True), **brief)
    project = first_cut([make_camera("a", path)], brief, on_progress=events.append)
    return project, [event.message for event in events if isinstance(event, Notice)]


def heard_in(project):
    return "".join(word.text for run in spoken(project) for word in run).lower().replace(",", "").strip()


def test_a_false_start_and_a_pause_go_unless_they_are_left_in(tmp_path, cutaway):
    project, _ = cut(path := recording(tmp_path))
    assert heard_in(project) == "today i will show you how to build a tower. start with the big red block."
    assert project.output_duration < 6.5
    cutaway("auto", path, "--clean", "--leave-in", "fluffs", "-o", "a.cutaway")
    with_fluff = project_file.load(tmp_path / "a.cutaway")
    assert heard_in(with_fluff).count("today") == 2 and with_fluff.output_duration < 9
    assert "Choose from base" in cutaway("auto", path, "--speech-model", "huge", code=2).stderr


def test_a_transcript_loses_no_word_to_them(tmp_path):
    lines = "Today I will show you how to build a spire.", "Start with the big red block."
    text = "1\n00:00:00,000 --> 00:00:05,500\n{}\n\n2\n00:00:08,000 --> 00:00:10,500\n{}\n".format(*lines)
    (tmp_path / "a.srt").write_text(text)
    assert heard_in(cut(recording(tmp_path), transcript=tmp_path / "a.srt")[0]) == " ".join(lines).lower()


def test_without_whisper_only_the_pause_goes(tmp_path, monkeypatch):
    def fetch(model, on_fraction, fetch=HubModel.fetch):
        if model == WHISPER:
            raise ModelUnavailableError("Whisper could not be downloaded.")
        return fetch(model, on_fraction)

    monkeypatch.setattr(HubModel, "fetch", fetch)
    project, notices = cut(recording(tmp_path, 0.9))
    assert any("Whisper could not be downloaded" in notice for notice in notices)
    assert not project.words and kept(project)[0][0] == 0 and len(kept(project)) == 2
    assert np.ptp([kept(project)[0][1], kept(project)[1][0]]) == pytest.approx(2.8, abs=0.5)
