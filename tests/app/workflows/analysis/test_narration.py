import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from app.base.errors import EditError
from app.base.progress import ignore_progress
from app.edit.mix import Kind, Mix, Part, Source, TakeMix, Turn
from app.edit.project import Word
from app.edit.words import correct_words
from app.workflows.analysis.meaning import embed_narration, sentences
from app.workflows.analysis.narration import narration
from app.workflows.analysis.transcripts import read_transcript
from app.workflows.scoring.view_measures import about_the_work
from inference.backbones.hub import HubModel
from inference.backbones.whisper import WHISPER, Whisper, Window
from resources import SAMPLE_TAKE
from tests.footage import SAMPLE_RATE, data_folder, decode_sound, make_clip, make_project, noise
from tests.inference.models import folder_of

FRONT = SAMPLE_TAKE[0]


def heard(project):
    return narration(project, None, on_progress=ignore_progress)


def plain(words):
    return re.findall(r"\w+", "".join(word.text for word in words).lower())


@pytest.fixture
def no_models(monkeypatch):
    return lambda: monkeypatch.setattr(
        HubModel, "fetch", lambda model, _: pytest.fail(f"{model.name} was fetched")
    )


def test_words_are_timed_on_the_takes_clock_across_a_change_of_source(tmp_path, no_models):
    sound = decode_sound(FRONT)[:, 0]
    master = make_clip(tmp_path / "late.mp4", 9, rate=5, sound=sound[7 * SAMPLE_RATE : 16 * SAMPLE_RATE] / 30)
    early = make_clip(tmp_path / "early.mp4", 10, rate=5, sound=sound[: 10 * SAMPLE_RATE])
    project = make_project({"master": master, "early": early}, offsets={"master": 7})
    words, written = heard(project), read_transcript(FRONT.with_name("narration.srt"), 16)

    assert plain(words) == plain(written)
    for ours, theirs in zip(sentences(words), sentences(written), strict=True):
        assert ours[0].start == pytest.approx(theirs[0].start, abs=0.25)
        assert ours[-1].end == pytest.approx(theirs[-1].end, abs=0.45)
    no_models()
    assert heard(project) == words


@pytest.mark.parametrize("sound", [None, "beeps", np.zeros(4 * SAMPLE_RATE), noise(4)], ids=range(4))
def test_no_model_is_fetched_where_nobody_speaks(tmp_path, no_models, sound):
    no_models()
    words = heard(make_project(make_clip(tmp_path / "a.mp4", 4, rate=5, sound=sound)))
    assert words == () and not len(embed_narration(words, ignore_progress).times)


def test_a_tune_is_given_no_words(tmp_path):
    time = np.arange(6 * SAMPLE_RATE) / SAMPLE_RATE
    tune = 0.3 * np.sin(2 * np.pi * 220 * 2 ** (time * 2 // 1 % 5 / 6) * time) * np.exp(-5 * (time % 0.5))
    assert heard(make_project(make_clip(tmp_path / "a.mp4", 6, rate=5, sound=tune))) == ()


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_another_language_is_written_in_that_language(tmp_path):
    said = "Hola a todos. Muchas gracias por ver este programa."
    subprocess.run(["espeak-ng", "-v", "es", "-s", "140", "-w", tmp_path / "said.wav", said], check=True)
    clip = make_clip(tmp_path / "a.mp4", 5, rate=5, sound=decode_sound(tmp_path / "said.wav"))
    assert {"todos", "gracias"} <= set(plain(heard(make_project(clip))))


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_the_language_is_found_for_each_stretch(tmp_path):
    said = "Hola a todos. Muchas gracias por ver este programa de cocina."
    subprocess.run(["espeak-ng", "-v", "es", "-s", "140", "-w", tmp_path / "said.wav", said], check=True)
    sound = np.concatenate(
        [decode_sound(FRONT)[3 * SAMPLE_RATE : 10 * SAMPLE_RATE], decode_sound(tmp_path / "said.wav")]
    )
    project = make_project(make_clip(tmp_path / "a.mp4", 13, rate=5, sound=sound))
    assert {"tower", "block", "gracias", "programa"} <= set(plain(heard(project)))
    with pytest.raises(EditError, match="no language with the code spanish"):
        heard(replace(project, language="spanish"))


def test_each_microphone_is_heard_and_its_words_outlive_a_nudge_and_a_correction(tmp_path, no_models):
    sound, time = decode_sound(FRONT)[: 10 * SAMPLE_RATE, 0], np.arange(10 * SAMPLE_RATE) / SAMPLE_RATE
    files = {
        name: make_clip(tmp_path / f"{name}.mp4", 10, rate=25, sound=sound * own)
        for name, own in (("host", time < 7), ("guest", time >= 7))
    }

    def mixed(offset=0, muted=False):
        project = make_project(files, offsets={"guest": offset})
        parts, turns = (Part(1, Kind.OWN), Part(2, Kind.OWN)), (Turn(0, 7, 1, 0, 1), Turn(7, 10, 2, 0, 2))
        sources = Source(1, "host"), Source(2, "guest", muted=muted)
        return replace(project, mix=Mix(sources, (TakeMix(project.takes[0], parts, turns),)))

    words = heard(mixed())
    assert plain(w for w in words if w.speaker == "2") == ["start", "with", "the", "big", "red", "block"]
    corrected = correct_words(
        replace(mixed(), words=words), slice(len(words) - 1, len(words)), "brick."
    ).words
    assert plain(heard(replace(mixed(muted=True), words=corrected)))[-1] == "tower"
    no_models()
    assert plain(heard(replace(mixed(offset=0.04), words=corrected))) == [*plain(words[:-1]), "brick"]


def test_the_words_do_not_depend_on_the_batch():
    whisper, sound = Whisper(folder_of(WHISPER)), decode_sound(FRONT)[:: SAMPLE_RATE // 16000, 0]
    one, other = Window([sound[16000:40000]]), Window([sound[112000:152000]])
    (_, (together, _)), (_, (alone,)) = whisper.device.run(whisper.transcribe, [[one, other], [one]])
    assert [word[:4] for word in together.words] == [word[:4] for word in alone.words] != []
    assert together.words[0].log_probability == pytest.approx(alone.words[0].log_probability, abs=1e-4)


def test_fractions_do_not_trap_the_decoder(tmp_path):
    sound = decode_sound(data_folder() / "speech" / "muffins.mp3")[
        round(22.5 * SAMPLE_RATE) : 32 * SAMPLE_RATE
    ]
    words = plain(heard(make_project(make_clip(tmp_path / "a.mp4", 9, rate=5, sound=sound))))
    assert {"soda", "salt", "whisk"} <= set(words)


def test_narration_is_judged_by_meaning_in_any_language():
    said = {
        " Good evening, lovely to see you all.": -1,
        " I ease the rubber ring into its groove.": 1,
        " Merci d'avoir regardé, à bientôt.": -1,
        " Coupez le poireau en rondelles.": 1,
    }
    words = [Word(4 * i, 4 * i + 3, text) for i, text in enumerate(said)]
    leaning = about_the_work(embed_narration(words, ignore_progress), np.array([1.0, 5, 9, 13, 40]))
    assert leaning.round().tolist() == [*said.values(), 0]
    corrected = [replace(words[0], text=" Slice the leek thinly."), *words[1:]]
    assert about_the_work(embed_narration(corrected, ignore_progress), np.array([1.0])) > 0.5
