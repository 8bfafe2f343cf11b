"""What the panels share."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLayout, QScrollArea, QTabWidget, QWidget

from app.edit.project import Project
from ui.session import Session
from ui.widgets import configured, widget_with


class Panel(QScrollArea):
    """A subclass lays itself out with `set_contents`, and fills itself in `show_project`.

    `show_project` is not called while the panel is hidden, and is called once for a burst of changes.
    """

    def __init__(self, title: str, session: Session) -> None:
        super().__init__(widgetResizable=True)
        configured(self, accessibleName=title, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.title, self._session = title, session
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(300)
        self._is_on_top = False
        self._due = QTimer(self, singleShot=True, interval=0)
        self._due.timeout.connect(self._catch_up)
        session.changed.connect(self.refresh)

    def set_contents(self, layout: QLayout) -> None:
        layout.setContentsMargins(10, 8, 10, 8)
        self.setWidget(widget_with(layout))

    def refresh(self) -> None:
        if self._is_on_top:
            self._due.start()

    def set_on_top(self, is_on_top: bool) -> None:
        self._is_on_top = is_on_top
        if not is_on_top:
            _release_focus(self)
        self.setEnabled(is_on_top)  # Qt moves a covered panel off screen, where Tab would still reach it.
        self.refresh()

    def take_focus(self) -> None:
        controls = (
            child for child in self.findChildren(QWidget) if child.focusPolicy() & Qt.FocusPolicy.TabFocus
        )
        if first := next((child for child in controls if child.isVisible() and child.isEnabled()), None):
            first.setFocus(Qt.FocusReason.TabFocusReason)

    def show_project(self, project: Project) -> None:
        raise NotImplementedError

    def _catch_up(self) -> None:
        if self._session.is_open:
            self.show_project(self._session.project)


class PanelGroup(QTabWidget):
    """Panels that share one tab, so that the tabs fit a small screen. Each is a page, under its name here."""

    def __init__(self, title: str, pages: Mapping[str, Panel]) -> None:
        super().__init__(documentMode=True)
        configured(self, accessibleName=title)
        self.title, self.panels, self._is_on_top = title, list(pages.values()), False
        for name, panel in pages.items():
            self.addTab(panel, name)
        self.tabBar().setExpanding(False)
        self.tabBarClicked.connect(lambda: _release_focus(self))
        self.currentChanged.connect(lambda: self.set_on_top(self._is_on_top))

    def set_on_top(self, is_on_top: bool) -> None:
        self._is_on_top = is_on_top
        for panel in self.panels:
            panel.set_on_top(is_on_top and panel is self.currentWidget())
        self.setEnabled(is_on_top)


def _release_focus(panel: QWidget) -> None:
    """Or Qt would pass it on to the next control, which would then take Space and the arrows."""
    if (focused := panel.focusWidget()) and focused.hasFocus():
        focused.clearFocus()
