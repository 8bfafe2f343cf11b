"""A widget that shows one picture. Its surround is dark in either theme, as pictures are judged best so."""

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.base.errors import CutawayError
from ui.theme import DARK
from ui.widgets import configured

_BADGE_HEIGHT = 18
_LATE_MILLISECONDS = 2000
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class Screen(QWidget):
    resized = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        configured(self, accessibleName=name)
        self.image = QImage()
        self.note = ""  # Shown where there is no picture.
        self.is_late = False
        self._late_timer = QTimer(self, singleShot=True, interval=_LATE_MILLISECONDS)
        self._late_timer.timeout.connect(self._say_late)
        self.setMinimumSize(64, 36)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def box(self) -> QSize:
        """In device pixels."""
        return (QSizeF(self.size()) * self.devicePixelRatioF()).toSize()

    @property
    def picture_rect(self) -> QRectF:
        size = QSizeF(self.image.size()) / self.devicePixelRatioF()
        fitted = size.scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio)
        # Sides are rounded to even numbers, which is not worth blurring the picture for.
        size = size if 0 <= fitted.width() - size.width() <= 4 else fitted
        return QRectF(
            (self.width() - size.width()) // 2,
            (self.height() - size.height()) // 2,
            size.width(),
            size.height(),
        )

    def expect_picture(self) -> None:
        """If none comes soon, the screen says that the one it shows is not the one asked for."""
        if not self._late_timer.isActive():
            self._late_timer.start()

    def show_image(self, image: QImage) -> None:
        self._show(image, "")

    def show_note(self, note: str) -> None:
        self._show(QImage(), note)

    def show_result(self, result: QImage | CutawayError) -> None:
        self.show_image(result) if isinstance(result, QImage) else self.show_note(str(result))

    def _show(self, image: QImage, note: str) -> None:
        self._late_timer.stop()
        if not note or note != self.note or self.is_late:
            self.image, self.note, self.is_late = image, note, False
            self.update()

    def _say_late(self) -> None:
        self.is_late = True
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(DARK.base))
            if self.image.isNull():
                painter.setPen(QColor(DARK.dim))
                painter.drawText(self.rect().adjusted(8, 8, -8, -8), _CENTRED, self.note)
            else:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(self.picture_rect, self.image)
            self.paint_over(painter)
            if self.is_late and not self.note:
                painter.fillRect(self.rect(), QColor(0, 0, 0, 130))
                painter.setPen(QColor("white"))
                painter.drawText(self.rect(), _CENTRED, "Waiting for the decoder…")

    def paint_over(self, painter: QPainter) -> None:
        """For labels and borders."""

    def paint_badge(self, painter: QPainter, text: str, corner: Qt.Corner, fill: QColor, ink: QColor) -> None:
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, self.width() - 20)
        width = painter.fontMetrics().horizontalAdvance(text) + 10
        left = corner in (Qt.Corner.TopLeftCorner, Qt.Corner.BottomLeftCorner)
        top = corner in (Qt.Corner.TopLeftCorner, Qt.Corner.TopRightCorner)
        place = QRectF(
            4 if left else self.width() - 4 - width,
            4 if top else self.height() - 4 - _BADGE_HEIGHT,
            width,
            _BADGE_HEIGHT,
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawRoundedRect(place, 3, 3)
        painter.setPen(ink)
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
