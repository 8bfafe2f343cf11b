"""The export's shape, and where each shot's crop sits in its camera's picture."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

import numpy as np

from app.base.arrays import FloatArray
from app.base.errors import EditError
from app.base.time import Span
from app.edit.decisions import Shot
from app.edit.finish import CropShift, Preset, Sighting, Subject
from app.edit.output.pieces import by_clip, in_take, shot_camera
from app.edit.project import Project
from app.edit.take import Camera, Clip

_CROPPED_SIZES = {Preset.VERTICAL: (1080, 1920), Preset.SQUARE: (1080, 1080)}
_BOXES = {Preset.YOUTUBE: (1920, 1080), Preset.YOUTUBE_4K: (3840, 2160)}
_CENTRE_CHOICES = 65
_DEAD_ZONE = 0.25  # How far the subject may be from the crop's centre at no cost, in crop widths.
# The cost of starting a pan, and of each crop width that it travels, in seconds of losing the subject.
_START_COST, _TRAVEL_COST = 0.3, 0.2
_PAN_SECONDS = 2.0
_PATH_STEPS_A_SECOND = 20


def output_size(project: Project) -> tuple[int, int]:
    """YouTube plays any aspect ratio, so its presets keep the timeline's and add no bars."""
    preset, width, height = project.finish.preset, project.timeline.width, project.timeline.height
    if preset not in _BOXES:
        return _CROPPED_SIZES.get(preset, (width, height))
    box = _BOXES[preset] if width >= height else _BOXES[preset][::-1]
    return fitted((width, height), box)


def fitted(size: tuple[int, int], box: tuple[int, int]) -> tuple[int, int]:
    """The largest size of this aspect ratio that fits in the box, with even sides for 4:2:0.

    A bar of a pixel or two looks like a fault, so a side that nearly fills the box is stretched to fill it.
    """
    ratio = min(box[0] / size[0], box[1] / size[1])
    width, height = (
        limit if abs(side * ratio - limit) <= 2 else max(2, 2 * round(side * ratio / 2))
        for side, limit in zip(size, box, strict=True)
    )
    return width, height


def is_cropped(project: Project) -> bool:
    return project.finish.preset.crops or project.timeline.fill


def crop_centre(
    project: Project, camera: Camera, take_time: Fraction, shot: Shot | None = None
) -> tuple[float, float]:
    """The horizontal and vertical position in the upright picture, each from 0 to 1.

    `shot` says which use of the footage is meant. Without it, it is never a repeat.
    """
    shot = shot or project.shot_at(take_time)
    if shot is None:
        return 0.5, 0.5
    across, down = _followed(project, camera, shot, take_time)
    shift = _shift_of(project, camera.name, shot.span)
    return across + shift.across, down + shift.down


def shift_crop(project: Project, shot: Shot, *, across: float, down: float) -> Project:
    """Move a shot's crop right and down, in widths and heights of the export's frame, up to the edge."""
    if not is_cropped(project):
        raise EditError("Nothing is cropped. Choose the vertical or square preset, or fill the frame.")
    camera, middle = project.camera(shot.camera), (shot.span.start + shot.span.end) / 2
    old = _shift_of(project, shot.camera, shot.span)
    shares, followed = (
        _crop_fractions(project, camera.clip_at(middle)),
        _followed(project, camera, shot, middle),
    )
    moved = [
        round(min(max(at + shifted + by * share, share / 2), 1 - share / 2) - at, 4)
        for at, shifted, by, share in zip(
            followed, (old.across, old.down), (across, down), shares, strict=True
        )
    ]
    shifts = (*reset_crop(project, shot).finish.shifts, CropShift(shot.camera, shot.span, *moved))
    return replace(project, finish=replace(project.finish, shifts=shifts))


def reset_crop(project: Project, shot: Shot) -> Project:
    shifts = tuple(
        replace(shift, span=rest)
        for shift in project.finish.shifts
        for rest in shift.span.without([shot.span] if shift.camera == shot.camera else [])
    )
    return replace(project, finish=replace(project.finish, shifts=shifts))


def needs_analysis(project: Project) -> dict[Clip, list[int]]:
    """The clips that must be analysed for the crop, each with the source seconds that lack a sighting.

    Filling the frame does not follow the subject, so it needs no sightings. It does need each file's aspect
    ratio after rotation, which only a decoded frame gives.
    """
    if not is_cropped(project):
        return {}
    known = {subject.identity for subject in project.finish.subjects}
    seen = {(s.identity, sighting.second) for s in project.finish.subjects for sighting in s.sightings}
    wanted: dict[Clip, set[int]] = {}
    for shot in project.shots:
        for clip, span in by_clip(shot_camera(project, shot), shot.span, project.timeline.rate):
            followed = _seconds(clip, span) if project.finish.preset.crops else ()
            seconds = {second for second in followed if (clip.media.identity, second) not in seen}
            if seconds or clip.media.identity not in known:
                wanted.setdefault(clip, set()).update(seconds)
    return {clip: sorted(seconds) for clip, seconds in wanted.items()}


def with_subjects(project: Project, found: tuple[Subject, ...]) -> Project:
    subjects = {subject.identity: subject for subject in project.finish.subjects}
    for subject in found:
        both = (*subjects.get(subject.identity, subject).sightings, *subject.sightings)
        sightings = {sighting.second: sighting for sighting in both}
        subjects[subject.identity] = replace(subject, sightings=tuple(sorted(sightings.values())))
    return replace(project, finish=replace(project.finish, subjects=tuple(subjects.values())))


