"""Random sequences of edits, new setups, undo, redo, cutting again, saving, loading and exporting."""

from itertools import pairwise
from random import Random

from app.base.time import Span, merged
from app.edit import project_file
from app.edit.decisions import Status
from app.edit.history import History
from app.edit.rules import broken_rule
from app.interchange import edl, fcp7, fcpxml, otio, subtitles
from tests.app.edit.takes import proposed, random_project, random_shoot, randomly_arranged, randomly_set_up

STEPS = 16
CHANGES = frozendict({"edit": randomly_arranged, "cut": proposed, "set up": randomly_set_up})


def prepared(folder):
    return lambda seed: sequence(seed, folder / "take.cutaway")


def sequence(seed, path):
    random = Random(seed)
    history = History(
        random_shoot(random) if seed % 2 else random_project(random, with_recorder=seed % 3 == 0)
    )
    states, at = [history.project], 0  # What undo and redo must give, kept apart from History.
    for step in [
        *random.choices(["edit", "cut", "set up", "undo", "redo", "reopen"], [20, 4, 6, 4, 2, 1], k=STEPS),
        "reopen",
    ]:
        before = history.project
        if step in CHANGES:
            after = CHANGES[step](before, random)
            if step == "cut":
                _check_locks(before, after)
            if step == "cut" or (step == "edit" and after.name == before.name):
                _check_flashes(before, after)
            assert step != "set up" or _notes(after) == _notes(before), "a marker's note was lost"
            history.commit(step, after)
            if after != before:
                states, at = [*states[: at + 1], after], at + 1
        elif step == "reopen":
            project_file.save(before, path)
            _export(before)
            history, states, at = History(project_file.load(path)), [before], 0
        else:
            getattr(history, step)()
            at = max(at - 1, 0) if step == "undo" else min(at + 1, len(states) - 1)
        assert history.project == states[at], step
        _check(history.project)
    return "every rule held at every step"


def _check_locks(before, after):
    assert _locks(after) == _locks(before), "a lock moved"
    assert _trims(after) == _trims(before), "a trimmed edge moved"
    # What is in the film both times plays in the same order, wherever the user moved a keep.
    moved = [keep for keep in before.keeps if keep.follows is not None and keep.status.locked]
    stayed = [keep for keep in before.keeps if keep.follows is None and not keep.repeat]
    for keep in moved:
        was, now = (next(i for i, one in enumerate(film.keeps) if one is keep) for film in (before, after))
        for index, other in enumerate(after.keeps):
            sides = {before.keeps.index(old) < was for old in stayed if old.span.overlap(other.span)}
            assert other.status.locked or sides <= {index < now}, "a keep went round one that was moved"


def _trims(project):
    starts = {keep.span.start for keep in project.keeps if keep.start_locked}
    return starts, {keep.span.end for keep in project.keeps if keep.end_locked}


def _check_flashes(before, after):
    """Worked out afresh from the frames, as a viewer would see them, without the product's own search."""
    for span, camera in _short_views(after) - _short_views(before):
        starts, ends = _trims(after)
        put = {*starts, *ends, *(edge for drop in after.drops for edge in (drop.start, drop.end))}
        put |= {e for a in after.angles if a.status is Status.OVERRIDDEN for e in (a.span.start, a.span.end)}
        put |= {edge for k in after.keeps if k.camera for edge in (k.span.start, k.span.end)}
        others = (c.rolling(after.timeline.rate) for c in after.picture_cameras if c.name != camera)
        has_choice = any(whole.covers(span) for rolling in others for whole in rolling)
        has_word = any(span.start <= (word.start + word.end) / 2 < span.end for word in after.words)
        is_locked = any(k.has_a_lock and k.span.overlap(span) for k in after.keeps)
        is_forced = not has_choice and (has_word or is_locked or _runs_through(after, span))
        assert {span.start, span.end} <= put or span in after.usable or is_forced, "a flash was left"


def _runs_through(project, span):
    return any(
        whole.start < span.start and span.end < whole.end for whole in merged(k.span for k in project.keeps)
    )


def _short_views(project):
    views = []  # Each is a span, a camera and a number of frames.
    for shot in project.shots:
        if views and views[-1][0].end == shot.span.start and views[-1][1] == shot.camera:
            span, camera, frames = views.pop()
            views.append((Span(span.start, shot.span.end), camera, frames + len(shot.frames)))
        else:
            views.append((shot.span, shot.camera, len(shot.frames)))
    least = project.timeline.rate / 2
    return {(span, camera) for span, camera, frames in views if frames < least and len(views) > 1}


def _locks(project):
    several = len(project.picture_cameras) > 1
    angles = [angle for angle in project.angles if angle.status.locked and several]
    return angles, [keep for keep in project.keeps if keep.status.locked], project.drops


def _notes(project):
    return sorted(note for marker in project.markers for note in marker.text.split("; "))


def _export(project):
    if project.shots:
        for write in (edl.write, fcp7.write, fcpxml.write, otio.write, subtitles.write_vtt):
            assert write(project, "take")


def _check(project):
    times = [marker.time for marker in project.markers]
    assert times == sorted(set(times)) and all(0 <= time < project.take_duration for time in times)
    assert (broken := broken_rule(project)) is None, broken
    for index, keep in enumerate(project.keeps):
        shots = [shot for shot in project.shots if shot.keep_index == index]
        assert keep.speed > 1 or merged(shot.span for shot in shots) == [keep.span]
        frames = keep.span.duration / keep.speed * project.timeline.rate
        assert abs(sum(len(shot.frames) for shot in shots) - max(frames, 1)) <= 0.5
    assert all(one.output_span.end == two.output_start for one, two in pairwise(project.shots))
    assert all(project.shot_at(shot.span.start) is shot for shot in project.shots if not shot.keep.repeat)
