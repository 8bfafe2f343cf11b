"""The best spans for the length asked, around what the user has locked."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from app.base.time import ZERO, Span, snap, total_duration
from app.edit.curves import STEP_SECONDS
from app.edit.decisions import Keep
from app.edit.keeps.actions import Action, Actions
from app.edit.keeps.cleaning import Cleaning
from app.edit.keeps.edges import Edges
from app.edit.keeps.frame_pool import CLEAN, DEAD_AIR, FAULT, KEPT, WORST, FramePool, Frames
from app.edit.keeps.trims import Trims
from app.edit.order import RunningOrder
from app.edit.project import Project
from app.edit.weights import highlights as weights


def reel_length(footage_seconds: Fraction) -> Fraction | None:
    """The length to use when none is asked for. None if the footage is hardly longer than that."""
    share = round(footage_seconds / weights.FOOTAGE_PER_REEL)
    length = min(max(share, weights.SHORTEST_REEL_SECONDS), weights.LONGEST_REEL_SECONDS)
    return Fraction(length) if length + weights.LEAST_SHORTENING_SECONDS < footage_seconds else None


def choose_keeps(project: Project, length: Fraction | None) -> Project:
    """A `length` of None keeps all that the user has not dropped, less what is tightened or cleaned."""
    rate, locked = project.timeline.rate, [keep for keep in project.keeps if keep.status.locked]
    if length is not None and length >= total_duration(project.footage):
        length = None
    trims, cleaning = Trims(project), Cleaning(project)
    taken = [*project.drops, *(keep.span for keep in locked if not keep.repeat)]
    pool = FramePool(project, taken, cleaning.removed)
    wanted = length and snap(length, rate) - sum(
        (snap(k.span.duration / k.speed, rate) for k in locked), ZERO
    )
    if wanted is None and project.reel_taste.tighten:
        keeps = _tightened(pool, trims)
    elif wanted is None or wanted * rate >= pool.free_frames:
        keeps = [Keep(pool.span(frames)) for frames in pool.runs(WORST)]
    else:
        if beyond := [*trims.beyond(), *_inserted_alone(project)]:
            pool = FramePool(project, [*taken, *beyond], cleaning.removed)
        is_too_little = (locked or trims.cores) and wanted < weights.LEAST_BESIDE_LOCKS_SECONDS
        wanted = ZERO if is_too_little else max(wanted, 1 / rate)
        keeps = _Reel(project, pool, pool.frame(wanted), trims).keeps()
    keeps = cleaning.applied(trims.restored(keeps, also_split_at=_boundaries(project, locked)))
    return replace(project, length=length, keeps=RunningOrder(project).inserted(keeps, into=locked))


def _inserted_alone(project: Project) -> list[Span]:
    """What only a repeat shows. A reel that took it too would show it twice, unasked."""
    repeats = [keep.span for keep in project.keeps if keep.repeat and keep.status.locked]
    return [part for span in repeats for part in span.without(k.span for k in project.keeps if not k.repeat)]


def _boundaries(project: Project, locked: Sequence[Keep]) -> list[Fraction]:
    """No keep runs from one take into the next, or past the place to which the user moved another."""
    places = (
        keep.follows + 1 / project.timeline.rate for keep in locked if isinstance(keep.follows, Fraction)
    )
    return [*(span.start for span in project.takes.values()), *places]


def _tightened(pool: FramePool, trims: Trims) -> list[Keep]:
    dead = (pool.tiers < KEPT) & (pool.tiers % FAULT == DEAD_AIR)
    for span in trims.cores:
        dead[slice(*pool.frames(span))] = False
    if (pool.tiers[~dead] < KEPT).any():  # A take of nothing but dead air is kept whole.
        pool.tiers[dead] = KEPT
    return [Keep(pool.span(frames), "Kept, since it is not dead air.") for frames in pool.runs(WORST)]


class _Reel:
    """Fills `wanted` frames: with marked moments, then the best actions, then by moving their edges."""

    def __init__(self, project: Project, pool: FramePool, wanted: int, trims: Trims) -> None:
        self._pool, self._wanted, self._score = pool, wanted, project.curves.highlight
        self._actions, self._edges = Actions(project.curves, pool), Edges(project, pool)
        self._shortest = min(pool.frame(weights.SHORTEST_KEEP_SECONDS), wanted)
        self._tier = CLEAN  # The worst tier that the reel has had to take.
        self._joins: set[int] = set()  # The frames at which two actions meet within a keep.
        marks = {pool.frame(time): "You pressed HiLight here." for time in project.curves.moments.hilights}
        marks |= {pool.frame(marker.time): "You marked this moment." for marker in project.markers}
        self._marks = {frame: reason for frame, reason in marks.items() if frame < len(pool.tiers)}
        self._trimmed = [pool.frames(span) for span in trims.cores]
        for frames in map(pool.frames, trims.parts(within=wanted / pool.rate)):
            pool.keep(frames)
            self._actions.exclude(frames)

    def keeps(self) -> list[Keep]:
        pool = self._pool
        self._add_marked()
        self._add_best(while_missing_seconds=weights.SHORTEST_ACTION_SECONDS)
        # Ever costlier ways to meet the length. Each does nothing once the reel is within its tolerance.
        self._move_edges(weights.IN_PAUSE_COST, weights.FINE_TOLERANCE_SECONDS, move_off_cuts=False)
        self._move_edges(weights.BETWEEN_WORDS_COST, weights.TOLERANCE_SECONDS)
        self._add_best(while_missing_seconds=weights.TOLERANCE_SECONDS)
        for most_cost in (weights.BETWEEN_WORDS_COST, weights.IN_SOUND_COST, np.inf):
            self._move_edges(most_cost, weights.TOLERANCE_SECONDS)
        self._force_length()
        joins = sorted(self._joins)
        parts = (part for keep in pool.keeps for part in self._split_at_cuts(keep, joins))
        return [Keep(span := pool.span(frames), self._reason(frames, span)) for frames in parts]

    @property
    def _missing(self) -> int:
        return self._wanted - self._pool.kept_frames

    def _steps(self, frames: float) -> int:
        return max(int(frames / self._pool.fps + weights.TOLERANCE_SECONDS) // STEP_SECONDS, 1)

    def _add_marked(self) -> None:
        """Marks share the length, so that as many as possible are in. The best scored go first."""
        actions, shortest = self._actions, self._pool.frame(weights.SHORTEST_ACTION_SECONDS)
        pending = sorted(self._marks, key=lambda frame: actions.scores[actions.step_at(frame)])
        while pending and self._missing >= max(self._shortest, 1):
            share = min(max(self._missing / len(pending), shortest), self._missing)
            if action := actions.marked(pending.pop(), self._steps(share)):
                self._add(action, marked=True)

    def _add_best(self, *, while_missing_seconds: float) -> None:
        least = min(self._pool.frame(while_missing_seconds) + 1, self._wanted)
        while self._missing >= max(least, 1):
            if not (action := self._actions.best(self._steps(max(self._missing, self._shortest)))):
                return
            self._tier = max(self._tier, action.tier)
            self._add(action)

    def _add(self, action: Action, *, marked: bool = False) -> None:
        pool, (start, end) = self._pool, self._actions.frames(action)
        frames = self._edges.snapped((start, end), self._core((start, end), self._shortest // 2), action.tier)
        whole = pool.joined(frames)
        is_long_enough = whole[1] - whole[0] >= int(self._shortest * weights.SHORTEST_SNAPPED_SHARE)
        is_worth_a_cut = marked or (is_long_enough and (whole == frames or self._edges.has_no_sliver(whole)))
        if is_worth_a_cut:
            pool.keep(frames)
            self._joins.update(set(frames) - set(whole))
        self._actions.retire(action, frames if is_worth_a_cut else None)

    def _core(self, keep: Frames, least: int) -> Frames:
        """What moving an edge must leave of a keep: `least` frames in its middle, marks and trims."""
        (start, end), half = keep, max(least // 2, 1)
        low, high = (start + end) // 2 - half, (start + end) // 2 + half
        margin = self._pool.frame(weights.MARK_MARGIN_SECONDS)
        for frame in (frame for frame in self._marks if start - margin <= frame < end + margin):
            low, high = min(low, frame - margin), max(high, frame + margin + 1)
        for first, last in self._trimmed:
            if first < end and start < last:
                low, high = min(low, first), max(high, last)
        return max(low, start), min(high, end)

    def _move_edges(self, most_cost: float, within_seconds: float, *, move_off_cuts: bool = True) -> None:
        """Move edges: out where the score beyond is highest, and in where the score inside is lowest."""
        pool, actions, moved = self._pool, self._actions, True

        def order(edge: tuple[Frames, int]) -> float:
            keep, side = edge
            value = actions.scores[actions.step_at(keep[side] - side)]
            return -value if self._missing > 0 else value

        while moved and abs(self._missing) > within_seconds * pool.fps:
            moved, done = False, set[Frames]()
            for keep, side in sorted(((keep, side) for keep in pool.keeps for side in (1, 0)), key=order):
                if abs(self._missing) <= within_seconds * pool.fps:
                    return
                if keep in done or (not move_off_cuts and self._edges.is_on_cut(keep, side)):
                    continue
                core = self._core(keep, self._shortest)
                to = self._edges.moved(keep, side, self._missing, core, most_cost, self._tier)
                if to is not None:
                    count, moved = len(pool.keeps), True
                    pool.move_edge(keep, side, to)
                    actions.exclude((min(keep[side], to), max(keep[side], to)))
                    done.add(keep)
                    if len(pool.keeps) < count:  # Two were joined, so the list is out of date.
                        break

    def _force_length(self) -> None:
        """The last resort, for when only short runs of frames are free, or no edge has a good place."""
        pool, tolerance = self._pool, int(weights.TOLERANCE_SECONDS * self._pool.fps)
        while self._missing < -tolerance:
            free = [
                keep for keep in pool.keeps if not any(keep[0] < b and a < keep[1] for a, b in self._trimmed)
            ]
            longest = max(free, key=lambda keep: keep[1] - keep[0], default=(0, 0))
            if longest[1] - longest[0] < 2:
                break
            pool.move_edge(longest, 1, max(longest[1] + self._missing, (longest[0] + longest[1] + 1) // 2))
        while self._missing > (tolerance if pool.keeps else 0) and pool.free_frames:
            for start, end in sorted(pool.runs(int(pool.tiers.min())), key=lambda run: run[0] - run[1]):
                if count := min(end - start, self._missing):
                    pool.keep((end - count, end) if pool.tiers[end] == KEPT else (start, start + count))

    def _split_at_cuts(self, keep: Frames, joins: Sequence[int]) -> Iterator[Frames]:
        """Actions that meet at a cut stay apart, each with its own reason, to be accepted or dropped."""
        start, end = keep
        for join in joins[bisect_left(joins, start) : bisect_left(joins, end)]:
            if min(join - start, end - join) >= self._shortest and self._edges.is_cut(join):
                yield start, join
                start = join
        yield start, end

    def _reason(self, keep: Frames, span: Span) -> str:
        actions = self._actions
        if marked := [reason for frame, reason in self._marks.items() if keep[0] <= frame < keep[1]]:
            return marked[-1]
        if max(actions.scores[actions.step_at(keep[0]) : actions.step_at(keep[1] - 1) + 1]) < actions.median:
            return "The best of what is left, to reach the length."
        return self._score.reason(span)
