"""Removing flashes: the few frames that an edit or a proposal would leave between two cuts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from app.base.time import Span, snap
from app.edit.decisions import Angle, Keep, Shot, Status, laid_over
from app.edit.notes import note
from app.edit.project import Project

FLASH_SECONDS = Fraction(1, 2)  # Anything shorter reads as a mistake.
_MOST_ROUNDS = 8  # Removing one flash can bring two others together.


@dataclass(frozen=True)
class Flash:
    shots: Sequence[Shot]  # More than one where a keep or an angle ends with no visible cut.
    before: Shot | None  # Its neighbours in the film, where the footage runs on into them.
    after: Shot | None

    @property
    def span(self) -> Span:
        return Span(self.shots[0].span.start, self.shots[-1].span.end)

    @property
    def key(self) -> tuple[Span, str]:
        return self.span, self.shots[0].camera


def without_flashes(project: Project, *, edited_from: Project | None = None) -> Project:
    """A flash takes its neighbour's camera where it can, and otherwise leaves the film.

    After an edit only new flashes go. After a proposal, with no `edited_from`, nothing locked is touched.
    """
    asked = project
    project, is_edit = _clear_of_existing_cuts(project, edited_from), edited_from is not None
    if edited_from and project is not asked:
        note("An edge moved to the footage's own cut, to avoid a flash of its next shot.")
    old: set[tuple[Span, str]] | None = None
    for _ in range(_MOST_ROUNDS):
        found = flashes(project)
        if found and old is None:
            old = {flash.key for flash in flashes(edited_from)} if edited_from else set()
        mended = _Mender(project, is_edit=is_edit).mended([f for f in found if f.key not in (old or ())])
        if mended is project:
            break
        if is_edit:
            note("That would have left a flash of under half a second, so the cut beside it moved.")
        project = mended
    return project


def flashes(project: Project) -> list[Flash]:
    """Those whose edges the user did not both put there. A take that is only so long is not one."""
    found = (flash for flash in _short_views(project) if flash.span not in project.usable)
    return [flash for flash in found if not (_is_put(project, flash, 0) and _is_put(project, flash, 1))]


def _short_views(project: Project) -> Iterator[Flash]:
    shots, least = project.shots, FLASH_SECONDS * project.timeline.rate
    most, done = -(-least.numerator // least.denominator) - 1, 0

    def runs_on(index: int) -> bool:
        """From the shot before this one."""
        if not 0 < index < len(shots) or (time := shots[index].span.start) != shots[index - 1].span.end:
            return False
        return project.takes[project.take_at(time)].start != time

    for index in [index for index, shot in enumerate(shots) if len(shot.frames) <= most]:
        if index < done:
            continue
        first, done, camera = index, index + 1, shots[index].camera
        if runs_on(first) and shots[first - 1].camera == camera:
            continue  # It goes on from a shot that is long enough.
        while runs_on(done) and shots[done].camera == camera:
            done += 1
        if shots[done - 1].frames.stop - shots[first].frames.start <= most and done - first < len(shots):
            before, after = runs_on(first), runs_on(done)
            yield Flash(
                shots[first:done], shots[first - 1] if before else None, shots[done] if after else None
            )


def _is_put(project: Project, flash: Flash, side: int) -> bool:
    """Whether the user put this edge here. `side` is 0 for the start and 1 for the end."""
    shot, neighbour = flash.shots[-side], (flash.before, flash.after)[side]
    keep, time = shot.keep, (shot.span.start, shot.span.end)[side]
    if time == (keep.span.start, keep.span.end)[side] and (keep.start_locked, keep.end_locked)[side]:
        return True
    if neighbour:
        return Status.OVERRIDDEN in (shot.angle.status, neighbour.angle.status)
    return any(time == (dropped.end, dropped.start)[side] for dropped in project.drops)


class _Mender:
    """Gathers one round of repairs, so that the shots are worked out once for all of them."""

    def __init__(self, project: Project, *, is_edit: bool) -> None:
        self._project, self._is_edit = project, is_edit
        self._angles: list[Angle] = []
        self._keeps: dict[int, list[Keep]] = {}
        self._touched: set[int] = (
            set()
        )  # The first frames of shots whose repair must wait for the next round.

    def mended(self, found: Sequence[Flash]) -> Project:
        for flash in found:
            near = {shot.frames.start for shot in (flash.before, *flash.shots, flash.after) if shot}
            if not near & self._touched and (self._repaint(flash) or self._cut_off(flash)):
                self._touched |= near
        if not self._touched:
            return self._project
        keeps = (
            new for index, old in enumerate(self._project.keeps) for new in self._keeps.get(index, [old])
        )
        return replace(
            self._project, angles=laid_over(self._project.angles, self._angles), keeps=tuple(keeps)
        )

    def _repaint(self, flash: Flash) -> bool:
        project, span = self._project, flash.span
        if not self._is_edit and any(s.angle.status.locked or s.keep.repeat for s in flash.shots):
            return False
        neighbours = filter(None, (flash.before, flash.after))
        for shot in sorted(neighbours, key=lambda shot: (shot.angle.status.locked, -len(shot.frames))):
            if not any(s.covers(span) for s in project.camera(shot.camera).rolling(project.timeline.rate)):
                continue
            for part in flash.shots:
                if part.keep.repeat:  # Its angles are shared with the first use, which must not change.
                    self._show(part, shot.camera)
                elif shot.keep.repeat or (shot.angle.status.locked and not self._is_edit):
                    self._angles.append(replace(shot.angle, span=part.span, status=Status.SUGGESTED))
                else:
                    self._angles.append(replace(shot.angle, span=shot.angle.span.union(span)))
            return True
        return False

    def _show(self, shot: Shot, camera: str) -> None:
        keeps = self._keeps.get(shot.keep_index, [shot.keep])
        rest = [keep.part(span) for keep in keeps for span in keep.span.without([shot.span])]
        shown = replace(shot.keep.part(shot.span), camera=camera)
        self._keeps[shot.keep_index] = sorted([*rest, shown], key=lambda keep: keep.span)

    def _cut_off(self, flash: Flash) -> bool:
        """Never from the middle of a run, where it would put a jump in the sound."""
        keeps = {shot.keep_index: shot.keep for shot in flash.shots}
        if (flash.before and flash.after) or keeps.keys() & self._keeps.keys():
            return False
        if not self._is_edit and any(_is_locked_within(keep, flash.span) for keep in keeps.values()):
            return False
        if any(
            flash.span.start <= (word.start + word.end) / 2 < flash.span.end for word in self._project.words
        ):
            return self._lengthen(flash)
        for index, keep in keeps.items():  # An edge that the user set stays locked where it ends up.
            self._keeps[index] = [replace(keep, span=rest) for rest in keep.span.without([flash.span])]
        return True

    def _lengthen(self, flash: Flash) -> bool:
        """A flash that holds a word is made long enough, where there is free footage beside it."""
        project, span, rate = self._project, flash.span, self._project.timeline.rate
        missing = snap(FLASH_SECONDS * flash.shots[0].speed - span.duration, rate) + 1 / rate
        taken = [*project.drops, *(keep.span for keep in project.keeps)]
        taken += [keep.span for keeps in self._keeps.values() for keep in keeps]
        for side, more in enumerate(
            (Span(span.start - missing, span.start), Span(span.end, span.end + missing))
        ):
            shot = flash.shots[-side]
            is_free = not (flash.before, flash.after)[side] and not any(map(more.overlap, taken))
            has_room = shot.angle.span.covers(more) and any(
                s.covers(more.union(span)) for s in project.usable
            )
            if is_free and has_room and not _is_put(project, flash, side):
                self._keeps[shot.keep_index] = [shot.keep.part(shot.keep.span.union(more))]
                return True
        return False


def _holds_speech(project: Project, span: Span) -> bool:
    start, end, words = float(span.start), float(span.end), project.words
    before_end = bisect_left(words, end, key=lambda word: word.start) if start < end else 0
    return before_end > 0 and words[before_end - 1].end > start


def _is_locked_within(keep: Keep, span: Span) -> bool:
    at_start, at_end = span.start <= keep.span.start, keep.span.end <= span.end
    return keep.status.locked or (keep.start_locked and at_start) or (keep.end_locked and at_end)


def _clear_of_existing_cuts(project: Project, edited_from: Project | None) -> Project:
    """An edge that would show a flash of the footage's next shot moves back to the footage's own cut."""
    cuts, keeps, rate = project.curves.moments.cuts, list(project.keeps), project.timeline.rate
    if not cuts:
        return project
    old = {id(keep) for keep in edited_from.keeps} if edited_from else set()
    new = [index for index, keep in enumerate(keeps) if id(keep) not in old]
    replaced = {id(keep): keep for keep in edited_from.keeps} if edited_from else {}
    for keep in keeps:
        replaced.pop(id(keep), None)
    old_edges = {edge for keep in replaced.values() for edge in (keep.span.start, keep.span.end)}
    half = float(1 / rate) / 2
    for index in new:
        keep = keeps[index]
        if not edited_from and keep.status.locked:
            continue
        start, end, reach = keep.span.start, keep.span.end, float(FLASH_SECONDS * keep.speed) - half
        near = cuts[bisect_left(cuts, float(start) - half) : bisect_right(cuts, float(end) + half)]
        inside = [cut for cut in near if float(start) + half < cut < float(end) - half]
        if not inside:
            continue
        start_is_free = (
            start not in old_edges and (edited_from or not keep.start_locked) and near[0] == inside[0]
        )
        end_is_free = end not in old_edges and (edited_from or not keep.end_locked) and near[-1] == inside[-1]
        if start_is_free and inside[0] - start < reach and not (index and keeps[index - 1].span.end == start):
            start = snap(inside[0], rate)
        is_joined = index + 1 < len(keeps) and keeps[index + 1].span.start == end
        if end_is_free and end - inside[-1] < reach and not is_joined:
            end = snap(inside[-1], rate)
        if not edited_from:  # A glimpse of the other shot is better than a clipped word.
            start = keep.span.start if _holds_speech(project, Span(keep.span.start, start)) else start
            end = keep.span.end if _holds_speech(project, Span(end, keep.span.end)) else end
        if start < end and Span(start, end) != keep.span:
            keeps[index] = replace(keep, span=Span(start, end))
    return (
        project
        if all(a is b for a, b in zip(keeps, project.keeps, strict=True))
        else replace(project, keeps=tuple(keeps))
    )
