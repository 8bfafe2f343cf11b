"""Letting the unlocked shots follow at once, when an edit changes what the locks teach."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from app.base.arrays import FloatArray, runs
from app.base.errors import EditError
from app.base.time import Span, merged, snap
from app.edit import places
from app.edit.decisions import Angle, Status, laid_over, overlapping
from app.edit.flashes import flashes
from app.edit.learning.habits import Evidence, means
from app.edit.learning.lessons import LEARNED, Lessons, lessons_of, may_have_lessons
from app.edit.notes import note
from app.edit.places import Place
from app.edit.project import Project
from app.edit.propose import propose_angles
from app.edit.weights import learning as weights
from app.edit.weights.views import MIN_SHOT_SECONDS


def followed(before: Project, after: Project, playhead: Place) -> Project:
    """`after`, with the shots changed that a new lesson bears on. `playhead` is a place in `before`.

    The keeps stay as they are, and so does any shot that is locked, playing or about to play.
    """
    if not _is_change_of_teaching(before, after):
        return after
    evidence = Evidence(after)
    old, new = lessons_of(before, evidence), lessons_of(after, evidence)
    if old == new:
        return after
    place = places.carried_in_footage(after, playhead)
    spared = [*_left_by_the_edit(before, after, place), *_watched(after, place)]
    result = _chosen_again(after, evidence, old, new, spared)
    if changes := _changes(after, result, place):
        known = {replace(habit, weight=1.0) for habit in old.habits}
        news = Lessons(
            tuple(habit for habit in new.habits if replace(habit, weight=1.0) not in known),
            new.shot_seconds if new.shot_seconds != old.shot_seconds else None,
        )
        note(f"{changes} {(news or new).described(after)}".strip())
    return result


def with_learning(project: Project, *, is_on: bool) -> Project:
    return replace(project, view_taste=replace(project.view_taste, learns=is_on))


def with_lessons_forgotten(project: Project) -> Project:
    """The shots that are locked stay so, and teach no more. Those that are locked from now on do."""
    if not any(angle.status.locked and angle.teaches for angle in project.angles):
        raise EditError("No choice of yours counts yet, so there is nothing to forget.")
    return replace(
        project, angles=tuple(replace(a, teaches=False) if a.status.locked else a for a in project.angles)
    )


def _is_change_of_teaching(before: Project, after: Project) -> bool:
    """Any edit that changes the footage, the scores or the taste has made a proposal of its own."""
    is_alike = (
        before.curves is after.curves
        and before.cameras is after.cameras
        and before.name == after.name
        and replace(before.view_taste, learns=True) == replace(after.view_taste, learns=True)
    )
    if not is_alike or not (may_have_lessons(before) or may_have_lessons(after)):
        return False
    old, new = ([angle for angle in one.angles if angle.status.locked] for one in (before, after))
    return old != new or before.view_taste != after.view_taste


def _left_by_the_edit(before: Project, after: Project, place: Place) -> Iterator[Span]:
    """What the user has just unlocked, and the start of a shot that they have just cut away from."""
    untouched = set(map(id, before.angles))
    for angle in after.angles:
        if id(angle) not in untouched and not angle.status.locked:
            was = before.angle_at(angle.span.start)
            if angle.span.start <= place.take_time or (was and was.status.locked):
                yield angle.span


def _watched(project: Project, place: Place) -> list[Span]:
    """What is under the playhead, and what it will reach before the user could take in a change."""
    if not place.shot:
        return [angle.span] if (angle := project.angle_at(place.take_time)) else []
    soon = Span(place.output_time, place.output_time + snap(weights.WATCHED_SECONDS, project.timeline.rate))
    # The next shot may be held for minutes, of which only the opening is about to be seen.
    opening = snap(project.view_taste.shot_seconds, project.timeline.rate)
    ahead = (shot.span for shot in places.shots_within(project, soon))
    return [
        place.shot.span,
        *(Span(s.start, s.end if s.duration < 2 * opening else s.start + opening) for s in ahead),
    ]


def _chosen_again(
    project: Project, evidence: Evidence, old: Lessons, new: Lessons, spared: list[Span]
) -> Project:
    pinned = [
        replace(angle, span=part, status=Status.ACCEPTED)
        for span in merged(spared)
        for angle in project.angles[overlapping(project.angles, span)]
        if not angle.status.locked and (part := span.overlap(angle.span))
    ]
    proposed = propose_angles(
        replace(project, angles=laid_over(project.angles, pinned)), new, evidence
    ).angles
    proposed = laid_over(proposed, (replace(angle, status=Status.SUGGESTED) for angle in pinned))

    gained = np.zeros_like(evidence.scores)
    for sign, lessons in ((-1, old), (1, new)):
        gained += sign * sum(map(evidence.added_by, lessons.habits))
    was, now = (_running_gain(angles, evidence, gained) for angles in (project.angles, proposed))
    angles: list[Angle] = []
    for former, latter in _between_shared_cuts(project.angles, proposed):
        # A lock also shifts the best cuts around it a little, which is no reason to disturb them.
        has_a_reason = (
            new.shot_seconds != old.shot_seconds or now(latter) - was(former) > weights.DECIDING_LEAD
        )
        # Where the picture is the same, the new reason is the true one.
        is_same = len({angle.camera for angle in (*project.angles[former], *proposed[latter])}) == 1
        is_reworded = is_same and any(
            LEARNED in a.reason for a in (*project.angles[former], *proposed[latter])
        )
        angles += proposed[latter] if has_a_reason or is_reworded else project.angles[former]
    return _without_new_flashes(project, replace(project, angles=tuple(angles)))


def _running_gain(
    angles: Sequence[Angle], evidence: Evidence, gained: FloatArray
) -> Callable[[slice], float]:
    """How much of `gained`, which is (cameras, steps), a run of these angles collects."""
    steps, shown = evidence.steps_of(a.span for a in angles), [evidence.names.index(a.camera) for a in angles]
    each = (means(gained, steps)[shown, np.arange(len(angles))] * (steps[1] - steps[0])).tolist()
    return lambda run: sum(each[run])


def _between_shared_cuts(old: Sequence[Angle], new: Sequence[Angle]) -> Iterator[tuple[slice, slice]]:
    """Runs of the two that cover the same time, each as short as it can be."""
    ends = {float(angle.span.end): index for index, angle in enumerate(new, 1)}
    old_start = new_start = 0
    for old_end, angle in enumerate(old, 1):
        if new_end := ends.get(float(angle.span.end)):
            yield slice(old_start, old_end), slice(new_start, new_end)
            old_start, new_start = old_end, new_end


def _without_new_flashes(before: Project, after: Project) -> Project:
    """A proposal may mend one by trimming a keep. Here the shots around it stay as they were."""
    found = flashes(after)
    known = {flash.key for flash in flashes(before)} if found else set()
    if not (new := [flash.span for flash in found if flash.key not in known]):
        return after
    angles: list[Angle] = []
    for former, latter in _between_shared_cuts(before.angles, after.angles):
        run = after.angles[latter]
        has_one = any(span.start <= run[-1].span.end and run[0].span.start <= span.end for span in new)
        angles += before.angles[former] if has_one else run
    return replace(after, angles=tuple(angles))


def _changes(before: Project, after: Project, place: Place) -> str:
    """Such as "7 later shots now use Side." Empty if the film is the same."""
    names = [camera.name for camera in after.picture_cameras]
    old, new = (
        np.repeat(
            [names.index(s.camera) for s in one.shots], np.array([len(s.frames) for s in one.shots], int)
        )
        for one in (before, after)
    )
    rate = after.timeline.rate
    changes = [(row, *run) for row in range(len(names)) for run in runs((new == row) & (old != row)).tolist()]
    # A shorter change is a cut that has moved.
    if not (shots := [change for change in changes if change[2] - change[1] >= MIN_SHOT_SECONDS * rate]):
        return f"{len(changes)} {'cut has' if len(changes) == 1 else 'cuts have'} moved." * bool(changes)
    passed = place.output_time if place.shot else _film_time_at(after, place.take_time)
    earlier = sum(start < passed * rate for _, start, _ in shots)
    counts = [f"{n} {when}" for n, when in ((len(shots) - earlier, "later"), (earlier, "earlier")) if n]
    *first, last = (names[row] for row in sorted({row for row, _, _ in shots}))
    cameras = f"{', '.join(first)} or {last}" if first else last
    return f"{' and '.join(counts)} {'shot now uses' if len(shots) == 1 else 'shots now use'} {cameras}."


def _film_time_at(project: Project, take_time: Fraction) -> Fraction:
    """For a moment that is not in the film: where the next shot of the footage plays."""
    later = (shot.output_start for shot in project.shots_in_take_order if shot.span.start > take_time)
    return next(later, project.output_duration)
