"""Zooms and a lens's border, in decoded exports."""

from dataclasses import replace
from fractions import Fraction

import cv2
import numpy as np
import pytest

from app.base.progress import Notice, ignore_progress
from app.edit import project_file, shoot
from app.edit.decisions import Status
from app.edit.finish import Preset, Sighting
from app.edit.output import framing, reframing
from app.edit.refit import with_setup
from app.media.analysis.lens import find_lens, lens_in
from app.media.export.plan import plan
from app.media.picture.framed import monitor_target
from app.workflows.analysis.file_facts import cached_probe
from app.workflows.analysis.subjects import with_lenses
from app.workflows.export import export
from tests.app.media.checks import finished, shown
from tests.app.media.picture.test_conform import set_display_matrix
from tests.footage import data_folder, decode_frames, ffmpeg, make_project


def still_clip(path, image, seconds=3, options=""):
    height, width, _ = image.shape
    source = (
        f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r 10 -i - -pix_fmt yuv420p -g 5 -preset ultrafast"
    )
    ffmpeg(source, options, path, feed=image.astype(np.uint8).tobytes() * 10 * seconds)
    return path


def chart(width, height):
    """Red rises across and green down, so that each pixel says where it came from."""
    down, across = (np.indices((height, width)) + 0.5) / np.array([height, width])[:, None, None]
    return np.dstack([255 * across, 255 * down, np.full_like(down, 160)])


def window_of(image):
    """The part of the chart that is shown, less any bars: left, top, right, bottom."""
    rows, columns = np.nonzero(image[..., 2] > 120)
    picture = image[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] / 255
    across, down = (
        np.polyval(np.polyfit((np.arange(len(ramp)) + 0.5) / len(ramp), ramp, 1), [0, 1])
        for ramp in (picture[..., 0].mean(axis=0), picture[..., 1].mean(axis=1))
    )
    return [across[0], down[0], across[1], down[1]]


def exported(project, path):
    events = []
    export(project, path, overwrite=True, on_progress=events.append)
    return [event.message for event in events if isinstance(event, Notice)]


def fisheye(image, radius):
    down, across = np.indices(image.shape[:2]) + 0.5
    away = np.hypot(across - image.shape[1] / 2, down - image.shape[0] / 2) / image.shape[0]
    return image * np.clip((radius - away) * 50, 0, 1)[..., None]


@pytest.mark.parametrize(
    ("source", "turned", "fill", "window"),
    [
        ((256, 144), False, False, [0.35, 0.15, 0.85, 0.65]),
        ((256, 144), True, False, [0.35, 0.15, 0.85, 0.65]),
        ((144, 144), False, False, [1 / 9, 0.15, 1, 0.65]),
        ((144, 144), False, True, [0.35, 0.303, 0.85, 0.584]),
    ],
    ids=["wide", "turned", "square between bars", "square that fills"],
)
def test_a_zoom_is_the_same_in_the_monitor_and_the_export(tmp_path, source, turned, fill, window):
    clip = still_clip(tmp_path / "a.mp4", chart(*source), 1, "-vf transpose=cclock" * turned)
    if turned:
        set_display_matrix(clip, 0, 1, -1, 0)
    project = make_project(clip, size=(256, 144))
    project = with_lenses(replace(project, timeline=replace(project.timeline, fill=fill)))
    project = reframing.crop_to_box(project, project.shots[0], middle=(0.6, 0.4), size=0.5)
    exported(project, output := tmp_path / "out.mp4")
    (camera,) = project.cameras
    (monitored,) = shown(camera, [0], monitor_target(project, camera, Fraction(0), 128, 128))
    assert window_of(decode_frames(output, (256, 144))[0]) == pytest.approx(window, abs=0.025)
    assert window_of(monitored) == pytest.approx(window, abs=0.025)


def test_only_the_zoomed_shot_is_encoded_and_a_timeline_says_what_it_lacks(tmp_path):
    project = make_project(
        still_clip(tmp_path / "a.mp4", chart(256, 144)), keeps=[(0, 1), (1, 2), (2, 3)], rate=10
    )
    assert exported(project, tmp_path / "a.edl") == []
    zoomed = reframing.zoom_crop(project, project.shots[1], by=2, about=(0, 0))
    assert plan(zoomed, ignore_progress).encoded == [range(10, 20)]
    exported(zoomed, output := tmp_path / "out.mp4")
    rights = [window_of(frame)[2] for frame in decode_frames(output, (256, 144))]
    assert rights == pytest.approx([1] * 10 + [0.5] * 10 + [1] * 10, abs=0.025)
    assert exported(zoomed, tmp_path / "a.edl") == ["a.edl holds the cut without its crops, zooms."]
    back = reframing.zoom_crop(zoomed, zoomed.shots[1], by=0.3)
    assert plan(back, ignore_progress).encoded == []


