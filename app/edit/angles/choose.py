"""The best camera for every moment, over the whole take at once, around what the user has locked."""

import math
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from app.base.arrays import FloatArray
from app.edit.angles.cut_points import Frames, cut_points
from app.edit.angles.reasons import Run, explained
from app.edit.angles.terms import ViewTerms
from app.edit.curves import STEP_SECONDS
from app.edit.project import Angle, Project

MIN_SHOT_SECONDS = 2
SLOWEST_PACE_SECONDS = 60
_SHOT_SPREAD = 0.55  # Of the logarithm of a shot's length, which in human edits is roughly normal.
_LONGEST_PIECE_PACES = 4  # A longer shot is several pieces on one camera.
# The rest are in the unit of a score: one is a perfect camera for a second.
_HOLD_COST = 2.0
_SAME_KIND_COST = 0.6  # A cut from one wide view to another shows less that is new.
_SAME_PICTURE_COST = 8.0  # It would look like a jump.
_WIDE_OPENING_BONUS = 4.0
# A shot may be too short to avoid a camera with no picture, and never the other way round.
_TOO_SHORT_COST = 1e3
_ABSENT_COST = 1e9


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
    search, keep_edges = _Search(project, terms, np.concatenate([free, keeps])), np.unique(keeps)
    runs = []
    for first, last in free.tolist():
        # Each keep is solved by itself, so that its edges cut no shot below the minimum.
        edges = [first, *keep_edges[(first < keep_edges) & (keep_edges < last)].tolist(), last]
        pieces = [
            piece
            for start, end in pairwise(edges)
            for piece in search.best(start, end, ending.get(start), starting.get(end), start == opening)
        ]
        for camera, group in groupby(pieces, key=lambda piece: piece.camera):
            held = list(group)
            runs.append(Run(held[0].start, held[-1].end, camera))
    angles = [*locked, *explained(runs, terms, opening)]
    order = np.argsort([*locked_frames[:, 0], *(run.start for run in runs)])
    return replace(project, angles=tuple(angles[index] for index in order))


class _Search:
    """A semi-Markov search over the frames where a cut may fall."""

    def __init__(self, project: Project, terms: ViewTerms, edges: Frames) -> None:
        rate = float(terms.rate)
        self._is_wide = terms.is_wide
        self._shortest = math.ceil(MIN_SHOT_SECONDS * terms.rate)
        points, bonuses = cut_points(project, terms.steps)
        forced = np.concatenate([edges, *terms.rolling, *terms.faults]).ravel()
        # Where a camera is usable for little more than the shortest shot, the usual points may all miss.
        self._cuts = cuts = np.union1d(points, forced[:, None] + [-self._shortest, 0, self._shortest])
        bonus = np.full(len(cuts), min(float(bonuses.min()), 0) - 0.3 - 2 * bool(project.words))
        bonus[np.searchsorted(cuts, points)] = bonuses

        self._gained = terms.terms_until(cuts).sum(axis=2) - terms.fault_cost_until(cuts)
        self._gained[1:] -= _ABSENT_COST * (np.diff(terms.absent_until(cuts), axis=0) > 0).cumsum(axis=0)

        pace = min(max(project.view_taste.shot_seconds, MIN_SHOT_SECONDS), SLOWEST_PACE_SECONDS)
        reach = np.arange(len(cuts)) - np.searchsorted(cuts, cuts - _LONGEST_PIECE_PACES * pace * rate)
        self._width = max(int(reach.max()), 1)
        # (cuts, width): the lengths of the pieces that end at each cut, longest first.
        lengths = (
            cuts[:, None] - sliding_window_view(np.pad(cuts, (self._width, 0), "edge"), self._width)[:-1]
        )
        unusual = (np.log(np.maximum(lengths, 1) / (rate * pace)) / _SHOT_SPREAD) ** 2 / 2
        self._length_value = -unusual - _TOO_SHORT_COST * (lengths < self._shortest)

        switching, same_kind = project.curves.switching, np.equal.outer(terms.is_wide, terms.is_wide)
        alike = np.array(
            [[switching.alike.get(a, frozendict()).get(b, 0) for b in terms.names] for a in terms.names]
        )
        self._change_cost = _SAME_KIND_COST * same_kind + _SAME_PICTURE_COST * np.maximum(alike, alike.T)
        reluctance = switching.reluctance or (0,)
        charged = np.interp(cuts / (rate * STEP_SECONDS), np.arange(len(reluctance)), reluctance)
        # (cuts, to, from). Staying on a camera is no cut, so it is the same anywhere.
        self._onward = bonus[:, None, None] - self._change_cost - charged[:, None, None] * ~same_kind
        self._onward[:, np.eye(len(alike), dtype=bool)] = np.median(bonuses) - _HOLD_COST

    def best(self, start: int, end: int, before: int | None, after: int | None, opens: bool) -> list[Run]:
        first, last = np.searchsorted(self._cuts, [start, end]).tolist()
        cuts, width = self._cuts[first : last + 1].tolist(), self._width
        gained = self._gained[first : last + 1] - self._gained[first]
        length_value = self._length_value[first : last + 1]
        # With what each camera has gained folded in, the loop below needs only two sums and two maxima.
        onward = self._onward[first : last + 1] + (gained[:, None, :] - gained[:, :, None])

        def beside(locked: int | None) -> FloatArray:
            """A locked neighbour's camera would undo its cut. But a scrap of a shot should join it."""
            if locked is None:
                return np.zeros(len(self._is_wide))
            values = -self._change_cost[locked]
            values[locked] = _TOO_SHORT_COST if end - start < self._shortest else -_HOLD_COST
            return np.asarray(values)

        # The best value with which a piece can start at each cut, after `width` impossible ones.
        entering = np.full((len(self._is_wide), width + len(cuts)), -np.inf)
        entering[:, width] = beside(before) + _WIDE_OPENING_BONUS * opens * self._is_wide
        starts, most = sliding_window_view(entering, width, axis=1).swapaxes(0, 1), np.maximum.reduce
        for earlier, lengths, change, result in zip(
            starts[1:], length_value[1:], onward[1:], entering.T[width + 1 :], strict=False
        ):
            most(change + most(earlier + lengths, 1), 1, out=result)

        pieces, at, following = [], len(cuts) - 1, gained[-1] + beside(after)
        while at:
            values = starts[at] + length_value[at]
            camera = int((most(values, 1) + following).argmax())
            began = at - width + int(values[camera].argmax())
            pieces.append(Run(cuts[began], cuts[at], camera))
            at, following = began, onward[began, camera]
        return pieces[::-1]
