"""The timeline's context menu: what can be done to the shot or the range under the pointer."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from ui.session import Session
from ui.speeds import SPEEDS, speed_action

_REVIEW = "accept", "runner_up", "drop", "unlock"
_FILM = (
    _REVIEW,
    ("split", "merge", "trim_start", "trim_end"),
    ("select_shot", "earlier", "later", "slip_left", "slip_right"),
    ("insert", "marker", "switch_view"),
)
_FOOTAGE = (
    _REVIEW,
    ("keep", "restore", "insert"),
    ("split", "merge", "earlier", "later"),
    ("marker", "switch_view"),
)


def context_menu(parent: QWidget, session: Session, actions: Mapping[str, QAction]) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    several = len(session.project.picture_cameras) > 1
    for group in _FILM if session.shows_film else _FOOTAGE:
        menu.addActions([actions[name] for name in group if name != "runner_up" or several])
        if group is _REVIEW:
            menu.addMenu("Speed").addActions(
                [actions[name] for name in (*map(speed_action, SPEEDS), "type_speed")]
            )
        menu.addSeparator()
    for action in menu.actions():
        action.setShortcutVisibleInContextMenu(True)
    return menu
