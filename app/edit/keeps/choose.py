"""The best spans for the length asked, around what the user has locked."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from app.base.time import ZERO, Span, snap, total_duration
from app.edit.curves import STEP_SECONDS
from app.edit.keeps.actions import Action, Actions
from app.edit.keeps.edges import Edges
from app.edit.keeps.room import CLEAN, DEAD_AIR, FAULT, KEPT, WORST, Frames, Room
from app.edit.keeps.speech import BETWEEN_WORDS, IN_PAUSE, IN_SOUND
from app.edit.operations import inserted
from app.edit.project import Keep, Project

_SHORTEST_SECONDS, _SHORTEST_ACTION_SECONDS = 2, 3
_CLOSE_SECONDS, _CLOSE_ENOUGH_SECONDS = 0.25, 0.8
_BESIDE_MARK_SECONDS = 0.5


def reel_length(footage_seconds: Fraction) -> Fraction | None:
    """A sensible length when none is asked for: about a sixth, from 10 s to 2 minutes."""
    length = min(max(round(footage_seconds / 6), 10), 120)
    return Fraction(length) if length + 1 < footage_seconds else None  # No reel for the sake of a second.


def choose_keeps(project: Project, length: Fraction | None) -> Project:
    """None keeps all that the user has not dropped, less the dead air when tightening."""
    locked = [keep for keep in project.keeps if keep.status.locked]
    room = Room(project, [*project.drops, *(keep.span for keep in locked)])
    if length is not None and length >= total_duration(project.footage):
        length = None
    free = int(np.count_nonzero(room.grades < KEPT))
    wanted = None if length is None else snap(length, room.rate) - total_duration(k.span for k in locked)
    if wanted is None and project.reel_taste.tighten:
        keeps = _tightened(room)
    elif wanted is None or wanted * room.rate >= free:
        keeps = [Keep(room.span(frames)) for frames in room.runs(WORST)]
    else:
        # Beside locked keeps, a last scrap of under a second would only flash by.
        wanted = ZERO if locked and wanted < 1 else max(wanted, 1 / room.rate)
        keeps = _Reel(project, room, room.frame(wanted)).keeps()
    return replace(project, length=length, keeps=inserted(keeps, into=locked))


def _tightened(room: Room) -> list[Keep]:
    dead = (room.grades < KEPT) & (room.grades % FAULT == DEAD_AIR)
    if (room.grades[~dead] < KEPT).any():  # A cut with nothing in it helps nobody.
        room.grades[dead] = KEPT
    return [Keep(room.span(frames), "Kept, since it is not dead air.") for frames in room.runs(WORST)]


class _Reel:
    def __init__(self, project: Project, room: Room, wanted: int) -> None:
        self._room, self._wanted, self._score = room, wanted, project.curves.highlight
        self._actions, self._edges = Actions(project.curves, room), Edges(project, room)
        self._shortest = min(room.frame(_SHORTEST_SECONDS), wanted)
        self._grade = CLEAN  # The worst that the reel has had to take.
        self._joins: set[int] = set()  # Where one action was put against another.
        marks = {room.frame(time): "You pressed HiLight here." for time in project.curves.moments.hilights}
        marks |= {room.frame(marker.time): "You marked this moment." for marker in project.markers}
        self._marks = {frame: reason for frame, reason in marks.items() if frame < len(room.grades)}

    def keeps(self) -> list[Keep]:
        room = self._room
        self._add_marked()
        self._add_best(while_missing_seconds=_SHORTEST_ACTION_SECONDS)
        # From the least harm to the most, and each only while the length is still out.
        self._fit(IN_PAUSE, _CLOSE_SECONDS, leave_cuts=False)
        self._fit(BETWEEN_WORDS, _CLOSE_ENOUGH_SECONDS)
        self._add_best(while_missing_seconds=_CLOSE_ENOUGH_SECONDS)
        for most_cost in (BETWEEN_WORDS, IN_SOUND, np.inf):
            self._fit(most_cost, _CLOSE_ENOUGH_SECONDS)
        self._force_length()
        joins = sorted(self._joins)
        parts = (part for keep in room.keeps for part in self._parted(keep, joins))
        return [Keep(span := room.span(frames), self._reason(frames, span)) for frames in parts]

    @property
    def _missing(self) -> int:
        return self._wanted - self._room.kept_frames

    def _steps(self, frames: float) -> int:
        return max(int(frames / self._room.per_second + _CLOSE_ENOUGH_SECONDS) // STEP_SECONDS, 1)

    def _add_marked(self) -> None:
        """They share the length, so that as many as possible are in."""
        actions, shortest = self._actions, self._room.frame(_SHORTEST_ACTION_SECONDS)
        waiting = sorted(self._marks, key=lambda frame: actions.values[actions.step_at(frame)])
        while waiting and self._missing >= max(self._shortest, 1):
            share = min(max(self._missing / len(waiting), shortest), self._missing)
            if action := actions.marked(waiting.pop(), self._steps(share)):
                self._add(action, marked=True)

    def _add_best(self, *, while_missing_seconds: float) -> None:
        least = min(self._room.frame(while_missing_seconds) + 1, self._wanted)
        while self._missing >= max(least, 1):
            if not (action := self._actions.best(self._steps(max(self._missing, self._shortest)))):
                return
            self._grade = max(self._grade, action.grade)
            self._add(action)

    def _add(self, action: Action, *, marked: bool = False) -> None:
        room, (start, end) = self._room, self._actions.frames(action)
        frames = self._edges.settled(
            (start, end), self._core((start, end), self._shortest // 2), action.grade
        )
        whole = room.joined(frames)
        is_long_enough = whole[1] - whole[0] >= self._shortest * 3 // 4
        is_worth_a_cut = marked or (is_long_enough and (whole == frames or self._edges.is_clean(whole)))
        if is_worth_a_cut:
            room.keep(frames)
            self._joins.update(set(frames) - set(whole))
        self._actions.used(action, frames if is_worth_a_cut else None)

    def _core(self, keep: Frames, least: int) -> Frames:
        """What an edge may not pass on its way in: `least` frames in the middle, and any mark."""
        (start, end), half = keep, max(least // 2, 1)
        low, high = (start + end) // 2 - half, (start + end) // 2 + half
        beside = self._room.frame(_BESIDE_MARK_SECONDS)
        for frame in (frame for frame in self._marks if start - beside <= frame < end + beside):
            low, high = min(low, frame - beside), max(high, frame + beside + 1)
        return max(low, start), min(high, end)

    def _fit(self, most_cost: float, within_seconds: float, *, leave_cuts: bool = True) -> None:
        """Move edges: out where the score beyond is highest, and in where the score inside is lowest."""
        room, actions, moved = self._room, self._actions, True

        def order(edge: tuple[Frames, int]) -> float:
            keep, side = edge
            value = actions.values[actions.step_at(keep[side] - side)]
            return -value if self._missing > 0 else value

        while moved and abs(self._missing) > within_seconds * room.per_second:
            moved, done = False, set[Frames]()
            for keep, side in sorted(((keep, side) for keep in room.keeps for side in (1, 0)), key=order):
                if abs(self._missing) <= within_seconds * room.per_second:
                    return
                if keep in done or (not leave_cuts and self._edges.is_on_cut(keep, side)):
                    continue
                core = self._core(keep, self._shortest)
                to = self._edges.moved(keep, side, self._missing, core, most_cost, self._grade)
                if to is not None:
                    count, moved = len(room.keeps), True
                    room.move_edge(keep, side, to)
                    actions.kept((min(keep[side], to), max(keep[side], to)))
                    done.add(keep)
                    if len(room.keeps) < count:  # Two were joined, so the list is out of date.
                        break

    def _force_length(self) -> None:
        """For when only scraps are left, or no edge can move cleanly."""
        room, close = self._room, int(_CLOSE_ENOUGH_SECONDS * self._room.per_second)
        while self._missing < -close:
            longest = max(room.keeps, key=lambda keep: keep[1] - keep[0])
            room.move_edge(longest, 1, max(longest[1] + self._missing, (longest[0] + longest[1] + 1) // 2))
        while self._missing > (close if room.keeps else 0):
            for start, end in sorted(room.runs(int(room.grades.min())), key=lambda run: run[0] - run[1]):
                if count := min(end - start, self._missing):
                    room.keep((end - count, end) if room.grades[end] == KEPT else (start, start + count))

    def _parted(self, keep: Frames, joins: Sequence[int]) -> Iterator[Frames]:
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
        if max(actions.values[actions.step_at(keep[0]) : actions.step_at(keep[1] - 1) + 1]) < actions.usual:
            return "The best of what is left, to reach the length."
        return self._score.reason(span)
