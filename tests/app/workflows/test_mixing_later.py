"""Mixing a project that was made without the mix, and adding a recorder to one whose source was chosen."""

from dataclasses import replace

import pytest

from app.base.progress import ignore_progress
from app.edit.mixing import heard_alone
from app.edit.project import SoundSource, Word
from app.workflows import first_cut, footage
from app.workflows.analysis import narration
from app.workflows.mixing.mix import with_mix
from tests.app.workflows.test_mixing import LAPELS, ROOM, TALK, hiss, write
from tests.footage import make_project


def said(*words):
    return tuple(Word(start, start + 0.4, f" {text}") for start, text in words)


def test_a_project_of_format_1_gains_the_unheard_words_and_keeps_its_own(tmp_path, monkeypatch):
    files = {"cam": write(tmp_path / "cam.mov", [ROOM])}
    files |= {f"m{n}": write(tmp_path / f"m{n}.wav", [one]) for n, one in enumerate(LAPELS)}
    old = replace(make_project(files, sound=["m0"]), words=said((1, "Siobhán?"), (9, "Good"), (9.5, "idea.")))
    recognised = said((1.25, "Shivawn?"), (5, "Yes,"), (5.5, "here."), (9.1, "Good"), (9.6, "ID."))
    monkeypatch.setattr(
        narration, "narration", lambda project, *_, **__: narration.with_speakers(recognised, project.mix)
    )
    monkeypatch.setattr(first_cut, "cut_all_again", lambda project, on_progress: project)
    mixed = first_cut.mix_again(old, on_progress=ignore_progress)
    assert [(word.text, word.speaker) for word in mixed.words] == [
        (" Siobhán?", "2"),
        (" Yes,", "3"),
        (" here.", "3"),
        (" Good", "2"),
        (" idea.", "2"),
    ]


@pytest.mark.parametrize("has_mix", [False, True])
@pytest.mark.parametrize("is_chosen", [False, True])
def test_a_new_recorder_takes_over_only_if_the_user_chose_no_source(
    tmp_path, monkeypatch, has_mix, is_chosen
):
    tracks = TALK + hiss(2e-3), TALK + hiss(1e-2, 1)
    chosen = SoundSource("cam", int(is_chosen))
    project = make_project({"cam": write(tmp_path / "cam.mov", tracks)}, sound=[chosen])
    if has_mix:
        project = with_mix(project, ignore_progress, chosen if is_chosen else None)
    monkeypatch.setattr(footage, "picture_features", lambda *_, **__: {})
    monkeypatch.setattr(footage, "in_take_time", lambda *_: None)
    monkeypatch.setattr(footage, "with_roles", lambda cameras, _: cameras)
    monkeypatch.setattr(footage, "cut_all_again", lambda project, on_progress: project)
    recorder = write(tmp_path / "rec.wav", [TALK + hiss(1e-4, 2)])
    added = footage.add_footage(project, [recorder], on_progress=ignore_progress).project
    assert added.sound[0] == (chosen if is_chosen else SoundSource("rec"))
    assert not is_chosen or heard_alone(added) == chosen
