"""Where each lane of the timeline lies."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF

from app.edit.project import Project

GUTTER = 104
RIGHT_MARGIN = 10
_GAP = 2
_HINT_HEIGHT = 18


@dataclass(frozen=True)
class Lanes:
    """A lane that is not shown has no height."""

    overview: QRectF
    ruler: QRectF
    shots: QRectF
    pictures: QRectF  # Only for the film.
    keeps: QRectF  # With the highlight score.
    cameras: dict[str, QRectF]  # Only for the footage.
    views: QRectF  # The cameras' scores, in one lane. Only for the film.
    sound: QRectF
    hint: QRectF  # Says what the mouse would do. Only for the film.

    @classmethod
    def laid_out(cls, project: Project, width: int, height: int, *, film: bool) -> Lanes:
        names, top = [camera.name for camera in project.picture_cameras], 3

        def lane(lane_height: float) -> QRectF:
            nonlocal top
            rect = QRectF(GUTTER, top, max(width - GUTTER - RIGHT_MARGIN, 1), max(int(lane_height), 0))
            top += int(rect.height()) + _GAP * (lane_height > 0)
            return rect

        overview, ruler, shots = lane(8), lane(20), lane(28)
        several, sound, hint = len(names) > 1, 0.8 * bool(project.sound), _HINT_HEIGHT * film
        if film:
            pictures, keeps, cameras, views = 1.8, 1.1, [], 0.9 * several
        else:
            pictures, keeps, cameras, views = 0, 1.2 if several else 1.6, names, 0
        shares = [share for share in (pictures, keeps, *[1] * len(cameras), views, sound) if share]
        unit = (height - top - hint - _GAP * len(shares)) / sum(shares)
        return cls(
            overview,
            ruler,
            shots,
            lane(pictures * unit),
            lane(keeps * unit),
            {name: lane(unit) for name in cameras},
            lane(views * unit),
            lane(sound * unit),
            lane(hint),
        )
