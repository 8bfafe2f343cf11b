"""The user's own framing of a shot.

`at` is the take time that the user sees, and by default the shot's middle. Places and distances are in widths
and heights of the export's frame.
"""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from app.base.errors import EditError
from app.edit.decisions import Shot, Status, laid_over
from app.edit.finish import ZOOM_RANGE, CropShift
from app.edit.output.crop_geometry import MIDDLE, Geometry, Pair
from app.edit.output.framing import crop_with, geometry_at, shift_at
from app.edit.project import Project


class _View(NamedTuple):
    """A shot's framing at one moment."""

    at: Fraction
    geometry: Geometry
    shift: CropShift | None
    centre: Pair
    zoom: float

    @property
    def goes_on_following(self) -> bool:
        """Only where the film's shape needs it. Elsewhere the user's framing stands still."""
        return self.geometry.follows and not (self.shift and self.shift.is_fixed)

    def place(self, in_frame: Pair) -> Pair:
        """In the camera's picture."""
        (x, y), (width, height) = self.centre, self.geometry.frame_extent(self.zoom)
        return x + (in_frame[0] - 0.5) * width, y + (in_frame[1] - 0.5) * height

    def zoomed(self, by: float) -> float:
        zoom = round(min(max(self.zoom * by, self.geometry.trim, ZOOM_RANGE[0]), ZOOM_RANGE[1]), 4)
        # It stops at 1 on the way past, since a shot with no zoom can be copied without loss.
        return 1.0 if abs(zoom - 1) < 0.001 or (zoom - 1) * (self.zoom - 1) < 0 else zoom


def can_move(project: Project, shot: Shot, at: Fraction | None = None) -> bool:
    view = _view(project, shot, at)
    return view.geometry.fills or view.zoom > view.geometry.trim


def shift_crop(
    project: Project, shot: Shot, *, across: float, down: float, at: Fraction | None = None
) -> Project:
    """Move a shot's crop right and down, up to the picture's edge."""
    if not can_move(project, shot, at):
        raise EditError(
            "Nothing is cropped. Zoom in first, choose the vertical or square preset, or fill the frame."
        )
    view = _view(project, shot, at)
    return _reframed(project, shot, view, view.place((0.5 + across, 0.5 + down)), view.zoom)


def zoom_crop(
    project: Project, shot: Shot, *, by: float, at: Fraction | None = None, about: Pair = MIDDLE
) -> Project:
    """Multiply a shot's zoom. The point `about` stays where it is, unless the crop follows the subject."""
    view = _view(project, shot, at)
    if (zoom := view.zoomed(by)) == view.zoom:
        return project
    if view.goes_on_following:
        moved = (view.shift.across, view.shift.down) if view.shift else (0.0, 0.0)
        return _set(project, shot, CropShift(shot.camera, shot.span, *moved, zoom))
    across, down = (0.5 + (place - 0.5) * (1 - view.zoom / zoom) for place in about)
    return _reframed(project, shot, view, view.place((across, down)), zoom)


def crop_to_box(
    project: Project, shot: Shot, *, middle: Pair, size: float, at: Fraction | None = None
) -> Project:
    """Zoom in until a box of the frame's own shape fills the frame."""
    view = _view(project, shot, at)
    return _reframed(project, shot, view, view.place(middle), view.zoomed(1 / size))


def unzoom(project: Project, shot: Shot, at: Fraction | None = None) -> Project:
    """No zoom, even where Cutaway proposes one."""
    view = _view(project, shot, at)
    if view.goes_on_following and view.zoom != 1:
        return _set(project, shot, CropShift(shot.camera, shot.span, 0, 0))
    return project if view.zoom == 1 else _reframed(project, shot, view, view.geometry.middle, 1.0)


def reset_crop(project: Project, shot: Shot) -> Project:
    """Back to what Cutaway proposes."""
    shifts = tuple(
        replace(shift, span=rest)
        for shift in project.finish.shifts
        for rest in shift.span.without([shot.span] if shift.camera == shot.camera else [])
    )
    return replace(project, finish=replace(project.finish, shifts=shifts))


def framing_people(project: Project) -> Project:
    """With the framing of a new project. A crop that the user moved stays where it was, and stands still."""
    if project.finish.frames_people:
        return project
    framed = project
    for shot in project.shots if project.finish.shifts else ():
        view = _view(project, shot, None)
        if view.shift and view.goes_on_following:
            across, down = (round(place - 0.5, 4) for place in view.centre)
            fixed = CropShift(shot.camera, shot.span, across, down, view.zoom, is_fixed=True)
            framed = _with_shift(framed, shot, fixed)
    return replace(framed, finish=replace(framed.finish, frames_people=True, subjects=()))


def _view(project: Project, shot: Shot, at: Fraction | None) -> _View:
    at = at if at is not None and at in shot.span else (shot.span.start + shot.span.end) / 2
    geometry, shift = geometry_at(project, shot, at), shift_at(project, shot, at)
    crop = crop_with(project, shot, at, shift)
    return _View(at, geometry, shift, geometry.within_picture(crop.centre, crop.zoom), crop.zoom)


def _reframed(project: Project, shot: Shot, view: _View, centre: Pair, zoom: float) -> Project:
    unmoved = CropShift(shot.camera, shot.span, 0, 0, zoom, is_fixed=not view.goes_on_following)
    x, y = view.geometry.within_picture(centre, zoom)
    from_x, from_y = crop_with(project, shot, view.at, unmoved).centre
    return _set(project, shot, replace(unmoved, across=round(x - from_x, 4), down=round(y - from_y, 4)))


def _set(project: Project, shot: Shot, shift: CropShift) -> Project:
    """A framing belongs to one camera, so this locks the shot's. What is kept of it stays free."""
    if len(project.picture_cameras) > 1 and not shot.angle.status.locked:
        accepted = replace(shot.angle, span=shot.span, status=Status.ACCEPTED)
        project = replace(project, angles=laid_over(project.angles, [accepted]))
    return _with_shift(project, shot, shift)


def _with_shift(project: Project, shot: Shot, shift: CropShift) -> Project:
    shifts = (*reset_crop(project, shot).finish.shifts, shift)
    return replace(project, finish=replace(project.finish, shifts=shifts))
