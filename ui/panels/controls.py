"""Sliders that cut again as they move, around what is locked."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, cast

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QFormLayout, QLabel, QLineEdit, QSlider

from app.base.time import clock_text, total_duration
from app.edit.project import Project
from app.edit.propose import propose
from app.workflows.scoring import taught_models
from ui import tasks
from ui.documents import Documents
from ui.panels.panel import Panel
from ui.session import Session
from ui.widgets import check_box, column, combo, combo_value, configured, fill_combo, label, row, widget_with

_LENGTH_STEPS = 100
_SHORTEST_REEL_SECONDS = 3


class LiveSlider(QSlider):
    """Dragging it previews the new cut. Releasing it commits that cut, as one step to undo."""

    def __init__(
        self, name: str, session: Session, low: int, high: int, recut: Callable[[Project, int], Project]
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        configured(self, minimum=low, maximum=high, accessibleName=name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._session, self._name, self._recut = session, name, recut
        self.settled: Callable[[], object] = lambda: None
        self._due = QTimer(self, singleShot=True, interval=15)
        self._due.timeout.connect(self._cut)
        self.valueChanged.connect(lambda: None if self._due.isActive() else self._due.start())
        self.sliderReleased.connect(self._cut)

    def follow(self, value: int) -> None:
        if not self.isSliderDown() and not self._due.isActive():
            with QSignalBlocker(self):
                self.setValue(value)

    def _cut(self) -> None:
        self._due.stop()
        if self.isSliderDown():
            self._session.preview(self._recut(self._session.committed, self.value()))
        elif self._session.edit(self._name, lambda project: self._recut(project, self.value())):
            self.settled()


class Controls(Panel):
    def __init__(self, session: Session, documents: Documents) -> None:
        super().__init__("Cut", session)
        self._documents = documents
        self.length = LiveSlider("Length", session, 0, _LENGTH_STEPS, _with_length)
        self.length.settled = self._length_settled
        self.pace = LiveSlider("Pace", session, 6, 30, _with_pace)
        self.shares: dict[str, LiveSlider] = {}
        self._length_text, self._pace_text = label(kind="dim"), label(kind="dim")
        self._share_texts: dict[str, QLabel] = {}
        self.query = QLineEdit(
            placeholderText="Look for… such as: dog catches the ball", clearButtonEnabled=True
        )
        self.query.setAccessibleName("Look for")
        self.query.returnPressed.connect(self._search)
        self.query.textEdited.connect(lambda text: None if text else self._search())
        self.tighten = check_box("Tighten: leave out dead air", self._tighten)
        self.model = combo(
            "Highlight model",
            lambda: self._change_reel_taste("Highlight model", model=combo_value(self.model)),
        )
        self._style = combo("Cutting style", self._choose_style)
        self._share_rows = QFormLayout()
        self._cameras = widget_with(
            column(
                row(label("Pace", "heading"), None, self._pace_text),
                self.pace,
                label("Share of each camera", "heading"),
                self._share_rows,
                row(label("Style"), self._style),
            )
        )
        self.set_contents(
            column(
                row(label("Length", "heading"), None, self._length_text),
                self.length,
                self.query,
                self.tighten,
                self._cameras,
                row(label("Highlights by"), self.model),
                None,
            )
        )

    def show_project(self, project: Project) -> None:
        self.viewport().setEnabled(self._session.editable)
        if self._session.busy and self._session.history:  # Keep showing the setting that the job is applying.
            return
        self.length.follow(_LENGTH_STEPS if project.length is None else _length_step(project))
        self._length_text.setText(
            f"{clock_text(project.output_duration)} of {clock_text(total_duration(project.footage))}"
        )
        if not self.query.hasFocus():
            self.query.setText(project.reel_taste.query)
        self.tighten.setChecked(project.reel_taste.tighten)
        for box, kind, current in (
            (self.model, "highlights", project.reel_taste.model),
            (self._style, "views", project.view_taste.style),
        ):
            names = dict.fromkeys(
                [*taught_models.names(cast(taught_models.Kind, kind)), *filter(None, [current])]
            )
            fill_combo(box, [("Cutaway's own", ""), *((name, name) for name in names)], current)
        self._cameras.setVisible(len(project.picture_cameras) > 1)
        self.pace.follow(round(2 * project.view_taste.shot_seconds))
        self._pace_text.setText(f"shots of about {project.view_taste.shot_seconds:g} s")
        self._show_shares(project)

    def _show_shares(self, project: Project) -> None:
        seconds = dict.fromkeys((camera.name for camera in project.picture_cameras), 0.0)
        if list(seconds) != list(self.shares):
            while self._share_rows.rowCount():
                self._share_rows.removeRow(0)
            self.shares = {
                n: LiveSlider(f"Share of {n}", self._session, -10, 10, partial(_with_share, n))
                for n in seconds
            }
            self._share_texts = {name: label(kind="dim") for name in seconds}
            for name, slider in self.shares.items():
                title = label(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 90))
                self._share_texts[name].setFixedWidth(36)
                self._share_rows.addRow(title, row(slider, self._share_texts[name]))
        for shot in project.shots:
            seconds[shot.angle.camera] += float(shot.span.end) - float(shot.span.start)
        for name, slider in self.shares.items():
            slider.follow(round(10 * project.view_taste.shares.get(name, 0)))
            self._share_texts[name].setText(f"{seconds[name] / (sum(seconds.values()) or 1):.0%}")

    def _length_settled(self) -> None:
        project = self._session.committed
        if project.length is not None and abs(project.output_duration - project.length) > 1:
            longer = project.output_duration > project.length
            self._session.said.emit(
                "What you accepted is longer than that." if longer else "You dropped all the rest."
            )

    def _search(self) -> None:
        self.query.clearFocus()
        if (query := self.query.text().strip()) != self._session.committed.reel_taste.query:
            self._change_reel_taste("Search", query=query)

    def _tighten(self, tighten: bool) -> None:
        project = self._session.committed
        project = replace(project, reel_taste=replace(project.reel_taste, tighten=tighten))
        if tighten and not project.words:
            self._documents.rework("Tighten", tasks.Transcribe(replace(project, length=None)))
        else:
            self._documents.rework(
                "Tighten", tasks.CutAgain(replace(project, length=None) if tighten else project)
            )

    def _change_reel_taste(self, name: str, **changes: Any) -> None:
        project = self._session.committed
        self._documents.rework(
            name, tasks.CutAgain(replace(project, reel_taste=replace(project.reel_taste, **changes)))
        )

    def _choose_style(self) -> None:
        project = self._session.committed
        taste = replace(project.view_taste, style=combo_value(self._style))
        self._documents.rework("Cutting style", tasks.CutAgain(replace(project, view_taste=taste)))


def _length_range(project: Project) -> tuple[float, float]:
    """The shortest length, and how many times longer the take is. The slider is logarithmic between them."""
    whole = float(total_duration(project.footage))
    shortest = min(_SHORTEST_REEL_SECONDS, whole / 2)
    return shortest, whole / shortest


def _length_step(project: Project) -> int:
    shortest, ratio = _length_range(project)
    return round(_LENGTH_STEPS * math.log(float(project.length or shortest) / shortest, ratio))


def _with_length(project: Project, step: int) -> Project:
    shortest, ratio = _length_range(project)
    length = Fraction(round(10 * shortest * ratio ** (step / _LENGTH_STEPS)), 10)
    return propose(replace(project, length=None if step == _LENGTH_STEPS else length))


def _with_pace(project: Project, half_seconds: int) -> Project:
    return propose(replace(project, view_taste=replace(project.view_taste, shot_seconds=half_seconds / 2)))


def _with_share(name: str, project: Project, tenths: int) -> Project:
    shares = project.view_taste.shares | {name: tenths / 10}
    return propose(replace(project, view_taste=replace(project.view_taste, shares=shares)))
