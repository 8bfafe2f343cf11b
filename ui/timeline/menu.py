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
_SOUND = (
    ("give", "give_back"),
    ("mute", "solo", "end_solo", "name_speaker"),
    ("all_sources", "explain_mix", "mix_all"),
)


def context_menu(
    parent: QWidget, session: Session, actions: Mapping[str, QAction], *, on_sound: bool
) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    several = len(session.project.picture_cameras) > 1
    groups = _FILM if session.shows_film else _FOOTAGE
    for group in (*_SOUND, _REVIEW) if on_sound else groups:
        menu.addActions([actions[name] for name in group if name != "runner_up" or several])
        if group is _REVIEW:
            menu.addActions([actions["bring_back"]] * session.project.reel_taste.clean)
            menu.addMenu("Speed").addActions(
                [actions[name] for name in (*map(speed_action, SPEEDS), "type_speed")]
            )
        menu.addSeparator()
    for action in menu.actions():
        action.setShortcutVisibleInContextMenu(True)
    return menu
