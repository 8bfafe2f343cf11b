"""Where each lane of the timeline lies."""

from collections.abc import Collection
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from app.edit.project import Project

GUTTER = 104
SOURCES_GUTTER = 216  # With room for a source's mute, solo and gain.
RIGHT_MARGIN = 10
_GAP = 2
_HINT_HEIGHT = 18
_SPARES_HEIGHT = 14
_LEAST_SOURCE_HEIGHT = 16  # That of its buttons.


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
    sound: QRectF  # All of it, whether as one lane or as the sources'.
    sources: dict[int, QRectF]  # By their numbers.
    spares: QRectF  # Names the sources that have no lane.
    hint: QRectF  # Says what the mouse would do. Only for the film.

    @classmethod
    def laid_out(
        cls,
        project: Project,
        width: int,
        height: int,
        *,
        film: bool,
        sources: Collection[int],
        has_spares: bool,
    ) -> Lanes:
        names, top, left = [camera.name for camera in project.picture_cameras], 3, gutter(sources)

        def lane(lane_height: float) -> QRectF:
            nonlocal top
            rect = QRectF(left, top, max(width - left - RIGHT_MARGIN, 1), max(int(lane_height), 0))
            top += int(rect.height()) + _GAP * (lane_height > 0)
            return rect

        overview, ruler, shots = lane(8), lane(20), lane(28)
        several, hint, spares = (
            len(names) > 1,
            _HINT_HEIGHT * film,
            _SPARES_HEIGHT * bool(sources and has_spares),
        )
        if film:
            pictures, keeps, cameras, views = 1.8, 1.1, [], 0.9 * several
        else:
            pictures, keeps, cameras, views = 0, 1.2 if several else 1.6, names, 0
        shares = [share for share in (pictures, keeps, *[1] * len(cameras), views) if share]
        sounds = len(sources) or int(bool(project.sound))
        room = height - top - hint - spares - _GAP * (len(shares) + sounds)
        sound = room * 0.8 / (sum(shares) + 0.8 * sounds)
        if sources:  # Very many sources give up their least height, and leave the pictures a third.
            sound = max(sound, min(_LEAST_SOURCE_HEIGHT, room * 2 / 3 / sounds))
        unit = (room - sound * sounds) / sum(shares)
        upper = (
            lane(pictures * unit),
            lane(keeps * unit),
            {name: lane(unit) for name in cameras},
            lane(views * unit),
        )
        heard = [lane(sound * bool(sounds)) for _ in range(max(sounds, 1))]
        whole = QRectF(heard[0].topLeft(), heard[-1].bottomRight())
        return cls(
            overview,
            ruler,
            shots,
            *upper,
            whole,
            dict(zip(sources, heard, strict=False)),
            lane(spares),
            lane(hint),
        )


def gutter(sources: Collection[int]) -> int:
    """The width of what stands to the left of the lanes."""
    return SOURCES_GUTTER if sources else GUTTER
