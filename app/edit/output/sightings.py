"""What has been seen in a project's footage, and who in it is the subject."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from app.base.time import Span
from app.edit.finish import Person, Sighting, Subject
from app.edit.output.crop_geometry import Geometry
from app.edit.output.pieces import by_clip, in_take
from app.edit.project import Project
from app.edit.take import Camera, Clip

# Set by eye.
_AT_EDGE = 0.03  # A box this near to the picture's edge is cut off by it.
_MARGIN = 0.2  # A camera is aimed at its subject, so people this near to a side count less.
_MOVING_BONUS = 0.6
_ARM_WIDTH, _ARM_TOP = 0.3, 0.25  # A box this wide, from a side, that starts this far down has no head.
_OTHERS_IN_A_CLOSE_UP = 0.3
_CORNER = 0.13
_MOST_PEOPLE = 4  # In a sighting, so that a crowd does not swell the project's file.


class Seen(NamedTuple):
    take_time: float
    sighting: Sighting


class Same:
    """A cache key that is compared by identity: hashing an hour of sightings for each frame would be slow."""

    def __init__(self, project: Project, *parts: object) -> None:
        self.project, self._parts = project, parts  # Holding the parts keeps other objects from their ids.
        self._ids = tuple(map(id, parts))

    def __hash__(self) -> int:
        return hash(self._ids)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other._ids == self._ids


class Sightings:
    """A project's sightings, by file and by time. Edits that change only the cut share one instance."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @staticmethod
    def of(project: Project) -> Sightings:
        return _shared(Same(project, project.finish.subjects, project.cameras), project.timeline.rate)

    def subject(self, clip: Clip) -> Subject | None:
        return self._by_identity.get(clip.media.identity)

    def camera(self, name: str, span: Span) -> Camera:
        """With only the clips of the span's take."""
        return in_take(self._project.camera(name), self._project.take_at(span.start))

    def during(self, camera: str, span: Span) -> list[Seen]:
        return [
            Seen(float(clip.offset) + (sighting.second + 0.5) * float(clip.stretch), sighting)
            for clip, _, seen in self.by_clip(camera, span)
            for sighting in seen
        ]

    def by_clip(self, camera: str, span: Span) -> Iterator[tuple[Clip, range, tuple[Sighting, ...]]]:
        """Each clip in the span, with its source seconds there, and the sightings that they have."""
        for clip, part in by_clip(self.camera(camera, span), span, self._project.timeline.rate):
            seconds = _seconds(clip, part)
            sightings = subject.sightings if (subject := self.subject(clip)) else ()
            first, last = (
                bisect_left(sightings, second, key=lambda sighting: sighting.second)
                for second in (seconds.start, seconds.stop)
            )
            yield clip, seconds, sightings[first:last]

    @cached_property
    def _by_identity(self) -> dict[str, Subject]:
        return {subject.identity: subject for subject in self._project.finish.subjects}


@lru_cache(maxsize=4)
def _shared(same: Same, _rate: Fraction) -> Sightings:
    return Sightings(same.project)


def _seconds(clip: Clip, span: Span) -> range:
    """The source seconds whose middles are in the span, or else the nearest one.

    Going by middles keeps the neighbouring shots from affecting this one's crop.
    """
    start, end = (clip.to_source_time(time) - Fraction(1, 2) for time in (span.start, span.end))
    nearest = max(round((start + end) / 2), 0)
    return range(max(math.ceil(start), 0), math.ceil(end)) or range(nearest, nearest + 1)


def geometry_of(project: Project, clip: Clip, size: tuple[int, int]) -> Geometry:
    """For a film of this size."""
    picture, subject, finish = clip.media.picture, Sightings.of(project).subject(clip), project.finish
    assert picture is not None
    stored, timeline = picture.width / picture.height, project.timeline
    # Only a decoded frame says whether a file is turned. Until then, the timeline's shape is a hint.
    is_turned = math.isclose(stored, timeline.height / timeline.width, rel_tol=0.01)
    return Geometry(
        subject.aspect if subject else 1 / stored if is_turned else stored,
        picture.width * picture.height,
        size,
        fills=finish.preset.crops or project.timeline.fill,
        follows=finish.preset.crops,
        lens=subject.lens if subject and finish.frames_people else None,
    )


def main_people(sighting: Sighting, *, is_close_up: bool) -> tuple[Person, ...]:
    """Those who may be the subject, the likeliest first."""
    people = (one for one in sighting.people or () if not _is_in_a_corner(one))
    ranked = sorted(people, key=lambda one: -prominence(one, sighting, is_close_up=is_close_up))
    return tuple(ranked[:_MOST_PEOPLE])


def _is_in_a_corner(person: Person) -> bool:
    """Such as a thumb that holds a page, or an onlooker's shoulder."""
    middle = (person.left + person.right) / 2
    is_cut_off = reaches_from(person) != 0 or person.bottom > 1 - _AT_EDGE
    return is_cut_off and person.top > _ARM_TOP and min(middle, 1 - middle) < _CORNER


def prominence(person: Person, sighting: Sighting, *, is_close_up: bool = False) -> float:
    """How likely this is the subject: large, sure, away from the sides, and moving."""
    size = math.sqrt(max(person.right - person.left, 0) * max(person.bottom - person.top, 0))
    middle = (person.left + person.right) / 2
    inset = 0.3 + 0.7 * min(min(middle, 1 - middle) / _MARGIN, 1)
    moves = person.left - _AT_EDGE <= sighting.across <= person.right + _AT_EDGE
    is_bystander = is_close_up and not is_hands(person, is_close_up=True)
    return (
        size
        * person.confidence
        * inset
        * (1 + _MOVING_BONUS * moves * math.sqrt(sighting.certainty))
        * (_OTHERS_IN_A_CLOSE_UP if is_bystander else 1)
    )


def is_hands(person: Person, *, is_close_up: bool) -> bool:
    """Whether the box holds hands that reach into the picture. The detector calls those a person too."""
    if person.top < _ARM_TOP:
        return False
    # Behind a lens's border, a head camera's own arms end short of the bottom.
    return (is_close_up and person.bottom > 0.85) or (
        person.right - person.left > _ARM_WIDTH and reaches_from(person) != 0
    )


def reaches_from(person: Person) -> int:
    """-1 if only the picture's left side cuts the box off, 1 if only the right does, or else 0."""
    return (person.right > 1 - _AT_EDGE) - (person.left < _AT_EDGE)
