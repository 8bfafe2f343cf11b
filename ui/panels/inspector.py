"""The shot under the playhead: why it is there, and what to do about it."""

from collections.abc import Mapping
from itertools import compress
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QProgressBar

from app.base.time import clock_text
from app.edit.decisions import Shot
from app.edit.learning.lessons import lessons_of
from app.edit.output.framing import framing_reason
from app.edit.project import Project
from app.edit.review import locked_edges, unreviewed
from ui.panels.panel import Panel
from ui.session import Session
from ui.speeds import SPEEDS, speed_text
from ui.timeline.film_commands import FilmCommands
from ui.widgets import ActionButton, check_box, column, configured, label, row, widget_with


class Inspector(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Shot", session)
        self.heading, self.details = label(kind="title", wrap=True), label(kind="dim", wrap=True)
        self.reason, self.runner_up, self.left = (
            label(wrap=True),
            label(kind="dim", wrap=True),
            label(kind="heading"),
        )
        self._confidence = configured(
            QProgressBar(maximum=100, textVisible=False), accessibleName="Confidence"
        )
        self._confidence_text = label(kind="dim")
        self._choice = widget_with(column(row(self._confidence_text, self._confidence), self.runner_up))
        self.speed = configured(
            QComboBox(editable=True), accessibleName="Speed", toolTip="Choose a speed, or type one"
        )
        self.speed.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.speed.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.speed.addItems([speed_text(speed) for speed in SPEEDS])
        self.speed.activated.connect(self._set_speed)
        field = cast(QLineEdit, self.speed.lineEdit())
        field.setAccessibleName("Speed")
        # Return on a preset's text activates it already.
        field.returnPressed.connect(
            lambda: self._set_speed() if self.speed.findText(field.text()) < 0 else None
        )
        self._speed_row = widget_with(row(label("Speed", kind="dim"), self.speed))
        self.learned = label(kind="dim", wrap=True)
        self._shown: object = None
        self._learned_from: Project | None = None
        session.playhead_moved.connect(
            lambda: None if session.shot and session.shot is self._shown else self.refresh()
        )
        session.marks_changed.connect(self.refresh)
        session.view_changed.connect(self.refresh)

    def add_buttons(self, actions: Mapping[str, QAction]) -> None:
        self._buttons = {
            name: ActionButton(actions[name], text, primary=name in ("accept", "keep"))
            for name, text in (
                ("accept", "Accept"),
                ("runner_up", "Runner-up"),
                ("drop", "Drop"),
                ("replay", "Replay cut"),
                ("keep", "Keep"),
                ("insert", "Insert"),
                ("unlock", "Unlock"),
                ("restore", "Restore"),
            )
        }
        grid = QGridLayout()
        for index, name in enumerate(("accept", "drop", "replay", "runner_up")):
            grid.addWidget(self._buttons[name], *divmod(index, 2))
        for name, cell in (("unlock", (2, 0)), ("restore", (2, 1)), ("keep", (3, 0)), ("insert", (3, 1))):
            grid.addWidget(self._buttons[name], *cell)
        grid.addWidget(self._speed_row, 2, 1)  # It is never shown together with Restore.
        order = check_box("Least sure first", lambda _: actions["least_sure"].trigger())
        actions["least_sure"].toggled.connect(order.setChecked)
        self._order = order
        self.learns = check_box("Learn from me", lambda _: actions["learn"].trigger())
        actions["learn"].toggled.connect(self.learns.setChecked)
        actions["learn"].enabledChanged.connect(self.learns.setEnabled)
        review = column(
            row(self.left, None, ActionButton(actions["accept_all"], "Accept all", with_key=False)),
            row(order, None, self.learns),
            self.learned,
        )
        self.set_contents(column(self.heading, self.details, self.reason, self._choice, None, grid, review))

    def show_project(self, project: Project) -> None:
        session, several = self._session, len(project.picture_cameras) > 1
        shot = self._shown = session.shot
        self._choice.setVisible(bool(shot and shot.angle.runner_up and session.editable))
        is_dropped = not shot and any(session.playhead in span for span in project.drops)
        has_a_lock = shot is not None and (shot.angle.status.locked or shot.keep.has_a_lock)
        self._buttons["keep"].setVisible(not shot or bool(session.marked_in_sight))
        self._buttons["insert"].setVisible(bool(session.marked))
        self._buttons["restore"].setVisible(is_dropped)
        self._buttons["unlock"].setVisible(
            has_a_lock or is_dropped or bool(session.marked_film or session.marked_in_sight)
        )
        self._speed_row.setVisible(bool(shot) and session.editable)
        self._buttons["runner_up"].setVisible(several)
        self._order.setVisible(several)
        self.learns.setVisible(several)
        self._show_lessons()
        self.left.setText("" if session.busy else _left_to_review(project))
        if session.busy:
            self._say(
                "Working on the cut",
                "",
                "The curves fill in as the footage is watched. Press Space to play meanwhile.",
            )
        elif is_dropped:
            self._say("Dropped", "", "You took this out, so no proposal brings it back.")
        elif shot is None and project.take_at(session.playhead) in project.left_out:
            self._say("Take left out", "", "Bring it back in the Footage panel to use any of it.")
        elif shot is None:
            self._say(
                "Not in the cut",
                "",
                "Play to look it over. To keep some of it, mark a range with I and O, or just press Keep.",
            )
        else:
            when = f"{clock_text(shot.span.start)} to {clock_text(shot.span.end)}"
            heading = shot.camera if several else f"Keep {shot.keep_index + 1} of {len(project.keeps)}"
            self._say(
                heading,
                " · ".join(
                    [
                        _lock_text(shot),
                        *["Repeat"] * shot.keep.repeat,
                        when,
                        f"{float(shot.output_span.duration):.1f} s",
                    ]
                ),
                f"{shot.reason} {framing_reason(project, shot)}".strip(),
            )
            self.speed.setCurrentIndex(self.speed.findText(speed_text(shot.speed)))
            self.speed.setEditText(speed_text(shot.speed))
            self._confidence_text.setText(f"Confidence {shot.angle.confidence:.0%}")
            self._confidence.setValue(round(100 * shot.angle.confidence))
            self.runner_up.setText(f"Runner-up: {shot.angle.runner_up}")

    def _show_lessons(self) -> None:
        """Fitted once for each edit, and not for each shot that plays or each step of a drag."""
        session = self._session
        if (project := session.committed if session.editable else None) is not self._learned_from:
            self._learned_from = project
            self.learned.setText(lessons_of(project).described(project) if project else "")
        self.learned.setVisible(bool(self.learned.text()))

    def _set_speed(self) -> None:
        FilmCommands(self._session).type_speed(self.speed.currentText())
        self.speed.clearFocus()  # Or the next key of a command would be typed into it.
        self.refresh()

    def _say(self, heading: str, details: str, reason: str) -> None:
        self.heading.setText(heading)
        self.details.setText(details)
        self.reason.setText(reason)


def _lock_text(shot: Shot) -> str:
    if shot.status.locked:
        return f"{shot.status.title()}, locked"
    if shot.keep.status.locked:
        return "Locked into the film, with a suggested camera"
    edges = list(compress(("start", "end"), locked_edges(shot)))
    return shot.status.title() + f", {' and '.join(edges)} locked" * bool(edges)


def _left_to_review(project: Project) -> str:
    if left := len(unreviewed(project)):
        return f"{left} of {len(project.shots)} left to review"
    return "All reviewed" if project.shots else "Nothing is kept"
