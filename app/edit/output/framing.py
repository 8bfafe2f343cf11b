"""The export's shape, and each shot's crop of its camera's picture: its centre and its zoom."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from app.base.time import Span
from app.edit.decisions import Shot
from app.edit.finish import CropShift, Preset, Subject
from app.edit.output.crop_geometry import MIDDLE, Geometry, Pair
from app.edit.output.crop_path import CropPath, path_after_movement, path_after_people
from app.edit.output.pieces import by_clip, shot_camera
from app.edit.output.punch_ins import LEAST_ZOOM, Stretch, scenes, stretches
from app.edit.output.sightings import Sightings, geometry_of
from app.edit.project import Project
from app.edit.take import Camera, Clip, Role

_CROPPED_SIZES = {Preset.VERTICAL: (1080, 1920), Preset.SQUARE: (1080, 1080)}
_BOXES = {Preset.YOUTUBE: (1920, 1080), Preset.YOUTUBE_4K: (3840, 2160)}
_GROWTH_SECONDS = 3  # A shot may always grow by this much, and keep the user's framing throughout.


class Crop(NamedTuple):
    centre: Pair  # In the upright picture, each from 0 to 1.
    zoom: float
    trim: float  # What is left of each side, before the zoom, once a lens's border is gone.


def output_size(project: Project) -> tuple[int, int]:
    """YouTube plays any aspect ratio, so its presets keep the timeline's and add no bars."""
    preset, width, height = project.finish.preset, project.timeline.width, project.timeline.height
    if preset not in _BOXES:
        return _CROPPED_SIZES.get(preset, (width, height))
    box = _BOXES[preset] if width >= height else _BOXES[preset][::-1]
    return fitted((width, height), box)


def fitted(size: tuple[float, float], box: tuple[int, int]) -> tuple[int, int]:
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
    """Whether every picture is cropped to fill the frame."""
    return project.finish.preset.crops or project.timeline.fill


def crop_at(project: Project, camera: Camera, take_time: Fraction, shot: Shot | None = None) -> Crop:
    """`shot` says which use of the footage is meant. Without it, it is never a repeat."""
    shot = shot or project.shot_at(take_time)
    if shot is None:
        geometry = geometry_of(project, camera.clip_at(take_time), output_size(project))
        return Crop(geometry.middle, 1.0, geometry.trim)
    return crop_with(project, shot, take_time, shift_at(project, shot, take_time))


def crop_with(project: Project, shot: Shot, take_time: Fraction, shift: CropShift | None) -> Crop:
    """With this framing of the user's, or with none."""
    geometry, its = geometry_at(project, shot, take_time), _stretches(project, shot, shift)
    span, zoom, _ = next((one for one in its if take_time < one.span.end), its[-1])
    if shift and shift.is_fixed:
        across, down = MIDDLE
    else:
        path = None
        if geometry.follows or zoom > 1:
            opening, haste = geometry_at(project, shot, span.start), max(float(shot.speed), 1.0)
            people = project.finish.frames_people
            path = _path(Sightings.of(project), shot.camera, span, opening, zoom, haste, people)
        across, down = geometry.within_lens(path.at(float(take_time)) if path else geometry.middle, zoom)
    centre = (across + shift.across, down + shift.down) if shift else (across, down)
    return Crop(centre, zoom, geometry.trim)


def geometry_at(project: Project, shot: Shot, take_time: Fraction) -> Geometry:
    return geometry_of(project, shot_camera(project, shot).clip_at(take_time), output_size(project))


def shift_at(project: Project, shot: Shot, take_time: Fraction) -> CropShift | None:
    """The user's framing there."""
    parts = _parts(project, shot)
    return next((shift for end, shift in parts if take_time < end), parts[-1][1])


def is_zoomed(project: Project, shot: Shot, clip: Clip) -> bool:
    """Whether a zoom or a lens's border takes any of this clip's picture away, anywhere in the shot."""
    trim = geometry_of(project, clip, output_size(project)).trim
    return any(
        one.zoom > trim for _, shift in _parts(project, shot) for one in _stretches(project, shot, shift)
    )


def any_zoomed(project: Project) -> bool:
    return any(
        is_zoomed(project, shot, clip)
        for shot in project.shots
        for clip, _ in by_clip(shot_camera(project, shot), shot.span, shot.rate)
    )


def punched_in(project: Project) -> int:
    """How many shots have a punch-in that Cutaway proposed."""
    return sum(
        any(one.reason for _, shift in _parts(project, shot) for one in _stretches(project, shot, shift))
        for shot in project.shots
    )


def framing_reason(project: Project, shot: Shot) -> str:
    """Why the shot is framed as it is. Empty where there is nothing to explain."""
    geometry, reasons = geometry_at(project, shot, shot.span.start), []
    for _, shift in _parts(project, shot):
        if shift and (shift.zoom != 1 or geometry.fills or shift.is_fixed):
            enlarged = ", which enlarges the picture" * (shift.zoom > max(geometry.sharpest_zoom, 1))
            reasons.append(f"You framed this at {shift.zoom:.0%}{enlarged}.")
        else:
            reasons += [one.reason for one in _stretches(project, shot, shift)]
            reasons += ["The lens's black border is cropped away."] * (geometry.trim < 1)
    return " ".join(filter(None, dict.fromkeys(reasons)))


