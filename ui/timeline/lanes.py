"""Where each lane of the timeline lies."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF

from app.edit.project import Project

GUTTER = 104
RIGHT_MARGIN = 10
_GAP = 2


@dataclass(frozen=True)
class Lanes:
    overview: QRectF
    ruler: QRectF
    shots: QRectF
    keeps: QRectF
    cameras: dict[str, QRectF]
    sound: QRectF  # With no height, if the take is silent.

    @classmethod
    def laid_out(cls, project: Project, width: int, height: int) -> Lanes:
        names, top = [camera.name for camera in project.picture_cameras], 3

        def lane(lane_height: float) -> QRectF:
            nonlocal top
            rect = QRectF(GUTTER, top, max(width - GUTTER - RIGHT_MARGIN, 1), max(int(lane_height), 0))
            top += int(rect.height()) + _GAP
            return rect

        overview, ruler, shots = lane(8), lane(20), lane(28)
        sound_share = 0.8 if project.sound else 0
        keeps_share = 1.2 if len(names) > 1 else 1.6
        share = (height - top - _GAP * (len(names) + 2)) / (len(names) + keeps_share + sound_share)
        keeps = lane(keeps_share * share)
        return cls(
            overview, ruler, shots, keeps, {name: lane(share) for name in names}, lane(sound_share * share)
        )
