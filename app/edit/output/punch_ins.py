"""Proposing where the film punches in. It never enlarges the picture, and it reads no file."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from app.base.time import Span, snap
from app.edit.decisions import Shot
from app.edit.finish import Person
from app.edit.output.crop_geometry import Geometry, Pair
from app.edit.output.pieces import by_clip
from app.edit.output.sightings import Same, Sightings, geometry_of, is_hands, prominence
from app.edit.project import Project
from app.edit.take import Role

SMALL_SUBJECT = "Punched in, because the subject is small."
HIDES_A_JUMP = "Punched in, to hide a jump."
LONG_HOLD = "Punched in for a while, because this angle is held for long."

# Set by eye.
LEAST_ZOOM = 1.15  # A smaller change of size looks like a slip, and not like a second camera.
_STEP, _MOST_ZOOM = 1.25, 2.0
_SMALL_HEIGHT, _WANTED_HEIGHT = 0.4, 0.6  # A person's, as a share of the frame's.
_ACTION_SHARE = 0.85  # Of the frame, for the room in which people move during the shot.
_COMPANION = 0.7  # Anyone with this share of the subject's prominence must stay in the frame too.
_SAME_PLACE = 0.3  # With this overlap of the subject's boxes before and after, a cut reads as a jump.
_HOLD_SECONDS = 12  # An angle that is held for twice as long changes size about this often.


class Stretch(NamedTuple):
    """Take time that has one zoom and one unbroken path of the crop. It may run through several shots."""

    span: Span
    zoom: float = 1.0
    reason: str = ""


class _Company(NamedTuple):
    """The people in a stretch, in widths and heights of the picture."""

    first: Person  # The subject, when first seen.
    last: Person
    height: float  # The subject's, usually.
    room: Pair  # What they all cover, for most of the time.
    is_hands: bool


class _Ending(NamedTuple):
    """How a hold ends."""

    shot: Shot
    stretch: Stretch
    company: _Company | None


def stretches(project: Project, shot: Shot, size: tuple[int, int]) -> list[Stretch]:
    """Those that the shot plays, in order, in a film of this size. The user's own framing has no say."""
    finish = project.finish
    same = Same(
        project,
        project.keeps,
        project.angles,
        project.cameras,
        project.words,
        project.curves,
        finish.subjects,
    )
    settings = finish.preset, finish.punch_in, bool(finish.dissolve_seconds), project.timeline
    found = _proposal(same, size, settings).around(shot)
    return [one for one in found if one.span.overlap(shot.span)] or [Stretch(shot.span)]


def scenes(project: Project, span: Span) -> list[Span]:
    """The span, split where the footage has cuts of its own."""
    cuts = project.curves.moments.cuts if len(project.picture_cameras) == 1 else ()
    inside = cuts[bisect_right(cuts, float(span.start)) : bisect_left(cuts, float(span.end))]
    edges = {span.start, *(snap(Fraction(cut), project.timeline.rate) for cut in inside), span.end}
    return [Span(start, end) for start, end in pairwise(sorted(edges))]


class _Proposal:
    """It is worked out only as far as it is asked for, since the window asks again after every edit."""

    def __init__(self, project: Project, size: tuple[int, int]) -> None:
        self._project, self._sightings = project, Sightings.of(project)
        self._geometry = cache(partial(geometry_of, project, size=size))
        self._may_zoom = cache(self._has_spare_pixels)
        self._found: dict[int, list[Stretch]] = {}  # By each shot's first frame in the film.

    def around(self, shot: Shot) -> list[Stretch]:
        """The stretches of the shot's hold: those shots that play on, at one speed and with no jump."""
        if shot.frames.start not in self._found:
            self._propose(self._linked(shot))
        return self._found.get(shot.frames.start, [])

    def _has_spare_pixels(self, camera: str) -> bool:
        clips = self._project.camera(camera).clips if self._project.finish.punch_in else ()
        return any(self._geometry(clip).sharpest_zoom >= LEAST_ZOOM for clip in clips)

    def _linked(self, shot: Shot) -> Sequence[Shot]:
        """The run of shots whose framing may depend on each other's."""
        shots = self._project.shots

        def links(index: int) -> bool:
            before, after = shots[index - 1], shots[index]
            return before.camera == after.camera and (
                self._may_zoom(after.camera) or _plays_on(self._project, before, after)
            )

        index = bisect_left(shots, shot.frames.start, key=lambda one: one.frames.start)
        first = next((one for one in range(min(index, len(shots) - 1), 0, -1) if not links(one)), 0)
        return shots[first : next((one for one in range(index + 1, len(shots)) if not links(one)), None)]

    def _propose(self, shots: Sequence[Shot]) -> None:
        project, last = self._project, None
        for hold in _holds(project, shots):
            shot, its = hold[0], list[Stretch]()
            camera = self._sightings.camera(shot.camera, shot.span)
            for scene in scenes(project, Span(shot.span.start, hold[-1].span.end)):
                clips = camera.clips
                if len(clips) > 1:
                    clips = tuple(clip for clip, _ in by_clip(camera, scene, shot.rate))
                geometry = min(map(self._geometry, clips), key=lambda one: one.sharpest_zoom)
                may_zoom = project.finish.punch_in and geometry.sharpest_zoom >= LEAST_ZOOM
                if company := _company(self._sightings, shot.camera, scene) if may_zoom else None:
                    usual = _usual(scene, company, geometry)
                    opening = (
                        usual if its or not last else _after(project, last, shot, usual, company, geometry)
                    )
                    its += _varied(project, opening, usual, geometry, shot.speed)
                else:
                    its.append(Stretch(scene))
            self._found |= {one.frames.start: its for one in hold}
            last = _Ending(hold[-1], its[-1], company)


