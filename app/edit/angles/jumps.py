"""Hiding the jump that cleaning leaves, by changing to another camera there."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from app.base.time import Span, snap
from app.edit.angles.terms import ViewTerms
from app.edit.decisions import Angle, laid_over
from app.edit.project import Project
from app.edit.weights import speech as weights
from app.edit.weights.views import MIN_SHOT_SECONDS

_REASON = "A change of angle hides the jump."


def with_jumps_hidden(project: Project) -> Project:
    """Where no other camera is good, the jump stays in view."""
    cleanups = project.curves.moments.cleanups if project.reel_taste.clean else None
    if not cleanups or len(project.picture_cameras) < 2:
        return project
    terms, middles = ViewTerms(project), sorted(sum(cleanup.core) / 2 for cleanup in cleanups)
    covers: list[Angle] = []
    for before, shot in pairwise(project.shots):
        is_covered = bool(covers) and covers[-1].span.end == before.span.end
        shown = covers[-1].camera if is_covered else before.camera
        left, resumed = float(before.span.end), float(shot.span.start)
        is_cleanup = bisect_left(middles, left) < bisect_right(middles, resumed)
        if is_cleanup and shown == shot.camera and not (shot.angle.status.locked or shot.keep.repeat):
            span = Span(shot.span.start, _cover_end(project, shot.span))
            if other := _next_best(project, terms, shown, span):
                covers.append(Angle(span, other, _REASON, runner_up=shown))
    return replace(project, angles=laid_over(project.angles, covers))


def _cover_end(project: Project, shot: Span) -> Fraction:
    """The shot's own camera comes back at the first pause that leaves two shots, if there is time for two."""
    earliest, latest, pauses = (
        shot.start + MIN_SHOT_SECONDS,
        shot.end - MIN_SHOT_SECONDS,
        project.curves.pauses,
    )
    if latest < earliest:
        return shot.end
    first = bisect_left(pauses, float(earliest))
    near = min(latest, shot.start + weights.LONGEST_COVER_SECONDS)
    return snap(
        next((time for time in pauses[first : first + 1] if time <= near), earliest), project.timeline.rate
    )


def _next_best(project: Project, terms: ViewTerms, shown: str, span: Span) -> str | None:
    frames, own = terms.frames([span])[0], terms.names.index(shown)
    scores = np.diff(terms.terms_until(frames).sum(axis=2), axis=0)[0] / float(span.duration)
    hindered = np.diff(terms.fault_cost_until(frames) + terms.absent_until(frames), axis=0)[0] > 1e-6
    switching, take = project.curves.switching, project.take_at(span.start)
    good = {
        name: scores[index]
        for index, name in enumerate(terms.names)
        if index != own
        and not hindered[index]
        and scores[own] - scores[index] < weights.MOST_COVER_DEFICIT
        and switching.likeness(shown, name, take) < weights.MOST_ALIKE_COVER
    }
    return max(good, key=good.__getitem__, default=None)
