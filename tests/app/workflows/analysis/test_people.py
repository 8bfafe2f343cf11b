"""The real detector, and what happens without it."""

from fractions import Fraction

import pytest

from app.base.progress import Notice, ignore_progress
from app.edit.finish import Preset
from app.edit.output import framing
from app.media.picture.framed import monitor_target
from app.workflows.analysis import people
from app.workflows.analysis.subjects import find_subjects
from inference.backbones.hub import HubModel, ModelUnavailableError
from tests.app.edit.output.test_framing import RATE, scene, subject_across
from tests.app.media.checks import finished, shown
from tests.footage import data_folder, ffmpeg, make_project


def test_a_presenter_who_keeps_still_is_framed_from_one_look(tmp_path, monkeypatch):
    source, clip = data_folder() / "views/clips/exo_home1.mp4", tmp_path / "still.mp4"
    ffmpeg("-ss 11.4 -i", source, "-an -vf trim=end_frame=1,tpad=stop_mode=clone:stop_duration=4 -r 5", clip)
    looks, detect = [], people.Detr.people
    monkeypatch.setattr(people.Detr, "people", lambda *arguments: looks.append(1) or detect(*arguments))
    project = finished(make_project(clip, keeps=[(0, 4)]), preset=Preset.VERTICAL, frames_people=True)
    found = find_subjects(project, on_progress=ignore_progress)
    framed = framing.with_subjects(project, found)
    head = 0.227  # Model-labelled. The middle of her box is at 0.27.
    assert framed.finish.subjects[0].sightings[3].people[0].head == pytest.approx(head, abs=0.025)
    assert framing.crop_at(framed, framed.cameras[0], Fraction(2)).centre[0] == pytest.approx(head, abs=0.04)
    assert find_subjects(project, on_progress=ignore_progress) == found
    assert len(looks) == 1


def test_with_no_network_the_crop_follows_movement_and_says_so(tmp_path, monkeypatch):
    def offline(*_):
        raise ModelUnavailableError("The model could not be downloaded.")

    monkeypatch.setattr(HubModel, "fetch", offline)
    project = make_project(scene(tmp_path / "a.mp4", [0.2] * 20), rate=RATE)
    project, events = finished(project, preset=Preset.VERTICAL, frames_people=True), []
    project = framing.with_subjects(project, find_subjects(project, on_progress=events.append))
    (notice,) = (event.message for event in events if isinstance(event, Notice))
    assert "could not be downloaded" in notice and "follow movement" in notice
    (camera,) = project.cameras
    (image,) = shown(camera, [1], monitor_target(project, camera, Fraction(1), 200, 160))
    assert subject_across(image) == pytest.approx(0.5, abs=0.2)
    assert not framing.needs_analysis(project) and framing.needs_analysis(project, try_again=True)
