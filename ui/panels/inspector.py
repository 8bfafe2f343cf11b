"""The shot under the playhead: why it is there, and what to do about it."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QProgressBar

from app.base.time import clock_text
from app.edit.project import Project
from app.edit.review import unreviewed
from ui.panels.panel import Panel
from ui.session import Session
from ui.widgets import ActionButton, check_box, column, configured, label, row, widget_with


class Inspector(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Shot", session)
        self.heading, self.details = label(kind="title", wrap=True), label(kind="dim")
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
        self._shown: object = None
        session.playhead_moved.connect(lambda: None if session.shot is self._shown else self.refresh())
        session.marks_changed.connect(self.refresh)

    def add_buttons(self, actions: Mapping[str, QAction]) -> None:
        self._buttons = {
            name: ActionButton(actions[name], text, primary=name in ("accept", "keep"))
            for name, text in (
                ("accept", "Accept"),
                ("runner_up", "Runner-up"),
                ("drop", "Drop"),
                ("replay", "Replay cut"),
                ("keep", "Keep"),
            )
        }
        grid = QGridLayout()
        for index, name in enumerate(("accept", "drop", "replay", "runner_up")):
            grid.addWidget(self._buttons[name], *divmod(index, 2))
        grid.addWidget(self._buttons["keep"], 2, 0, 1, 2)
        order = check_box("Least sure first", lambda _: actions["least_sure"].trigger())
        actions["least_sure"].toggled.connect(order.setChecked)
        self._order = order
        review = column(
            row(self.left, None, ActionButton(actions["accept_all"], "Accept all", with_key=False)), order
        )
        self.set_contents(column(self.heading, self.details, self.reason, self._choice, None, grid, review))

    def show_project(self, project: Project) -> None:
        session, several = self._session, len(project.picture_cameras) > 1
        shot = self._shown = session.shot
        self._choice.setVisible(bool(shot and shot.angle.runner_up and session.editable))
        self._buttons["keep"].setVisible(not shot or bool(session.marked))
        self._buttons["runner_up"].setVisible(several)
        self._order.setVisible(several)
        self.left.setText("" if session.busy else _left_to_review(project))
        if session.busy:
            self._say(
                "Working on the cut",
                "",
                "The curves fill in as the footage is watched. Press Space to play meanwhile.",
            )
        elif shot is None:
            self._say(
                "Not in the cut",
                "",
                "Play to look it over. To keep some of it, mark a range with I and O, or just press Keep.",
            )
        else:
            when = f"{clock_text(shot.span.start)} to {clock_text(shot.span.end)}"
            heading = (
                shot.camera
                if several
                else f"Keep {project.keeps.index(shot.keep) + 1} of {len(project.keeps)}"
            )
            self._say(
                heading, f"{shot.status.title()} · {when} · {float(shot.span.duration):.1f} s", shot.reason
            )
            self._confidence_text.setText(f"Confidence {shot.angle.confidence:.0%}")
            self._confidence.setValue(round(100 * shot.angle.confidence))
            self.runner_up.setText(f"Runner-up: {shot.angle.runner_up}")

    def _say(self, heading: str, details: str, reason: str) -> None:
        self.heading.setText(heading)
        self.details.setText(details)
        self.reason.setText(reason)


def _left_to_review(project: Project) -> str:
    if left := len(unreviewed(project)):
        return f"{left} of {len(project.shots)} left to review"
    return "All reviewed" if project.shots else "Nothing is kept"
