"""The best camera for every moment, over the whole take at once, around what the user has locked."""

import math
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from app.base.arrays import FloatArray
from app.edit.angles.cut_points import Frames, cut_points
from app.edit.angles.pace import Pace
from app.edit.angles.reasons import Run, angles_with_reasons
from app.edit.angles.terms import ViewTerms
from app.edit.curves import STEP_SECONDS
from app.edit.decisions import Angle
from app.edit.project import Project
from app.edit.weights import views as weights


def choose_angles(project: Project) -> Project:
    cameras = project.picture_cameras
    if len(cameras) == 1:
        return replace(project, angles=tuple(Angle(span, cameras[0].name) for span in project.footage))

    terms = ViewTerms(project)
    locked = [angle for angle in project.angles if angle.status.locked]
    locked_frames = terms.frames(angle.span for angle in locked)
    starting, ending = (
        {edge: terms.names.index(angle.camera) for edge, angle in zip(edges, locked, strict=True)}
        for edges in locked_frames.T.tolist()
    )
    free = terms.frames(part for whole in project.footage for part in whole.without(a.span for a in locked))
    keeps = terms.frames(keep.span for keep in project.keeps)
    opening = int(keeps[0, 0]) if len(keeps) else None
    takes, pace = terms.frames(project.takes.values()), Pace(project, terms)
    search = _Search(project, terms, pace, np.concatenate([free, keeps, takes]))
    breaks, runs = np.union1d(keeps, takes[:, 0]), []
    for first, last in free.tolist():
        # Each keep is solved by itself, so that its edges never trim a shot below the minimum length.
        for start, end in pairwise([first, *breaks[(first < breaks) & (breaks < last)].tolist(), last]):
            runs += search.best(start, end, ending.get(start), starting.get(end), start == opening)
    chosen = angles_with_reasons(runs, terms, pace, keeps, set(takes[:, 0].tolist()))
    by_start = chosen | dict(zip(locked_frames[:, 0].tolist(), locked, strict=True))
    return replace(project, angles=tuple(by_start[start] for start in sorted(by_start)))


