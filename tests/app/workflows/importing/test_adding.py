"""Adding footage to a project, and removing it."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest

from app.base.progress import ignore_progress
from app.base.time import Span
from app.edit import project_file
from app.edit.operations import drop
from app.edit.project import SoundSource, Word
from app.edit.propose import propose
from app.edit.rules import broken_rule
from app.workflows import footage
from app.workflows.analysis import fingerprints
from app.workflows.importing.brief import Brief
from app.workflows.importing.new_project import new_project
from app.workflows.importing.takes import find_takes

PROJECT = Path("shoot.cutaway")


@pytest.fixture
def without_models(monkeypatch):
    """Where a file goes does not depend on its pictures or its words."""

    def flat(project, *_, **__):
        return project.with_each_cut(
            lambda one: propose(replace(one, curves=new_project(one.cameras, Brief()).curves))
        )

    monkeypatch.setattr(footage, "_analysed", flat)
    monkeypatch.setattr(footage, "cut_all_again", flat)


def start(*paths):
    """A project with the third second of each take dropped."""
    (shoot,) = find_takes(list(map(Path, paths)), on_progress=ignore_progress)
    project = new_project(shoot.cameras, Brief())
    for take in project.takes.values():
        project = drop(project, Span(take.start + 2, take.start + 3))
    sound = tuple(SoundSource(camera.name) for camera in project.cameras if camera.track_count)
    project_file.save(replace(project, sound=sound), PROJECT)
    return project


def change(desk, *arguments):
    desk.cameras = json.loads(desk.run(arguments[0], PROJECT, "--json", *arguments[1:]))["cameras"]
    return project_file.load(PROJECT)


def dropped(project, camera="front"):
    """Which file each drop starts in, and when."""
    clips = [(project.camera(camera).clip_at(span.start), span) for span in project.drops]
    return [
        (c.media.path, pytest.approx(float(c.to_source_time(s.start)), abs=0.02), s.duration)
        for c, s in clips
    ]


def two_takes(desk, numbers=(1, 2)):
    for take in numbers:
        desk.put(f"front/C000{take}.MP4", 6, take, 1)
        desk.put(f"side/C000{take}.MP4", 8, take, 2)
    return start("front", "side")


def test_a_camera_joins_each_take_and_leaves_again(desk, without_models, monkeypatch):
    before = two_takes(desk)
    files = [desk.put(f"top/GX01000{take}.MP4", 7, take) for take in (1, 2)]
    monkeypatch.setattr(fingerprints, "listen", listened := Mock(wraps=fingerprints.listen))
    after = change(desk, "add", "top")
    assert {call.args[0][0].path.parent.name for call in listened.call_args_list} == {"top"}
    assert desk.names == ["front", "side", "top"] and [take[2] for take in desk.takes] == list(
        map(str, files)
    )
    for old, new, top in zip(before.cameras[1].clips, *(c.clips for c in after.cameras[1:]), strict=True):
        assert new.offset - top.offset == pytest.approx(2, abs=0.002)
        assert replace(new, offset=old.offset) == old
    assert dropped(after) == dropped(before)
    assert dropped(change(desk, "remove", "top")) == dropped(before) and desk.names == ["front", "side"]


@pytest.mark.parametrize("take", [1, 2, 3])
def test_an_earlier_or_later_take_goes_to_its_place(desk, without_models, take):
    before = two_takes(desk, [number for number in (1, 2, 3) if number != take])
    desk.put(f"front/C000{take}.MP4", 6, take, 1)
    desk.put(f"side/C000{take}.MP4", 8, take, 2)
    after = change(desk, "add", "front", "side")
    assert desk.takes == [[f"front/C000{n}.MP4", f"side/C000{n}.MP4"] for n in (1, 2, 3)]
    assert desk.names == ["front", "side"] and dropped(after) == dropped(before)
    assert desk.said.count("is in the project already") == 4 and f"in the new take {take}" in desk.said


@pytest.mark.parametrize(("name", "takes"), [("ZOOM0001.WAV", 2), ("wide.mp4", 1)])
def test_what_ran_through_two_takes_spaces_them_as_they_were_filmed(desk, without_models, name, takes):
    for take, at in ((1, 1), (2, 16)):
        desk.put(f"front/C000{take}.MP4", 6, start=at)
        desk.put(f"side/C000{take}.MP4", 6, start=at + 1)
    before = start("front", "side")
    after = change(desk, "add", desk.put(name, 24))
    through = after.cameras[2].clips[0].offset
    assert [clip.offset - through for clip in after.cameras[0].clips] == pytest.approx([1, 16], abs=0.002)
    assert len(after.takes) == takes and dropped(after) == dropped(before)


def test_a_silent_camera_is_placed_by_its_length_or_by_hand(desk, without_models):
    start(desk.put("front.mp4", 6, None), desk.put("side.mp4", 6.1, None))
    change(desk, "add", desk.put("top.mp4", 6.2, None))
    change(desk, "add", desk.put("head.mp4", 3, None), "--offset", "head=1.5")
    change(desk, "add", desk.put("rear.mp4", 4, None), "--synced")
    assert [camera["offset"] for camera in desk.cameras] == [0, 0, 0, 1.5, 0] and len(desk.takes) == 1


def test_a_video_of_no_known_place_is_a_take_of_its_own(desk, without_models):
    start(desk.put("beach.mp4"))
    change(desk, "add", desk.put("park.mp4", 6, 2))
    assert desk.takes == [["beach.mp4"], ["park.mp4"]] and desk.names == ["beach"]
    assert "park.mp4 has no known place" in desk.said


def test_what_cannot_be_added_is_named_and_changes_nothing(desk, monkeypatch):
    two_takes(desk)
    saved = PROJECT.read_bytes()
    assert "bad.mp4 is not a video" in desk.refusal("add", PROJECT, desk.write("bad.mp4"))
    assert "already, as" in desk.refusal("add", PROJECT, shutil.copy("front/C0001.MP4", "again.mp4"))
    assert "song.wav was not added" in desk.refusal("add", PROJECT, desk.put("song.wav", 6, 3))
    assert "several takes" in desk.refusal("add", PROJECT, desk.put("top.mp4", 3, None), "--synced")
    assert "No file or camera" in desk.refusal("remove", PROJECT, "top")
    assert "needs a camera" in desk.refusal("remove", PROJECT, "front", "side")
    monkeypatch.setattr(footage, "cut_all_again", Mock(side_effect=KeyboardInterrupt))
    desk.run("remove", PROJECT, "side", code=130)
    assert PROJECT.read_bytes() == saved


def test_a_second_camera_and_a_later_take_are_analysed_and_old_words_stay(desk, monkeypatch):
    word = Word(1.0, 1.5, "mine", corrected=True)
    before = replace(
        start(desk.put("front_take1.mp4", 6)), words=(word,), sound=(SoundSource("front_take1"),)
    )
    files = desk.put("side_take1.mp4", 6, start=1), desk.put("front_take2.mp4", 4, 2)
    monkeypatch.setattr(footage, "narration", heard := Mock(return_value=(Word(8.0, 8.5, "new"),)))
    after = footage.add_footage(before, files, on_progress=ignore_progress).project
    assert [media.path.name for media in heard.call_args.args[0].recordings] == ["front_take2.mp4"]
    assert [one.text for one in after.words] == ["mine", "new"] and after.words[0] == word
    assert [len(camera.clips) for camera in after.cameras if camera.role] == [2, 1]
    assert after.sound[0] == before.sound[0] and broken_rule(after) is None


def test_a_project_of_format_1_keeps_its_sound_and_its_old_file(desk, without_models):
    shutil.copytree(Path(__file__).parents[3] / "fixtures/format-1", "old")
    path = Path("old/take.cutaway")
    saved, before = path.read_bytes(), project_file.load(path)
    desk.run("add", path, desk.put("later.mp4"), "--sequence")
    assert "kept as old/take.format-1.cutaway" in desk.said
    assert Path("old/take.format-1.cutaway").read_bytes() == saved
    after = project_file.load(path)
    assert len(after.takes) == 2 and (after.sound, after.drops) == (before.sound, before.drops)