def _seconds(clip: Clip, span: Span) -> range:
    """The source seconds whose middles are in the span, or else the nearest one.

    Going by middles keeps the neighbouring shots from affecting this one's crop.
    """
    start, end = (clip.to_source_time(time) - Fraction(1, 2) for time in (span.start, span.end))
    nearest = max(round((start + end) / 2), 0)
    return range(max(math.ceil(start), 0), math.ceil(end)) or range(nearest, nearest + 1)


def _subject(project: Project, clip: Clip) -> Subject | None:
    return next((s for s in project.finish.subjects if s.identity == clip.media.identity), None)


def _crop_fractions(project: Project, clip: Clip) -> tuple[float, float]:
    """How much of the picture's width and height the crop holds."""
    picture, subject, (width, height) = clip.media.picture, _subject(project, clip), output_size(project)
    assert picture is not None
    aspect = subject.aspect if subject else picture.width / picture.height
    return min(width / height / aspect, 1), min(aspect * height / width, 1)


def _shift_of(project: Project, camera: str, span: Span) -> CropShift:
    """The user's shift for a shot. If its cuts have moved since, the shift that covers most of it."""
    shifts = [
        (part.duration, s)
        for s in project.finish.shifts
        if s.camera == camera and (part := s.span.overlap(span))
    ]
    return max(shifts, key=lambda found: found[0])[1] if shifts else CropShift(camera, span, 0, 0)


def _followed(project: Project, camera: Camera, shot: Shot, take_time: Fraction) -> tuple[float, float]:
    """The crop's centre as it follows the subject, before the user's shift."""
    subjects = project.finish.subjects if project.finish.preset.crops else ()
    camera = in_take(camera, project.take_at(shot.span.start))
    shares = _crop_fractions(project, camera.clip_at(shot.span.start))
    haste = max(float(shot.speed), 1.0)
    times, path = _path(_ByIdentity(subjects), camera, shot.span, project.timeline.rate, shares, haste)
    across, down = (round(float(np.interp(float(take_time), times, axis)), 5) for axis in path)
    return across, down


class _ByIdentity:
    """A cache key that is compared by identity: hashing an hour of sightings for each frame would be slow."""

    def __init__(self, subjects: tuple[Subject, ...]) -> None:
        self.subjects = subjects

    def __hash__(self) -> int:
        return id(self.subjects)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.subjects is self.subjects


@lru_cache(maxsize=32)
def _path(
    known: _ByIdentity, camera: Camera, span: Span, rate: Fraction, shares: tuple[float, float], haste: float
) -> tuple[FloatArray, list[FloatArray]]:
    """Take times, and the crop's centre across and down at each.

    A shot that plays `haste` times faster than life pans no more often and no faster in the film.
    """
    seen: list[tuple[float, Sighting]] = []
    for clip, part in by_clip(camera, span, rate):
        seconds = _seconds(clip, part)
        seen += [
            (float(clip.to_take_time(sighting.second + Fraction(1, 2))), sighting)
            for subject in known.subjects
            if subject.identity == clip.media.identity
            for sighting in subject.sightings
            if sighting.second in seconds
        ]
    if not seen:
        return np.zeros(1), [np.array([0.5])] * 2
    seen_at = np.array([time for time, _ in seen])
    _, across, down, certainty = np.array([sighting for _, sighting in seen]).T
    pan_seconds = _PAN_SECONDS * haste
    times = np.arange(seen_at[0] - pan_seconds, seen_at[-1] + pan_seconds, haste / _PATH_STEPS_A_SECOND)
    ease = np.hanning(round(_PAN_SECONDS * _PATH_STEPS_A_SECOND) + 1)
    path: list[FloatArray] = []
    for places, share in zip((across, down), shares, strict=True):
        held = np.interp(times, seen_at, _steady_centres(places, certainty / haste, share))
        path.append(np.convolve(np.pad(held, len(ease) // 2, "edge"), ease / ease.sum(), "valid"))
    return times, path


def _steady_centres(places: FloatArray, certainty: FloatArray, share: float) -> FloatArray:
    """The crop's centre at each sighting, by the Viterbi algorithm.

    It moves only if that is worth the cost.
    """
    centres = np.linspace(share / 2, 1 - share / 2, _CENTRE_CHOICES)
    away = np.abs(np.clip(places, centres[0], centres[-1])[:, None] - centres) / share
    # The loss is capped, so that one wrong sighting cannot justify a pan there and back.
    lost = np.clip((away - _DEAD_ZONE) * 2, 0, 0.6) + 0.1 * np.minimum(away, 1) ** 2
    costs = certainty[:, None] * lost + 1e-4 * np.abs(centres - 0.5)
    travel = np.abs(centres[:, None] - centres) / share
    moves = np.where(travel > 0, _START_COST + _TRAVEL_COST * travel, 0)
    total, came_from = costs[0], []
    for cost in costs[1:]:
        came_from.append((total + moves).argmin(axis=1))
        total = (total + moves).min(axis=1) + cost
    chosen = [int(total.argmin())]
    for earlier in reversed(came_from):
        chosen.append(int(earlier[chosen[-1]]))
    return centres[chosen[::-1]]
