"""From a recording to a cleaned cut, with the real models."""

import shutil
import subprocess

import numpy as np
import pytest

from app.base.progress import Notice
from app.edit.moments import ReelTaste
from app.edit.output.captions import spoken
from app.workflows.first_cut import first_cut
from app.workflows.importing.brief import Brief
from inference.backbones.hub import HubModel, ModelUnavailableError
from inference.backbones.whisper import WHISPER
from tests.app.edit.keeps.reels import kept
from tests.footage import make_camera

pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")

SAID = (
    'You will need a pair of <break time="400ms"/> You will need a pair of plastic levers. <break time="3s"/>'
    'The wheel should <break time="200ms"/> <prosody rate="60%">um</prosody> <break time="200ms"/> come out.'
)


def cut(folder, volume, **brief):
    """The project and its notices. Another volume gives a file whose words are not in the cache."""
    subprocess.run(
        ["espeak-ng", "-m", "-v", "en-us", "-a", str(volume), "-w", folder / "a.wav", SAID], check=True
    )
    still = "-f", "lavfi", "-i", "color=gray:s=64x36:r=25:d=10"
    subprocess.run(["ffmpeg", "-v", "error", *still, "-i", folder / "a.wav", folder / "a.mp4"], check=True)
    events, taste = [], ReelTaste(clean=True, tighten=True)
    cameras = [make_camera("a", folder / "a.mp4")]
    project = first_cut(cameras, Brief(reel_taste=taste, **brief), on_progress=events.append)
    return project, [event.message for event in events if isinstance(event, Notice)]


def heard_in(project):
    return "".join(word.text for run in spoken(project) for word in run).lower().replace(",", "").strip()


def test_a_false_start_a_pause_and_a_filler_go(tmp_path):
    project, _ = cut(tmp_path, 100)
    assert heard_in(project) == "you will need a pair of plastic levers. the wheel should come out."
    assert project.output_duration < 5.5


def test_a_transcript_loses_no_word_to_them(tmp_path):
    lines = "You will need a pair of tyre levers.", "The wheel should come out."
    text = "1\n00:00:00,000 --> 00:00:04,000\n{}\n\n2\n00:00:06,500 --> 00:00:09,500\n{}\n".format(*lines)
    (tmp_path / "a.srt").write_text(text)
    assert heard_in(cut(tmp_path, 100, transcript=tmp_path / "a.srt")[0]) == " ".join(lines).lower()


def test_without_whisper_only_the_pause_goes(tmp_path, monkeypatch):
    def fetch(model, on_fraction, fetch=HubModel.fetch):
        if model == WHISPER:
            raise ModelUnavailableError("Whisper could not be downloaded.")
        return fetch(model, on_fraction)

    monkeypatch.setattr(HubModel, "fetch", fetch)
    project, notices = cut(tmp_path, 90)
    assert any("Whisper could not be downloaded" in notice for notice in notices)
    assert not project.words and kept(project)[0][0] == 0 and len(kept(project)) == 2
    assert np.ptp([kept(project)[0][1], kept(project)[1][0]]) == pytest.approx(2.8, abs=0.5)
