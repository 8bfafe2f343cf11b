"""The list of takes, in which one can be dragged to another place."""

from bisect import bisect_left

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QTreeView

from ui.theme import theme
from ui.widgets import configured


class FootageTree(QTreeView):
    """It follows the mouse itself. With Qt's own drag and drop, it would take the files dropped on it."""

    moved = Signal(int, int)  # From one place among the takes to another.

    def __init__(self) -> None:
        super().__init__(uniformRowHeights=True, indentation=14, headerHidden=True)
        configured(self, accessibleName="Takes, cameras and clips", focusPolicy=Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._held: tuple[int, QPoint] | None = None  # A take's place, and where it was picked up.
        self._gap: int | None = None  # It would go before the take at this place.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        index = self.indexAt(point := event.position().toPoint())
        is_take = index.isValid() and not index.parent().isValid()
        self._held = (index.row(), point) if is_take and event.button() is Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._held:
            super().mouseMoveEvent(event)
            return
        y = round(event.position().y())
        if self._gap is not None or abs(y - self._held[1].y()) >= QApplication.startDragDistance():
            beyond = min(y - 12, 0) or max(y + 12 - self.viewport().height(), 0)
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + beyond)
            places = range(self.model().rowCount())
            self._gap = bisect_left(places, y, key=lambda place: self._take_rect(place).center().y())
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, gap, self._held, self._gap = self._held, self._gap, None, None
        if held and gap is not None:
            self.viewport().update()
            if (to := gap - (gap > held[0])) != held[0]:
                self.moved.emit(held[0], to)
        else:
            super().mouseReleaseEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._gap is not None:
            last = self.model().rowCount() - 1
            y = self._take_rect(self._gap).top() if self._gap <= last else self._bottom_of(last)
            with QPainter(self.viewport()) as painter:
                painter.fillRect(QRect(0, y - 1, self.viewport().width(), 3), QColor(theme().accent))

    def _take_rect(self, place: int) -> QRect:
        return self.visualRect(self.model().index(place, 0))

    def _bottom_of(self, place: int) -> int:
        index = self.model().index(place, 0)
        while (below := self.indexBelow(index)).isValid():
            index = below
        return self.visualRect(index).bottom()
