"""Messages that stay until they are dismissed, without stopping the work."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from ui.widgets import button, column, configured, label, row

_MOST_SHOWN = 2


class Banners(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._column = column()
        self._column.setSpacing(0)
        self.setLayout(self._column)
        self._lasting: set[str] = set()
        self._shown: dict[str, QFrame] = {}

    @property
    def messages(self) -> list[str]:
        return list(self._shown)

    def say(
        self,
        message: str,
        choices: Mapping[str, Callable[[], object]] | None = None,
        close: str = "Dismiss",
        *,
        once: bool = False,
        lasting: bool = False,
    ) -> None:
        """With `once`, a choice also dismisses the message. A `lasting` one outlives `clear`."""
        self._lasting |= {message} if lasting else set()
        self.withdraw(message)
        text = label(message, wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        buttons = [
            button(name, run, primary=not index) for index, (name, run) in enumerate((choices or {}).items())
        ]
        for choice in buttons if once else ():
            choice.clicked.connect(lambda: self.withdraw(message))
        parts = row(text, *buttons, *([button(close, lambda: self.withdraw(message))] if close else []))
        parts.setContentsMargins(12, 4, 8, 4)
        parts.setStretch(0, 1)
        frame = self._shown[message] = configured(QFrame(), objectName="banner")
        frame.setLayout(parts)
        self._column.insertWidget(0, frame)
        self._show_newest()

    def clear(self) -> None:
        for message in set(self._shown) - self._lasting:
            self.withdraw(message)

    def withdraw(self, message: str) -> None:
        if frame := self._shown.pop(message, None):
            frame.hide()
            frame.deleteLater()
        self._show_newest()

    def _show_newest(self) -> None:
        for age, frame in enumerate(reversed(self._shown.values())):
            frame.setVisible(age < _MOST_SHOWN)