@lru_cache(maxsize=4)
def _proposal(same: Same, size: tuple[int, int], _settings: object) -> _Proposal:
    return _Proposal(same.project, size)


def _holds(project: Project, shots: Sequence[Shot]) -> list[list[Shot]]:
    holds: list[list[Shot]] = []
    for shot in shots:
        if holds and shot.speed == holds[-1][-1].speed and _plays_on(project, holds[-1][-1], shot):
            holds[-1].append(shot)
        else:
            holds.append([shot])
    return holds


def _plays_on(project: Project, before: Shot, after: Shot) -> bool:
    return (
        before.camera == after.camera
        and before.span.end == after.span.start
        and project.take_at(before.span.start) == project.take_at(after.span.start)
    )


@lru_cache(maxsize=8192)
def _company(sightings: Sightings, camera: str, span: Span) -> _Company | None:
    """None if there is mostly nobody. Scenery or a screen may have what matters at its very edge."""
    seen, is_close_up = sightings.during(camera, span), sightings.camera(camera, span).role is Role.EGO
    subjects, everyone = [], []
    for _, sighting in seen:
        ranks = {one: prominence(one, sighting, is_close_up=is_close_up) for one in sighting.people or ()}
        if ranks:
            subjects.append(subject := max(ranks, key=ranks.__getitem__))
            everyone += [one for one, rank in ranks.items() if rank >= _COMPANION * ranks[subject]]
    if 2 * len(subjects) <= len(seen):
        return None
    lefts, tops, rights, bottoms, *_ = map(sorted, zip(*everyone, strict=True))
    stray = len(everyone) // 10
    return _Company(
        subjects[0],
        subjects[-1],
        median(one.bottom - one.top for one in subjects),
        (rights[-1 - stray] - lefts[stray], bottoms[-1 - stray] - tops[stray]),
        is_close_up or 2 * sum(is_hands(one, is_close_up=False) for one in subjects) > len(subjects),
    )


def _usual(span: Span, company: _Company, geometry: Geometry) -> Stretch:
    """Close enough to see a small subject, and wide enough that the crop can mostly stand still."""
    width, height = geometry.frame_extent(1)
    if company.is_hands or not 0 < company.height < _SMALL_HEIGHT * height:
        return Stretch(span)
    limits = [_WANTED_HEIGHT * height / company.height, _MOST_ZOOM, geometry.sharpest_zoom]
    limits += [
        _ACTION_SHARE * side / max(room, 0.01)
        for side, room in zip((width, height), company.room, strict=True)
    ]
    zoom = round(min(limits), 2)
    return Stretch(span, zoom, SMALL_SUBJECT) if zoom >= LEAST_ZOOM else Stretch(span)


def _after(
    project: Project, before: _Ending, shot: Shot, usual: Stretch, company: _Company, geometry: Geometry
) -> Stretch:
    """How a hold opens, after another of the same camera."""
    zoom = before.stretch.zoom
    if _plays_on(project, before.shot, shot):  # Only the speed changes.
        return before.stretch._replace(span=usual.span) if zoom <= geometry.sharpest_zoom else usual
    is_jump = before.company and _overlap(before.company.last, company.first) >= _SAME_PLACE
    is_bare = is_jump and not project.finish.dissolve_seconds
    return _unlike(zoom, usual, geometry, HIDES_A_JUMP) if is_bare else usual


def _unlike(zoom: float, usual: Stretch, geometry: Geometry, reason: str) -> Stretch:
    """The usual size if it differs enough from this zoom. Or else a closer one, or a wider."""
    closer = min(round(max(usual.zoom, zoom) * _STEP, 2), geometry.sharpest_zoom)
    wider = round(min(usual.zoom, zoom) / _STEP, 2)
    choices = (
        usual,
        Stretch(usual.span, closer, reason),
        Stretch(usual.span, wider, usual.reason) if wider >= LEAST_ZOOM else Stretch(usual.span),
    )
    return next((one for one in choices if max(one.zoom / zoom, zoom / one.zoom) >= LEAST_ZOOM), usual)


def _varied(
    project: Project, opening: Stretch, usual: Stretch, geometry: Geometry, speed: Fraction
) -> Iterator[Stretch]:
    """A long hold changes size where a sentence starts. With no speech it stays calm."""
    current, end, every = opening, opening.span.end, float(_HOLD_SECONDS * speed)
    if opening.span.duration >= 2 * every:
        words = project.words
        first, last = (bisect_left(words, float(t), key=lambda w: w.start) for t in (opening.span.start, end))
        for before, word in pairwise(words[first:last]):
            at = max((before.end + word.start) / 2, word.start - 0.2)
            if before.ends_sentence and current.span.start + every <= at <= end - every / 2:
                cut = snap(Fraction(at), project.timeline.rate)
                yield current._replace(span=Span(current.span.start, cut))
                current = _unlike(current.zoom, usual, geometry, LONG_HOLD)._replace(span=Span(cut, end))
    yield current


def _overlap(one: Person, other: Person) -> float:
    """Intersection over union."""
    width = max(min(one.right, other.right) - max(one.left, other.left), 0)
    shared = width * max(min(one.bottom, other.bottom) - max(one.top, other.top), 0)
    areas = sum((box.right - box.left) * (box.bottom - box.top) for box in (one, other))
    return shared / max(areas - shared, 1e-9)
