"""The rows of the Footage panel: what each says, and how it is drawn."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from app.base.time import Span, clock_text, merged, total_duration
from app.edit.order import takes_as_played
from app.edit.project import Project
from app.edit.shoot import Usage
from app.edit.take import Camera, Clip, Sync
from ui.takes import Part, take_names
from ui.theme import faded, icon, theme

PICTURE = QSize(64, 36)
_SYNC = {
    Sync.REFERENCE: "reference",
    Sync.GIVEN: "as given",
    Sync.UNSURE: "sync unsure",
}


@dataclass
class Row:
    part: Part
    title: str
    subtitle: str
    camera: Camera  # Whose picture stands for the row.
    clips: list[Clip]
    within: Span  # The take, since a recorder's clip may outlast it.
    is_synced: bool  # Whether the take has anything else to be in sync with.
    children: list[Row] = field(default_factory=list)

    @cached_property
    def spans(self) -> list[Span]:
        return merged(part for clip in self.clips if (part := clip.span.overlap(self.within))) or [
            self.within
        ]

    @property
    def is_unsure(self) -> bool:
        return any(clip.sync is Sync.UNSURE for clip in self.clips)

    def used(self, usage: Usage) -> float:
        """From 0 to 1. A recorder is used wherever anything is kept."""
        camera = self.part.camera if self.camera.picture else None
        return float(sum(usage.seconds(span, camera) for span in self.spans) / total_duration(self.spans))

    def facts(self, project: Project, usage: Usage) -> str:
        used = self.used(usage)
        if self.part.take in project.left_out:
            use = "left out"
        elif not self.camera.picture:
            use = "sound only"
        else:
            use = f"{max(used, 0.01):.0%} used" if used else "not used"
        how = (
            _SYNC.get(sync := self.clips[0].sync, f"by {sync}") if self.is_synced and self.part.camera else ""
        )
        how = _SYNC[Sync.UNSURE] if self.is_unsure else how
        return " · ".join(filter(None, (clock_text(total_duration(self.spans)), use, how)))

    def moment(self) -> tuple[Fraction, Fraction]:
        """When its picture is taken, and how much later it may be."""
        span = next(clip.span for clip in self.clips if clip.media.picture)
        return span.start + span.duration / 3, span.duration / 3


def rows_of(project: Project) -> list[Row]:
    """A row for each take, as they play. Under it are its cameras, and under a camera its several files."""
    in_take: defaultdict[int, defaultdict[str, list[Clip]]] = defaultdict(lambda: defaultdict(list))
    for camera in project.cameras:
        for clip in camera.clips:
            for take in clip.takes:
                in_take[take][camera.name].append(clip)
    names = take_names(project)
    return [_take_row(project, take, names[take], in_take[take]) for take in takes_as_played(project)]


def _take_row(project: Project, take: int, name: str, by_camera: Mapping[str, list[Clip]]) -> Row:
    def row(part: Part, title: str, subtitle: str, camera: Camera, clips: list[Clip]) -> Row:
        return Row(part, title, subtitle, camera, clips, project.takes[take], len(by_camera) > 1)

    cameras = []
    for camera_name, clips in by_camera.items():
        camera = project.camera(camera_name)
        files = f"{len(clips)} files" if len(clips) > 1 else clips[0].media.path.name
        cameras.append(row(Part(take, camera_name), camera_name, files, camera, clips))
        cameras[-1].children = [
            row(Part(take, camera_name, clip.media.path), clip.media.path.name, "", camera, [clip])
            for clip in (clips if len(clips) > 1 else ())
        ]
    filming = [one for one in cameras if one.camera.picture]
    held = filming[0].subtitle if len(cameras) == 1 else ", ".join(by_camera)
    whole = row(Part(take), name, held, filming[0].camera, [clip for one in cameras for clip in one.clips])
    # Only in a project of one camera would the camera's row say nothing new.
    whole.children = cameras if len(project.cameras) > 1 else cameras[0].children
    return whole


def paint_row(
    painter: QPainter,
    rect: QRect,
    row: Row,
    picture: QImage | None,
    facts: str,
    used: float,
    *,
    is_playing: bool,
) -> None:
    colours, metrics = theme(), painter.fontMetrics()
    frame = QRect(
        rect.left() + 2, rect.center().y() - PICTURE.height() // 2, PICTURE.width(), PICTURE.height()
    )
    painter.fillRect(frame, QColor("black" if row.camera.picture else colours.raised))
    if not row.camera.picture:
        icon("microphone-outline").paint(painter, frame.adjusted(0, 6, 0, -6))
    elif picture and not picture.isNull():
        fitted = QRect(frame.topLeft(), picture.size().scaled(PICTURE, Qt.AspectRatioMode.KeepAspectRatio))
        fitted.moveCenter(frame.center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(fitted, picture)
    if row.camera.picture:
        bar = QRectF(frame.left(), frame.bottom() + 2, frame.width(), 2)
        painter.fillRect(bar, faded(colours.dim, 0.3))
        painter.fillRect(QRectF(bar.left(), bar.top(), bar.width() * used, 2), QColor(colours.accent))

    def write(text: str, left: int, line: int, colour: str) -> int:
        """Gives the right edge of what it wrote."""
        box = QRect(
            left, rect.center().y() + (line - 1) * metrics.height(), rect.right() - 2 - left, metrics.height()
        )
        painter.setPen(QColor(colour))
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
        return painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text).right()

    left, plain, bold = frame.right() + 8, painter.font(), QFont(painter.font())
    bold.setBold(row.part.camera is None)
    painter.setFont(bold)
    right = write(row.title, left, 0, colours.accent if is_playing else colours.text)
    painter.setFont(plain)
    write(row.subtitle, right + 8, 0, colours.dim)
    write(facts, left, 1, colours.highlight if row.is_unsure else colours.dim)
