"""Actions as records. One table of them makes the menus, the shortcuts and the list of shortcuts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QMainWindow,
    QMenu,
    QPlainTextEdit,
    QTabBar,
)

from ui.session import Session
from ui.settings import settings
from ui.theme import icon
from ui.widgets import escape_ampersands, tooltip


class Needs(Enum):
    NOTHING = auto()
    PROJECT = auto()  # One that is shown, even if it is still being analysed.
    SAVABLE = auto()
    EDITABLE = auto()


@dataclass(frozen=True)
class Action:
    name: str
    text: str
    keys: str  # Separated by spaces.
    run: Callable[..., object]
    needs: Needs = Needs.EDITABLE
    icon: str = ""
    checked: bool | None = None  # Unless None, the action is a switch, and `run` is told its state.
    menu: str = ""  # Such as "&Edit" or "&Edit/Cut to camera".
    starts_group: bool = False


def in_menu(menu: str, *groups: Sequence[Action]) -> list[Action]:
    """With a line before each group. Qt leaves out one that would begin a menu."""
    return [
        replace(action, menu=menu, starts_group=not place)
        for group in groups
        for place, action in enumerate(group)
    ]


class Actions(dict[str, QAction]):
    def __init__(self, window: QMainWindow, session: Session, table: Sequence[Action]) -> None:
        super().__init__()
        self.table, self._session = table, session
        self.menus: dict[str, QMenu] = {}
        menus = self.menus
        for action in table:
            made = self[action.name] = QAction(action.text, window, checkable=action.checked is not None)
            made.setChecked(bool(action.checked))
            made.triggered.connect(partial(_run, action, made))
            top, _, inner = action.menu.partition("/")
            menus[top] = menus.get(top) or window.menuBar().addMenu(top)
            if action.starts_group:
                menus[top].addSeparator()
            menus[action.menu] = menus.get(action.menu) or menus[top].addMenu(inner)
            menus[action.menu].addAction(made)
            window.addAction(made)  # So that its keys still work in full screen, where there are no menus.
        self._bind()
        session.changed.connect(self._follow_session)
        self._follow_session()

    def paint_icons(self) -> None:
        for action in self.table:
            if action.icon:
                self[action.name].setIcon(icon(action.icon))

    def rebind(self, name: str, key: QKeySequence) -> None:
        for other, action in self.items():
            if other != name and key in action.shortcuts():
                settings().setValue(
                    f"keys/{other}", " ".join(k.toString() for k in action.shortcuts() if k != key)
                )
        settings().setValue(f"keys/{name}", key.toString())
        self._bind()

    def restore_keys(self) -> None:
        settings().remove("keys")
        self._bind()

    def _bind(self) -> None:
        stored = settings()
        for action in self.table:
            keys = cast(str, stored.value(f"keys/{action.name}", action.keys, str)).split()
            self[action.name].setShortcuts([QKeySequence(key) for key in keys])
            self[action.name].setToolTip(tooltip(action.text + "".join(f" ({key})" for key in keys[:1])))

    def _follow_session(self) -> None:
        session = self._session
        met = {
            Needs.NOTHING: True,
            Needs.PROJECT: session.is_open,
            Needs.SAVABLE: session.savable,
            Needs.EDITABLE: session.editable,
        }
        enabled = {action.name: met[action.needs] for action in self.table}
        enabled["export"] = session.editable and bool(session.committed.keeps)
        history = session.history
        for name, step in (("undo", history and history.undo_name), ("redo", history and history.redo_name)):
            self[name].setText(escape_ampersands(f"{name.title()} {step or ''}".strip()))
            enabled[name] &= bool(step)
        for name, is_enabled in enabled.items():
            self[name].setEnabled(is_enabled)


class ControlsKeepTheirKeys(QObject):
    """A control reached with Tab gets the arrows, Space and Return, which otherwise drive the timeline."""

    _KINDS = (
        QAbstractButton,
        QAbstractItemView,
        QAbstractSlider,
        QAbstractSpinBox,
        QComboBox,
        QLineEdit,
        QPlainTextEdit,
        QTabBar,
    )
    _KEYS = frozenset(
        getattr(Qt.Key, f"Key_{name}")
        for name in ("Left", "Right", "Up", "Down", "Home", "End", "Space", "Return", "Enter")
    )

    def follow_focus(self, old: QObject | None, new: QObject | None) -> None:
        # A drop-down list needs to see these events itself.
        if isinstance(new, self._KINDS) and new.window().windowType() is not Qt.WindowType.Popup:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            event.type() is QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in self._KEYS
            # Alt with an arrow moves things, and means nothing to a list.
            and not (
                isinstance(watched, QAbstractItemView) and event.modifiers() & Qt.KeyboardModifier.AltModifier
            )
        ):
            plays = event.key() == Qt.Key.Key_Space and not isinstance(
                watched, QAbstractButton | QComboBox | QLineEdit
            )
            event.setAccepted(not plays)
            return True
        return False


def _run(action: Action, made: QAction, *_: object) -> None:
    action.run() if action.checked is None else action.run(made.isChecked())
