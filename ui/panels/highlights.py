"""The best moments, best first."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QListView

from app.base.time import Span, clock_text
from app.edit.decisions import Keep
from app.edit.project import Project
from app.edit.review import best_moments
from ui.panels.panel import Panel
from ui.session import Session
from ui.thumbnails import Thumbnails
from ui.timeline.painting import STATUS_SIGNS
from ui.widgets import column, configured, label

_PICTURE = QSize(80, 45)
_Index = QModelIndex | QPersistentModelIndex


class _Moments(QAbstractListModel):
    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._thumbnails = thumbnails
        self.project: Project | None = None
        self.keeps: list[Keep] = []

    def show(self, project: Project) -> None:
        self.beginResetModel()
        self.project, self.keeps = project, best_moments(project)
        self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.keeps)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        keep = self.keeps[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            when = f"{clock_text(keep.span.start)} · {float(keep.span.duration):.1f} s"
            return f"{index.row() + 1}.  {STATUS_SIGNS[keep.status]}{when}\n{keep.reason}"
        if role == Qt.ItemDataRole.DecorationRole:
            return self._picture(keep.span)
        return None

    def _picture(self, span: Span) -> QImage:
        assert self.project is not None
        time, leeway = span.start + span.duration / 3, span.duration / 3
        angle = self.project.angle_at(time)
        image = self._thumbnails.at(self.project.camera(angle.camera), time, leeway) if angle else None
        if image is None or image.isNull():
            image = QImage(_PICTURE, QImage.Format.Format_RGB32)
            image.fill(Qt.GlobalColor.black)
        size = _PICTURE * 2
        image = image.scaled(
            size, Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
        )
        image = image.copy(
            (image.width() - size.width()) // 2,
            (image.height() - size.height()) // 2,
            size.width(),
            size.height(),
        )
        image.setDevicePixelRatio(2)
        return image


class Highlights(Panel):
    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__("Best", session)
        self._model, self._note = _Moments(thumbnails), label(kind="dim", wrap=True)
        self.list = configured(
            QListView(uniformItemSizes=True, spacing=2), accessibleName="Highlights, best first"
        )
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setModel(self._model)
        self.list.clicked.connect(self._go_to)
        self.list.activated.connect(self._go_to)
        thumbnails.arrived.connect(self.list.viewport().update)
        self.set_contents(column(self._note, self.list))

    def show_project(self, project: Project) -> None:
        shown = self._model.project
        if not shown or shown.keeps is not project.keeps or shown.curves is not project.curves:
            self._model.show(project)
        whole = "The take's best moments. To make a reel of them, shorten Length in the Cut panel."
        nothing = "Nothing is kept. Lengthen the reel under Cut, or mark a range and keep it."
        self._note.setText(
            nothing if not project.keeps else whole if project.length is None else "The keeps, best first."
        )

    def _go_to(self, index: QModelIndex) -> None:
        keep, session = self._model.keeps[index.row()], self._session
        if shot := next((shot for shot in session.project.shots if shot.keep is keep), None):
            session.seek_film(shot.output_start)
        else:
            session.seek(keep.span.start)