def test_a_framing_holds_through_saving_renaming_and_a_change_of_sync(two_cameras, tmp_path):
    project = reframing.crop_to_box(two_cameras, two_cameras.shots[1], middle=(0.3, 0.4), size=0.5)
    assert [shot.angle.status for shot in project.shots] == [Status.SUGGESTED, Status.ACCEPTED]
    project_file.save(shoot.rename_camera(project, "b", "Side"), tmp_path / "a.cutaway")
    project = project_file.load(tmp_path / "a.cutaway")
    project = with_setup(
        project, [project.cameras[0], project.cameras[1].moved(Fraction(-1, 2))], project.timeline
    )
    crops = [framing.crop_at(project, project.camera(s.camera), s.span.start)[:2] for s in project.shots]
    assert crops == [((0.5, 0.5), 1), ((0.3, 0.4), 2)]


@pytest.fixture
def two_cameras(tmp_path):
    files = {name: still_clip(tmp_path / f"{name}.mp4", chart(64, 36 + 2 * n)) for n, name in enumerate("ab")}
    return make_project(files, angles=[(0, 1, "a"), (1, 2, "b")], keeps=[(0, 2)], size=(64, 38))


@pytest.mark.parametrize("fill", [False, True])
def test_a_lenss_border_is_cropped_away_in_a_new_project_alone(tmp_path, fill):
    old = make_project(still_clip(tmp_path / "a.mp4", fisheye(chart(192, 192), 0.5), 1))
    old = replace(old, timeline=replace(old.timeline, fill=fill, height=108 if fill else 192))
    new = with_lenses(reframing.framing_people(old))
    whole = reframing.zoom_crop(new, new.shots[0], by=0.1)
    darkest = []
    for project in (old, reframing.framing_people(old), whole):
        exported(project, output := tmp_path / "out.mp4")
        darkest.append(decode_frames(output)[0][..., 2].min())
    assert darkest[0] < 20 and darkest[1] > 130 and darkest[2] < 20
    assert framing.crop_at(new, new.cameras[0], Fraction(0)).trim > 0.65, "no more is lost than need be"
    assert framing.framing_reason(new, new.shots[0]) == "The lens's black border is cropped away."


def test_a_crop_that_follows_something_to_the_side_stays_inside_the_lens(tmp_path):
    project = make_project(still_clip(tmp_path / "a.mp4", fisheye(chart(192, 192), 0.5), 1))
    project = with_lenses(finished(project, frames_people=True, preset=Preset.VERTICAL))
    (subject,), (camera,) = project.finish.subjects, project.cameras
    project = framing.with_subjects(project, (replace(subject, sightings=(Sighting(0, 0.95, 0.9, 1, ()),)),))
    (image,) = shown(camera, [0], monitor_target(project, camera, Fraction(0), 128, 128))
    left, _, right, _ = window_of(image)
    assert image[..., 2].min() > 130 and left + right > 1.1


def test_a_vignette_a_dark_room_and_bars_are_no_border():
    scene = cv2.GaussianBlur(np.random.default_rng(0).random((108, 192)), (0, 0), 2) * 300
    down, across = np.indices(scene.shape) - np.array([54, 96])[:, None, None]
    away = np.hypot(across, down) / np.hypot(96, 54)
    assert lens_in(scene * (away < 0.7)).radius == pytest.approx(0.7, abs=0.03)
    for light in (
        0 * away,
        0.08 + 0 * away,
        np.cos(away * np.pi / 2) ** 4,
        np.clip(1 - away**2, 0, 1),
        np.clip((0.9 - away) / 0.4, 0, 1),
        away < 0.3,
        abs(down) < 40,
        abs(across) < 30,
        np.hypot(across - 35, down) < 60,
    ):
        assert lens_in(scene * light) is None


def test_the_real_head_cameras_borders_are_found_and_no_tripod_has_one():
    files = sorted(data_folder().glob("takes/*/*.mp4"))
    bordered = [path for path in files if path.name.startswith("ego") and path.parent.name != "lego"]
    assert [path for path in files if find_lens(cached_probe(path))] == bordered
