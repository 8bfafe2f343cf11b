"""The panels and the timeline round the monitors, in the places where the user left them."""

import zlib
from collections.abc import Sequence
from typing import cast

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from ui.panels.panel import Panel, PanelGroup
from ui.settings import settings
from ui.widgets import configured

_PANEL_WIDTH = 350
_RIGHT, _BOTTOM = Qt.DockWidgetArea.RightDockWidgetArea, Qt.DockWidgetArea.BottomDockWidgetArea


class Docks:
    def __init__(self, window: QMainWindow, tabs: Sequence[Panel | PanelGroup], timeline: QWidget) -> None:
        self._window = window
        self._tabs = {
            panel: tab for tab in tabs for panel in (tab.panels if isinstance(tab, PanelGroup) else [tab])
        }
        self.panels = list(self._tabs)
        # A layout that was stored with other tabs has no place for the new ones, so it is not restored.
        self._version = zlib.crc32(" ".join(tab.title for tab in tabs).encode()) >> 1
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        window.setDockOptions(window.dockOptions() | QMainWindow.DockOption.GroupedDragging)
        self._timeline = configured(
            QDockWidget("Timeline", features=QDockWidget.DockWidgetFeature.NoDockWidgetFeatures),
            objectName="Timeline",
        )
        self._timeline.setTitleBarWidget(QWidget())
        self._timeline.setWidget(timeline)
        window.addDockWidget(_BOTTOM, self._timeline)
        self._docks: dict[Panel | PanelGroup, QDockWidget] = {}
        for tab in tabs:
            dock = self._docks[tab] = configured(QDockWidget(tab.title), objectName=tab.title)
            dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetMovable)
            dock.setWidget(tab)
            dock.visibilityChanged.connect(tab.set_on_top)
            dock.dockLocationChanged.connect(self._update_title_bars)
            dock.topLevelChanged.connect(self._update_title_bars)
            window.addDockWidget(_RIGHT, dock)
            if tab is not tabs[0]:
                window.tabifyDockWidget(self._docks[tabs[0]], dock)
        self._shown = True
        self._state = cast(QByteArray, settings().value("docks", QByteArray()))
        self._hide()
        self._first_state = window.saveState(self._version)

    def set_shown(self, shown: bool) -> None:
        if shown and not self._shown:
            self._show()
        elif self._shown and not shown:
            self._state = self._window.saveState(self._version)
            self._hide()

    def bring_up(self, panel: Panel) -> None:
        if isinstance(tab := self._tabs[panel], PanelGroup):
            tab.setCurrentWidget(panel)
        self._docks[tab].raise_()

    def reset(self) -> None:
        self._window.restoreState(self._first_state, self._version)
        self._state = QByteArray()
        self._show()

    def remember(self) -> None:
        settings().setValue("docks", self._window.saveState(self._version) if self._shown else self._state)

    def _show(self) -> None:
        self._shown = True
        for dock in (self._timeline, *self._docks.values()):
            dock.show()
        if not self._window.restoreState(self._state, self._version):
            self.bring_up(self.panels[0])
            width = max(_PANEL_WIDTH, self._window.width() // 5)
            self._window.resizeDocks([next(iter(self._docks.values()))], [width], Qt.Orientation.Horizontal)
            self._window.resizeDocks(
                [self._timeline], [round(self._window.height() * 0.37)], Qt.Orientation.Vertical
            )
        self._update_title_bars()

    def _hide(self) -> None:
        self._shown = False
        for dock in (self._timeline, *self._docks.values()):
            dock.hide()

    def _update_title_bars(self) -> None:
        """Only a panel with no tab gets a title bar, since a tab names its panel and can be dragged."""
        for dock in self._docks.values():
            has_tab = bool(self._window.tabifiedDockWidgets(dock)) and not dock.isFloating()
            if has_tab != (dock.titleBarWidget() is not None):
                dock.setTitleBarWidget(QWidget() if has_tab else cast(QWidget, None))
