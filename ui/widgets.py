"""Small widgets made the same way everywhere. Text from the user is never read as markup."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

MENU_BUTTON_STYLE = (
    "QPushButton { padding: 2px 22px 2px 10px; margin-right: 4px }"  # With room for its arrow.
)
Part = QWidget | QLayout | None  # None is a stretch.


def configured[Widget: QWidget](widget: Widget, **properties: object) -> Widget:
    """Sets Qt properties. PySide's constructors take inherited ones too, but its type stubs deny it."""
    for name, value in properties.items():
        is_declared = widget.setProperty(name, value)
        assert is_declared, name
    return widget


def check_box(text: str, clicked: Callable[[bool], object]) -> QCheckBox:
    made = configured(QCheckBox(escape_ampersands(text)), focusPolicy=Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: clicked(made.isChecked()))
    return made


def label(text: str = "", kind: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("kind", kind)
    return made


def button(text: str, run: Callable[[], object], *, primary: bool = False) -> QPushButton:
    """Clicking it does not take the keyboard focus from the timeline."""
    made = configured(
        QPushButton(escape_ampersands(text), autoDefault=False), focusPolicy=Qt.FocusPolicy.TabFocus
    )
    made.setProperty("primary", primary)
    made.clicked.connect(lambda: run())
    return made


class ActionButton(QPushButton):
    """Shows its action's shortcut, so that those who click it learn the key."""

    def __init__(self, action: QAction, text: str, *, primary: bool = False, with_key: bool = True) -> None:
        super().__init__()
        configured(self, focusPolicy=Qt.FocusPolicy.TabFocus, accessibleName=action.text())
        self._action, self._text, self._with_key = action, text, with_key
        self.setProperty("primary", primary)
        self.clicked.connect(action.trigger)
        action.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        key = self._action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        self.setText(escape_ampersands(f"{self._text}  ({key})" if key and self._with_key else self._text))
        self.setToolTip(self._action.toolTip())
        self.setEnabled(self._action.isEnabled())


def tool_button(action: QAction) -> QToolButton:
    made = configured(QToolButton(), focusPolicy=Qt.FocusPolicy.TabFocus)
    made.setDefaultAction(action)
    made.setAccessibleName(action.text())
    return made


def menu_button(text: str, actions: Sequence[QAction]) -> QPushButton:
    made = configured(QPushButton(text), focusPolicy=Qt.FocusPolicy.TabFocus)
    made.setStyleSheet(MENU_BUTTON_STYLE)
    made.setMenu(QMenu(made))
    made.menu().addActions(actions)
    return made


def combo(name: str, chosen: Callable[[], object] = lambda: None) -> QComboBox:
    made = configured(
        QComboBox(minimumContentsLength=8), focusPolicy=Qt.FocusPolicy.TabFocus, accessibleName=name
    )
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.activated.connect(lambda: chosen())
    return made


def fill_combo(box: QComboBox, choices: Iterable[tuple[str, object]], current: object) -> None:
    """Values are wrapped, so that Qt hands them back unconverted: read them with `combo_value`."""
    with QSignalBlocker(box):
        box.clear()
        for text, value in choices:
            box.addItem(text, lambda value=value: value)
            if value == current:
                box.setCurrentIndex(box.count() - 1)


def combo_value(box: QComboBox) -> Any:
    return box.currentData()() if box.count() else None


def row(*parts: Part, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin)


def column(*parts: Part, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin)


def widget_with(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def escape_ampersands(text: str) -> str:
    """For buttons and menus, where one ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>"


def _filled[Box: QBoxLayout](box: Box, parts: Iterable[Part], margin: int) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box
