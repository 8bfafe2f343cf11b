"""Proposing where the film punches in. It never enlarges the picture, and it reads no file."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from app.base.time import Span, snap
from app.edit.decisions import Shot
from app.edit.finish import Person
from app.edit.output.crop_geometry import Geometry, Pair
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


class _Hold(NamedTuple):
    """Shots of one camera that play on, at one speed, with no jump."""

    shots: list[Shot]

    @property
    def span(self) -> Span:
        return Span(self.shots[0].span.start, self.shots[-1].span.end)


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
    found = _proposed(same, size, settings).get(shot.frames.start, [])
    return [one for one in found if one.span.overlap(shot.span)] or [Stretch(shot.span)]


def scenes(project: Project, span: Span) -> list[Span]:
    """The span, split where the footage has cuts of its own."""
    cuts = project.curves.moments.cuts if len(project.picture_cameras) == 1 else ()
    inside = cuts[bisect_right(cuts, float(span.start)) : bisect_left(cuts, float(span.end))]
    edges = {span.start, *(snap(Fraction(cut), project.timeline.rate) for cut in inside), span.end}
    return [Span(start, end) for start, end in pairwise(sorted(edges))]


@lru_cache(maxsize=4)
def _proposed(same: Same, size: tuple[int, int], _settings: object) -> dict[int, list[Stretch]]:
    """By each shot's first frame in the film."""
    project, found = same.project, dict[int, list[Stretch]]()
    sightings = Sightings.of(project)
    last: tuple[Shot, Stretch, _Company | None] | None = None
    for hold in _holds(project):
        shot, its = hold.shots[0], list[Stretch]()
        camera = sightings.camera(shot.camera, shot.span)
        for scene in scenes(project, hold.span):
            geometries = [
                geometry_of(project, camera.clip_at(time), size)
                for time in (scene.start, scene.end - 1 / shot.rate)
            ]
            geometry = min(geometries, key=lambda one: one.sharpest_zoom)
            may_zoom = project.finish.punch_in and geometry.sharpest_zoom >= LEAST_ZOOM
            company = _company(sightings, shot.camera, scene) if may_zoom else None
            if not company:
                its.append(Stretch(scene))
            else:
                usual = _usual(scene, company, geometry)
                opening = usual if its or not last else _after(project, *last, shot, usual, company, geometry)
                its += _varied(project, opening, usual, geometry, shot.speed)
        found |= {one.frames.start: its for one in hold.shots}
        last = hold.shots[-1], its[-1], company
    return found


def _holds(project: Project) -> list[_Hold]:
    holds: list[_Hold] = []
    for shot in project.shots:
        if (
            holds
            and shot.speed == holds[-1].shots[-1].speed
            and _plays_on(project, holds[-1].shots[-1], shot)
        ):
            holds[-1].shots.append(shot)
        else:
            holds.append(_Hold([shot]))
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
    project: Project,
    shot_before: Shot,
    before: Stretch,
    company_before: _Company | None,
    shot: Shot,
    usual: Stretch,
    company: _Company,
    geometry: Geometry,
) -> Stretch:
    """How a hold opens, given the one that plays before it."""
    if _plays_on(project, shot_before, shot):  # Only the speed changes.
        return before._replace(span=usual.span) if before.zoom <= geometry.sharpest_zoom else usual
    is_jump = (
        shot_before.camera == shot.camera
        and not project.finish.dissolve_seconds
        and company_before is not None
        and _overlap(company_before.last, company.first) >= _SAME_PLACE
    )
    return _unlike(before.zoom, usual, geometry, HIDES_A_JUMP) if is_jump else usual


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
