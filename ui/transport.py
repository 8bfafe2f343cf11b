"""The bar between the monitors and the timeline."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QTabBar, QWidget

from app.base.time import clock_text, frame_text
from ui.actions import Actions
from ui.monitors.player import Player
from ui.session import Session
from ui.theme import icon
from ui.widgets import ActionButton, configured, label, row, tool_button, tooltip


class Transport(QWidget):
    def __init__(self, session: Session, player: Player, actions: Actions) -> None:
        super().__init__()
        self._session, self._player, self._actions = session, player, actions
        self.timecode, self._in_cut = label(kind="heading"), label(kind="dim")
        for text in (self.timecode, self._in_cut):
            text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.timecode.setAccessibleName("Time of the playhead")
        self.timecode.setFixedWidth(self.timecode.fontMetrics().horizontalAdvance("00:00:00:00") + 10)
        self._in_cut.setFixedWidth(
            self._in_cut.fontMetrics().horizontalAdvance("film 0:00:00.0 / 0:00:00.0 −16×")
        )

        self.switch = configured(
            QTabBar(), accessibleName="Timeline shown", focusPolicy=Qt.FocusPolicy.TabFocus
        )
        self.switch.setUsesScrollButtons(False)
        for name in ("Footage", "Film"):
            self.switch.addTab(name)
        self.switch.currentChanged.connect(lambda index: session.show_film(bool(index)))
        session.view_changed.connect(lambda: self.switch.setCurrentIndex(session.shows_film))
        actions["switch_view"].changed.connect(self._explain_switch)
        self._explain_switch()

        def tools(*names: str) -> list[QWidget]:
            return [tool_button(actions[name]) for name in names]

        layout = row(
            self.switch,
            self.timecode,
            self._in_cut,
            *tools("cut_back", "frame_back", "play", "frame_on", "cut_on"),
            None,
            *tools("undo", "redo"),
            None,
            *tools("split", "mark_in", "mark_out", "keep", "insert", "drop", "marker", "snap"),
            None,
            *tools("zoom_out", "zoom_in", "fit"),
            None,
            *tools("save"),
            ActionButton(actions["export"], "Export…", primary=True, with_key=False),
        )
        layout.setContentsMargins(8, 3, 10, 2)
        layout.setSpacing(3)
        layout.insertSpacing(1, 8)
        self.setLayout(layout)
        for signal in (session.changed, session.playhead_moved, player.state_changed):
            signal.connect(self._show_time)
        player.state_changed.connect(
            lambda: actions["play"].setIcon(icon("pause" if player.speed else "play"))
        )

    def _explain_switch(self) -> None:
        key = self._actions["switch_view"].shortcut().toString()
        for index, text in enumerate(("All that was filmed", "Only what is kept, as it plays")):
            self.switch.setTabToolTip(index, tooltip(text + f" ({key})" * bool(key)))

    def _show_time(self) -> None:
        if self._session.is_open:
            session, speed = self._session, self._player.speed
            self.timecode.setText(frame_text(session.shown_playhead, session.project.timeline.rate))
            position = clock_text(session.place.output_time) if session.shot else "–"
            self._in_cut.setText(
                f"film {position} / {clock_text(session.project.output_duration)}"
                + f" {speed}×" * (speed not in (0, 1))
            )
