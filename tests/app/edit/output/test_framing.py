"""Crops follow the subject, hold still when they can, and look the same in the monitor and the export."""

from contextlib import closing
from dataclasses import replace
from fractions import Fraction

import cv2
import numpy as np
import pytest

from app.base.progress import ignore_progress
from app.base.time import Span
from app.edit import project_file
from app.edit.finish import Preset
from app.edit.output import framing, reframing
from app.media.picture.colour import SDR
from app.media.picture.framed import export_target, monitor_target, shown_at
from app.media.picture.frames import TakeReader
from app.workflows.analysis.subjects import find_subjects
from tests.app.media.checks import export, finished
from tests.app.media.picture.test_conform import set_display_matrix
from tests.footage import decode_frames, ffmpeg, make_project

RATE, WIDTH, HEIGHT = 10, 256, 144


def scene(path, places, pan_pixels=0, options=""):
    """A red subject that fidgets at each frame's place across a textured room."""
    room = cv2.GaussianBlur(np.random.default_rng(0).random((HEIGHT, WIDTH * 3)), (0, 0), 2)
    room = cv2.normalize(room, None, 20, 160, cv2.NORM_MINMAX).astype(np.uint8)
    frames = []
    for number, place in enumerate(places):
        frame = np.dstack([room[:, number * pan_pixels :][:, :WIDTH]] * 3)
        centre = round(place * WIDTH + 4 * np.sin(number)), round(HEIGHT / 2 + 6 * np.cos(number))
        frames.append(cv2.circle(frame, centre, 12, (255, 110, 110), -1))
    source = (
        f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {RATE} -i - -pix_fmt yuv420p -preset ultrafast"
    )
    ffmpeg(source, options, path, feed=np.stack(frames).tobytes())
    return path


def vertical(path, **choices):
    project = finished(make_project(path, rate=RATE, **choices), preset=Preset.VERTICAL)
    return framing.with_subjects(project, find_subjects(project, on_progress=ignore_progress))


def monitored(project, times):
    (camera,) = project.cameras
    with closing(TakeReader()) as reader:
        return [reader.image_at(camera, t, monitor_target(project, camera, t, 200, 160)) for t in times]


def subject_across(image):
    _, columns = np.nonzero(image[..., 0].astype(int) - image[..., 1] > 80)
    return columns.mean() / image.shape[1] if len(columns) > 300 else None


def centres(project, frames):
    return np.array(
        [framing.crop_at(project, project.cameras[0], Fraction(n, RATE)).centre[0] for n in frames]
    )


@pytest.mark.parametrize("pan_pixels", [0, 3], ids=["tripod", "moving camera"])
def test_the_crop_holds_still_then_pans_smoothly_after_the_subject(tmp_path, pan_pixels):
    places = np.interp(np.arange(140), [50, 90], [0.22, 0.78])
    project = vertical(scene(tmp_path / "a.mp4", places, pan_pixels))
    path = centres(project, range(140))
    assert np.ptp(path[:35]) == np.ptp(path[105:]) == 0
    assert np.diff(path).min() >= 0 and np.abs(np.diff(path, 2)).max() < 0.003
    images = monitored(project, [Fraction(n, RATE) for n in range(0, 140, 3)])
    assert images[0].shape == (160, 90, 3)
    assert all(0.12 < subject_across(image) < 0.88 for image in images)


def test_a_fast_repeat_has_its_own_crop_which_pans_no_more_sharply(tmp_path):
    project = vertical(scene(tmp_path / "a.mp4", np.interp(np.arange(140), [60, 70], [0.22, 0.78])))
    (whole,) = project.keeps
    keeps = (
        replace(whole, span=Span(Fraction(0), Fraction(1))),
        replace(whole, speed=Fraction(4), repeat=True),
    )
    project = replace(project, keeps=keeps)
    shot = project.shots[1]
    path = [
        export_target(project, shot, shown_at(project, shot, n).framed_at, SDR).centre[0] for n in shot.frames
    ]
    assert path[0] < 0.35 and path[-1] > 0.65
    assert np.count_nonzero(np.diff(path)) >= 2 * RATE, "the pan takes two seconds of the film"


def test_each_shot_has_its_own_steady_crop_which_can_be_moved_by_hand(tmp_path):
    places = np.repeat([0.25, 0.7], 40) + 0.03 * np.sin(np.arange(80) / 6)
    project = vertical(scene(tmp_path / "a.mp4", places), keeps=[(0, 3.9), (4, 8)])
    assert not framing.needs_analysis(project)
    assert np.ptp(centres(project, range(39))) == np.ptp(centres(project, range(40, 80))) == 0

    times = [Fraction(1), Fraction(6)]
    before = [subject_across(image) for image in monitored(project, times)]
    moved = reframing.shift_crop(project, project.shots[1], across=0.2, down=0.5)
    project_file.save(moved, tmp_path / "a.cutaway")
    moved = project_file.load(tmp_path / "a.cutaway")
    after = [subject_across(image) for image in monitored(moved, times)]
    assert after == pytest.approx([before[0], before[1] - 0.2], abs=0.03)
    assert reframing.reset_crop(moved, moved.shots[1]) == project

    far = reframing.shift_crop(moved, moved.shots[1], across=50, down=0)
    back = reframing.shift_crop(far, far.shots[1], across=-0.1, down=0)
    assert centres(far, [60]) - centres(back, [60]) == pytest.approx(0.1 * (9 / 16) ** 2, abs=1e-3)


def test_a_turned_camera_that_fills_the_frame_can_be_moved_by_hand(tmp_path):
    clip = scene(tmp_path / "a.mp4", [0.5] * 5)
    set_display_matrix(clip, 0, 1, -1, 0)
    project = make_project(clip, rate=RATE, size=(WIDTH, HEIGHT))
    project = replace(project, timeline=replace(project.timeline, fill=True))
    project = framing.with_subjects(project, find_subjects(project, on_progress=ignore_progress))
    assert not framing.needs_analysis(project)

    moved = reframing.shift_crop(project, project.shots[0], across=0.2, down=0.2)
    before, after = (monitored(one, [Fraction(0)])[0][..., 0] > 220 for one in (project, moved))
    assert np.argwhere(before).mean(axis=0) - np.argwhere(after).mean(axis=0) == pytest.approx(
        [0.2 * len(before), 0], abs=1.5
    )


def test_the_export_of_a_turned_camera_is_what_the_monitor_shows(tmp_path):
    clip = scene(tmp_path / "a.mp4", [0.25] * 10, options="-vf transpose=cclock")
    set_display_matrix(clip, 0, 1, -1, 0)
    project = vertical(clip, keeps=[(0.4, 0.6)])
    export(project, output := tmp_path / "export.mp4")
    (shown,) = monitored(project, [Fraction(2, 5)])
    assert subject_across(shown) == pytest.approx(0.5, abs=0.15)
    assert np.abs(decode_frames(output, (90, 160))[0].astype(int) - shown).mean() < 4
