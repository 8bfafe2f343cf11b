"""Choosing the camera in a conversation: the speaker's, around faults and what the user has locked."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from app.base.time import touching
from app.edit.angles.cut_points import Frames
from app.edit.angles.jumps import with_jumps_hidden
from app.edit.angles.pace import Pace
from app.edit.angles.reasons import Run
from app.edit.angles.staging import Staging
from app.edit.angles.terms import ViewTerms
from app.edit.decisions import Angle, laid_over
from app.edit.project import Project
from app.edit.seating import seatings, speaker_names
from app.edit.switching import ViewTaste
from app.edit.weights import speakers as weights
from app.edit.weights import views


def following_speakers(project: Project, otherwise: Callable[[Project], Project]) -> Project:
    """With new angles. `otherwise` chooses them for the takes that are no conversation."""
    followed = {take: seating for take, seating in seatings(project).items() if seating.is_followed}
    if len(followed) < len(project.takes):
        project = otherwise(project)
    if not followed:
        return project
    terms, names = ViewTerms(project), speaker_names(project)
    pace, locked = Pace(project, terms).seconds, [angle for angle in project.angles if angle.status.locked]
    free = [part for whole in project.footage for part in whole.without(angle.span for angle in locked)]
    keep_edges = np.unique(terms.frames(keep.span for keep in project.keeps))
    starting, ending = (
        {edge: terms.names.index(angle.camera) for edge, angle in zip(edges, locked, strict=True)}
        for edges in terms.frames(angle.span for angle in locked).T.tolist()
    )
    angles: list[Angle] = []
    for take, seating in followed.items():
        span = project.takes[take]
        parts = terms.frames(part for one in free[touching(free, span)] if (part := one.overlap(span)))
        # Each keep is solved by itself, so that its edges never trim a shot below the minimum length.
        stretches = [
            stretch
            for first, last in parts.tolist()
            for stretch in pairwise(
                [first, *keep_edges[(first < keep_edges) & (keep_edges < last)].tolist(), last]
            )
        ]
        staging = Staging(
            project, seating, [names[one.mic] for one in seating.conversation.speakers], terms, pace
        )
        search = _Search(staging, terms, pace, np.array(stretches, np.int64))
        runs = [run for a, b in stretches for run in search.best(a, b, [ending.get(a), starting.get(b)])]
        angles += _joined(_with_reasons(runs, staging, terms))
    return with_jumps_hidden(replace(project, angles=laid_over(project.angles, angles)))


class _Search:
    """A Viterbi search for the shots that earn most, where every cut has a cost and a shot a least length.

    The talk sets the rhythm, so unlike the search for a how-to it asks for no particular length.
    """

    def __init__(self, staging: Staging, terms: ViewTerms, pace: float, stretches: Frames) -> None:
        self._shortest = shortest = math.ceil(views.MIN_SHOT_SECONDS * terms.rate)
        edges = staging.edges
        brief = np.flatnonzero(np.diff(edges) < shortest)
        forced = np.concatenate(
            [stretches.ravel(), *(spans.ravel() for spans in (*terms.rolling, *terms.faults))]
        )
        # What is too brief for a shot, whether a passage or a camera's good part, may borrow time.
        borrowing = (forced[:, None] + [-shortest, 0, shortest]).ravel(), edges[brief] + shortest
        cuts = np.unique(np.concatenate([edges, staging.pauses, edges[brief + 1] - shortest, *borrowing]))
        self._cuts = cuts = cuts[(edges[0] <= cuts) & (cuts <= edges[-1])]
        self._costs = weights.CUT_COST * (pace / ViewTaste.shot_seconds) ** 2 + np.select(
            [np.isin(cuts, edges), np.isin(cuts, staging.pauses)],
            [0, weights.PAUSE_CUT_COST],
            weights.OTHER_CUT_COST,
        )
        self._totals = staging.scores_until(cuts) - terms.fault_cost_until(cuts)
        self._is_absent = np.diff(terms.absent_until(cuts), axis=0) > 0

    def best(self, start: int, end: int, neighbours: Sequence[int | None]) -> list[Run]:
        """`neighbours` are the cameras of the locked shots on each side."""
        first, last = np.searchsorted(self._cuts, [start, end]).tolist()
        cuts, costs = self._cuts[first : last + 1], self._costs[first : last + 1].tolist()
        totals = self._totals[first : last + 1] - self._totals[first]
        totals[1:] -= views.NOT_ROLLING_COST * self._is_absent[first:last].cumsum(axis=0)
        for camera in neighbours:  # What is too short to be a shot should extend its neighbour.
            if camera is not None and end - start < self._shortest:
                totals[-1, camera] += views.TOO_SHORT_COST
        # Row n + 1: for each camera, the best value with which a shot on it can start at cut n or earlier,
        # less its total up to there. Row 0 stands for no such cut.
        entering = np.full((len(cuts) + 1, totals.shape[1]), -np.inf)
        entering[1] = 0
        long_enough = np.searchsorted(cuts, cuts - self._shortest, "right").tolist()
        ending = np.zeros_like(totals)
        for at in range(1, len(cuts)):
            ending[at] = totals[at] + np.maximum(
                entering[long_enough[at]], entering[at] - views.TOO_SHORT_COST
            )
            np.maximum(entering[at], max(ending[at].tolist()) - costs[at] - totals[at], out=entering[at + 1])

        # Trace the best path back from the end.
        runs: list[Run] = []
        at = len(cuts) - 1
        while at:
            values = entering[:, camera := int(ending[at].argmax())]
            is_short = values[at] - views.TOO_SHORT_COST > values[long_enough[at]]
            began = int(values.searchsorted(values[at if is_short else long_enough[at]])) - 1
            runs.append(Run(int(cuts[began]), int(cuts[at]), camera))
            at = began
        return runs[::-1]


def _with_reasons(runs: Sequence[Run], staging: Staging, terms: ViewTerms) -> Iterator[Angle]:
    starts, ends, _ = np.array(runs, np.int64).reshape(-1, 3).T
    absent = terms.absent_until(ends) - terms.absent_until(starts)
    is_hindered = (absent > 0) | (terms.fault_cost_until(ends) - terms.fault_cost_until(starts) > 1e-3)
    is_rolling = absent < (ends - starts)[:, None]
    return map(staging.angle, runs, is_hindered.tolist(), is_rolling.tolist(), strict=True)


def _joined(angles: Iterator[Angle]) -> list[Angle]:
    """Across the edges of keeps."""
    joined: list[Angle] = []
    for angle in angles:
        last = joined[-1] if joined and joined[-1].span.end == angle.span.start else None
        if last and (last.camera, last.reason) == (angle.camera, angle.reason):
            joined[-1] = last.part(last.span.union(angle.span))
        else:
            joined.append(angle)
    return joined