def needs_analysis(project: Project, *, try_again: bool = False) -> dict[Clip, list[int]]:
    """The clips that must be analysed for the crop, each with the source seconds that lack a sighting.

    A crop that does not follow the subject needs no sightings. It does need each file's aspect ratio after
    rotation, which only a decoded frame gives. `try_again` adds the seconds in which people could not be
    looked for.
    """
    finish, sightings, size = project.finish, Sightings.of(project), output_size(project)
    if not (is_cropped(project) or finish.frames_people or any(shift.zoom != 1 for shift in finish.shifts)):
        return {}
    punches_in, try_again = finish.frames_people and finish.punch_in, try_again and finish.frames_people

    def is_followed(clip: Clip) -> bool:
        return finish.preset.crops or (
            punches_in and geometry_of(project, clip, size).sharpest_zoom >= LEAST_ZOOM
        )

    # Every edit asks, so the shots of a camera that needs nothing are not gone through.
    cameras = {
        camera.name
        for camera in project.picture_cameras
        if any(is_followed(clip) or not sightings.subject(clip) for clip in camera.clips)
    }
    wanted: dict[Clip, set[int]] = {}
    for shot in (shot for shot in project.shots if shot.camera in cameras):
        for clip, unseen in _unseen(sightings, shot.camera, shot.span, try_again):
            seconds = unseen if unseen and is_followed(clip) else set()
            if seconds or not sightings.subject(clip):
                wanted.setdefault(clip, set()).update(seconds)
    return {clip: sorted(seconds) for clip, seconds in wanted.items()}


def with_subjects(project: Project, found: tuple[Subject, ...]) -> Project:
    if not found:
        return project
    subjects = {subject.identity: subject for subject in project.finish.subjects}
    for subject in found:
        both = (*subjects.get(subject.identity, subject).sightings, *subject.sightings)
        sightings = {sighting.second: sighting for sighting in both}
        subjects[subject.identity] = replace(
            subject, sightings=tuple(map(sightings.__getitem__, sorted(sightings)))
        )
    return replace(project, finish=replace(project.finish, subjects=tuple(subjects.values())))


@lru_cache(maxsize=8192)
def _unseen(sightings: Sightings, camera: str, span: Span, try_again: bool) -> list[tuple[Clip, set[int]]]:
    return [
        (clip, set(seconds) - {one.second for one in seen if not (try_again and one.people is None)})
        for clip, seconds, seen in sightings.by_clip(camera, span)
    ]


def _parts(project: Project, shot: Shot) -> list[tuple[Fraction, CropShift | None]]:
    """The user's framings of a shot, each with the take time at which it ends.

    There is one, unless the shot's cuts have moved far since. Each framing then stays with its own moment.
    """
    found = [
        (part, shift)
        for shift in project.finish.shifts
        if shift.camera == shot.camera and (part := shift.span.overlap(shot.span))
    ]
    if found and not project.finish.frames_people and all(shift.zoom == 1 for _, shift in found):
        return [(shot.span.end, max(found, key=lambda one: one[0].duration)[1])]  # As in format 1.
    parts, reached = list[tuple[Fraction, CropShift | None]](), shot.span.start
    for part, shift in sorted(found, key=lambda one: one[0]):
        if 2 * part.duration >= min(shift.span.duration, shot.span.duration):  # Not just a neighbour's edge.
            parts += [(part.start, None)] * _is_far(part.start - reached, shot) + [(part.end, shift)]
            reached = part.end
    return parts + [(shot.span.end, None)] * (not parts or _is_far(shot.span.end - reached, shot))


def _is_far(growth: Fraction, shot: Shot) -> bool:
    return growth > _GROWTH_SECONDS and 3 * growth > shot.span.duration


def _stretches(project: Project, shot: Shot, shift: CropShift | None) -> list[Stretch]:
    if not project.finish.frames_people:
        return [Stretch(shot.span, shift.zoom if shift else 1.0)]
    if shift:
        return [Stretch(span, shift.zoom) for span in scenes(project, shot.span)]
    return stretches(project, shot, output_size(project))


@lru_cache(maxsize=32)
def _path(
    sightings: Sightings, camera: str, span: Span, geometry: Geometry, zoom: float, haste: float, people: bool
) -> CropPath | None:
    if not (seen := sightings.during(camera, span)):
        return None
    if not people:
        return path_after_movement(seen, geometry.shares(zoom), haste)
    is_close_up = sightings.camera(camera, span).role is Role.EGO
    return path_after_people(
        seen, geometry.shares(zoom), haste, aspect=geometry.aspect, is_close_up=is_close_up
    )
