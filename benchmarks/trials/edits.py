"""Random sequences of edits, new setups, undo, redo, cutting again, saving, loading and exporting."""

from itertools import pairwise
from random import Random

from app.base.time import merged, total_duration
from app.edit import project_file
from app.edit.history import History
from app.interchange import edl, fcp7, fcpxml, otio, subtitles
from tests.app.edit.takes import proposed, random_project, randomly_edited, randomly_set_up

STEPS = 16
CHANGES = frozendict({"edit": randomly_edited, "cut": proposed, "set up": randomly_set_up})


def prepared(folder):
    return lambda seed: sequence(seed, folder / "take.cutaway")


def sequence(seed, path):
    random = Random(seed)
    history = History(random_project(random, with_recorder=seed % 3 == 0))
    states, at = [history.project], 0  # What undo and redo must give, kept apart from History.
    for step in [
        *random.choices(["edit", "cut", "set up", "undo", "redo", "reopen"], [20, 4, 6, 4, 2, 1], k=STEPS),
        "reopen",
    ]:
        before = history.project
        if step in CHANGES:
            after = CHANGES[step](before, random)
            assert step != "cut" or _locks(after) == _locks(before), "a lock moved"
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
    shots, keeps = [shot.span for shot in project.shots], [keep.span for keep in project.keeps]
    assert (broken := project_file.broken_rule(project)) is None, broken
    assert merged(shots) == merged(keeps) and total_duration(shots) == total_duration(merged(keeps))
    assert all(one.output_span.end == two.output_start for one, two in pairwise(project.shots))
    assert all(project.shot_at(shot.span.start) is shot for shot in project.shots)
