"""Suggested keeps slide onto keyframes only where nothing is lost."""

from dataclasses import replace
from fractions import Fraction

from app.base.progress import ignore_progress
from app.edit.decisions import Status
from app.edit.keeps.keyframes import on_keyframes
from app.edit.moments import Moments
from app.edit.project import Word
from app.media.export.plan import plan
from tests.footage import make_clip, make_project


def test_only_free_suggested_keeps_move(tmp_path):
    clip = make_clip(tmp_path / "a.mp4", 32, options="-sc_threshold 0")
    starts = [2.3, 6.7, 12.3, 17.3, 22.3, 29.3]
    project = make_project(clip, keeps=[(start, start + 2) for start in starts])
    keeps = list(project.keeps)
    keeps[2] = replace(keeps[2], status=Status.ACCEPTED)
    project = replace(project, length=Fraction(12), keeps=tuple(keeps), words=(Word(19, 19.25, " done"),))

    moments = Moments(cuts=(float(keeps[4].span.start),), keyframes=tuple(range(32)))
    moved = on_keyframes(replace(project, curves=replace(project.curves, moments=moments)))
    assert [float(keep.span.start) for keep in moved.keeps] == [2, 7, *starts[2:]]
    assert moved.output_duration == 12
    assert plan(moved, ignore_progress).encoded[0].start == 120
