"""The bar between the monitors and the timeline."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QWidget

from app.base.time import clock_text, frame_text
from ui.actions import Actions
from ui.monitors.player import Player
from ui.session import Session
from ui.theme import icon
from ui.widgets import ActionButton, label, row, tool_button


class Transport(QWidget):
    def __init__(self, session: Session, player: Player, actions: Actions) -> None:
        super().__init__()
        self._session, self._player, self._actions = session, player, actions
        self.timecode, self._in_cut = label(kind="heading"), label(kind="dim")
        for text in (self.timecode, self._in_cut):
            text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.timecode.setAccessibleName("Time in the take")
        self.timecode.setFixedWidth(self.timecode.fontMetrics().horizontalAdvance("00:00:00:00") + 10)
        self._in_cut.setFixedWidth(
            self._in_cut.fontMetrics().horizontalAdvance("cut 0:00:00.0 / 0:00:00.0 −16×")
        )

        def tools(*names: str) -> list[QWidget]:
            return [tool_button(actions[name]) for name in names]

        layout = row(
            self.timecode,
            self._in_cut,
            *tools("cut_back", "frame_back", "play", "frame_on", "cut_on"),
            None,
            *tools("undo", "redo"),
            None,
            *tools("split", "mark_in", "mark_out", "keep", "drop", "marker", "snap"),
            None,
            *tools("zoom_out", "zoom_in", "fit"),
            None,
            *tools("save"),
            ActionButton(actions["export"], "Export…", primary=True, with_key=False),
        )
        layout.setContentsMargins(8, 3, 10, 2)
        layout.setSpacing(3)
        self.setLayout(layout)
        for signal in (session.changed, session.playhead_moved, player.state_changed):
            signal.connect(self._show_time)
        player.state_changed.connect(
            lambda: actions["play"].setIcon(icon("pause" if player.speed else "play"))
        )

    def _show_time(self) -> None:
        if self._session.is_open:
            session, speed = self._session, self._player.speed
            project, time, shot = session.project, session.playhead, session.shot
            self.timecode.setText(frame_text(time, project.timeline.rate))
            position = clock_text(shot.output_start + time - shot.span.start) if shot else "–"
            self._in_cut.setText(
                f"cut {position} / {clock_text(project.output_duration)}"
                + f" {speed}×" * (speed not in (0, 1))
            )
