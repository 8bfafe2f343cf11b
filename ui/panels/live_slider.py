"""A slider that cuts again as it moves."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QSlider

from app.edit.project import Project
from ui.session import Session
from ui.widgets import configured


class LiveSlider(QSlider):
    """Dragging it previews the new cut. Releasing it commits that cut, as one step to undo."""

    def __init__(
        self, name: str, session: Session, low: int, high: int, recut: Callable[[Project, int], Project]
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        configured(self, minimum=low, maximum=high, accessibleName=name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._session, self._recut = session, recut
        self.commit: Callable[[int], object] = lambda value: session.edit(name, lambda p: recut(p, value))
        self._due = QTimer(self, singleShot=True, interval=15)
        self._due.timeout.connect(self._cut)
        self.valueChanged.connect(lambda: None if self._due.isActive() else self._due.start())
        self.sliderReleased.connect(self._cut)

    def follow(self, value: int) -> None:
        if not self.isSliderDown() and not self._due.isActive():
            with QSignalBlocker(self):
                self.setValue(value)

    def _cut(self) -> None:
        self._due.stop()
        if self.isSliderDown():
            self._session.preview(self._recut(self._session.committed, self.value()))
        else:
            self.commit(self.value())