class _Search:
    """A semi-Markov Viterbi search over the frames where a cut may fall.

    It divides a stretch into segments, each on one camera. A segment earns its camera's total score, less a
    cost for a length that is far from the pace. Going on to the next has the cost of that cut point, and of
    that change of camera. Consecutive segments on one camera make one long shot.
    """

    def __init__(self, project: Project, terms: ViewTerms, pace: Pace, edges: Frames) -> None:
        rate = float(terms.rate)
        self._is_wide = terms.is_wide
        self._shortest = math.ceil(weights.MIN_SHOT_SECONDS * terms.rate)
        points, bonuses = cut_points(project, terms.steps)
        forced = np.concatenate([edges, *terms.rolling, *terms.faults]).ravel()
        # Where a camera is usable for little more than the shortest shot, no ordinary cut point may fit.
        # So the edges of faults, clips and keeps are offered too, and one shortest shot to each side.
        self._cuts = cuts = np.union1d(points, forced[:, None] + [-self._shortest, 0, self._shortest])
        speech_cost = weights.FORCED_CUT_SPEECH_COST * bool(project.words)
        bonus = np.full(len(cuts), min(float(bonuses.min()), 0) - weights.FORCED_CUT_COST - speech_cost)
        bonus[np.searchsorted(cuts, points)] = bonuses

        # (cuts, cameras): the score up to each cut.
        self._totals = terms.terms_until(cuts).sum(axis=2) - terms.fault_cost_until(cuts)
        is_absent = np.diff(terms.absent_until(cuts), axis=0) > 0
        self._totals[1:] -= weights.NOT_ROLLING_COST * is_absent.cumsum(axis=0)

        longest = weights.LONGEST_SEGMENT_PACES * pace.frames
        reach = np.arange(len(cuts)) - np.searchsorted(cuts, cuts - longest)
        self._width = max(int(reach.max()), 1)  # The most cut points that a segment can span.
        # (cuts, width): the lengths of the segments that end at each cut, longest first.
        lengths = (
            cuts[:, None] - sliding_window_view(np.pad(cuts, (self._width, 0), "edge"), self._width)[:-1]
        )
        self._length_value = -pace.length_cost(lengths) - weights.TOO_SHORT_COST * (lengths < self._shortest)

        likeness, same_kind = _likeness(project, terms, cuts), np.equal.outer(terms.is_wide, terms.is_wide)
        calm = pace.calm(cuts)
        # It steers the pace's cuts to the other kind, so it is of no use with one kind, or in a calm cut.
        same_kind_cost = weights.SAME_KIND_COST * (1 - calm)[:, None, None] * (same_kind & ~same_kind.all())
        self._change_cost = same_kind_cost + weights.SAME_PICTURE_COST * likeness
        reluctance = project.curves.switching.reluctance or (0,)
        style_cost = np.interp(cuts / (rate * STEP_SECONDS), np.arange(len(reluctance)), reluctance)
        # Measured from the best point, so that no pause is so good that it pays for a needless cut.
        cut_cost = bonuses.max() - bonus + weights.CALM_CUT_COST * pace.seconds * calm
        # (cuts, to, from). Staying on a camera is no cut, so it costs the same in a pause as in a word.
        self._transitions = (
            -cut_cost[:, None, None] - self._change_cost - style_cost[:, None, None] * ~same_kind
        )
        hold_cost = weights.HOLD_COST + bonuses.max() - np.median(bonuses)
        staying = np.eye(len(terms.names), dtype=bool)
        self._transitions[:, staying] = -hold_cost * pace.pressure(cuts, self._totals, likeness)

    def best(self, start: int, end: int, before: int | None, after: int | None, opens: bool) -> list[Run]:
        """`before` and `after` are the cameras of locked neighbours. `opens`: the film starts here."""
        first, last = np.searchsorted(self._cuts, [start, end]).tolist()
        cuts, width = self._cuts[first : last + 1].tolist(), self._width
        totals = self._totals[first : last + 1] - self._totals[first]
        length_value = self._length_value[first : last + 1]
        # With the cameras' totals folded into the transitions, the loop needs only two sums and two maxima.
        transitions = self._transitions[first : last + 1] + (totals[:, None, :] - totals[:, :, None])

        def next_to(locked: int | None, cut: int) -> FloatArray:
            """The value of each camera next to a locked shot.

            Using the same camera would remove a cut that the user chose, so it has a cost. But a stretch that
            is too short to be a shot should extend its neighbour.
            """
            if locked is None:
                return np.zeros(len(self._is_wide))
            values = -self._change_cost[cut, locked]
            values[locked] = weights.TOO_SHORT_COST if end - start < self._shortest else -weights.HOLD_COST
            return np.asarray(values)

        # (cameras, cuts): the best value with which a segment can start at each cut. It is padded in front
        # with `width` impossible cuts, so that every cut has a full window of earlier ones.
        entering = np.full((len(self._is_wide), width + len(cuts)), -np.inf)
        entering[:, width] = next_to(before, first) + weights.WIDE_OPENING_BONUS * opens * self._is_wide
        starts, maximum = sliding_window_view(entering, width, axis=1).swapaxes(0, 1), np.maximum.reduce
        for earlier, lengths, change, result in zip(
            starts[1:], length_value[1:], transitions[1:], entering.T[width + 1 :], strict=False
        ):
            maximum(change + maximum(earlier + lengths, 1), 1, out=result)

        # Trace the best path back from the end.
        shots: list[Run] = []
        at, following = len(cuts) - 1, totals[-1] + next_to(after, last)
        while at:
            values = starts[at] + length_value[at]
            camera = int((maximum(values, 1) + following).argmax())
            began = at - width + int(values[camera].argmax())
            goes_on = shots and shots[-1].camera == camera
            shots.append(Run(cuts[began], shots.pop().end if goes_on else cuts[at], camera))
            at, following = began, transitions[began, camera]
        return shots[::-1]


def _likeness(project: Project, terms: ViewTerms, cuts: Frames) -> FloatArray:
    """(cuts, cameras, cameras), from 0 to 1: how nearly two cameras show the same picture in that take."""
    switching, count = project.curves.switching, len(terms.names)
    by_take = np.tile(np.eye(count), (len(project.takes), 1, 1))
    for (row, one), (column, other) in combinations(enumerate(terms.names), 2):
        if one in switching.alike or other in switching.alike:
            amounts = [switching.likeness(one, other, take) for take in project.takes]
            by_take[:, row, column] = by_take[:, column, row] = amounts
    later_starts = terms.frames(project.takes.values())[1:, 0]
    return np.asarray(by_take[np.searchsorted(later_starts, cuts, "right")])
