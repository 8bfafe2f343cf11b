"""Sliders that cut again as they move, around what is locked."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLabel, QLineEdit

from app.base.errors import ModelError
from app.edit.project import Project
from app.edit.propose import propose
from app.workflows.scoring import kept_styles, taught_models
from ui import tasks
from ui.dialogs.messages import show_error
from ui.documents import Documents
from ui.panels.length import LengthBox
from ui.panels.live_slider import LiveSlider
from ui.panels.panel import Panel
from ui.session import Session
from ui.widgets import check_box, column, combo, combo_value, fill_combo, label, row, widget_with


class Controls(Panel):
    def __init__(self, session: Session, documents: Documents) -> None:
        super().__init__("Cut", session)
        self._documents = documents
        self.length_box = LengthBox(session)
        self.length = self.length_box.slider
        self.pace = LiveSlider("Pace", session, 6, 30, _with_pace)
        self.shares: dict[str, LiveSlider] = {}
        self._pace_text = label(kind="dim")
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
                self.length_box,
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
        self.length_box.show_project(project)
        if not self.query.hasFocus():
            self.query.setText(project.reel_taste.query)
        self.tighten.setChecked(project.reel_taste.tighten)
        for box, stored, current in (
            (self.model, taught_models.names("highlights"), project.reel_taste.model),
            (
                self._style,
                kept_styles.style_names(),
                project.view_taste.style or project.view_taste.kept_style,
            ),
        ):
            names = dict.fromkeys([*stored, *filter(None, [current])])
            fill_combo(box, [("Cutaway's own", ""), *((name, name) for name in names)], current)
        self._cameras.setVisible(len(project.picture_cameras) > 1)
        self.pace.follow(round(2 * project.view_taste.shot_seconds))
        self._pace_text.setText(f"shots of about {project.view_taste.shot_seconds:g} s")
        self._show_shares(project)

    def take_focus(self) -> None:
        """Not to the field before the slider, which would take Space and the commands' letters."""
        self.length.setFocus(Qt.FocusReason.TabFocusReason)

    def _show_shares(self, project: Project) -> None:
        frames = dict.fromkeys((camera.name for camera in project.picture_cameras), 0)
        if list(frames) != list(self.shares):
            while self._share_rows.rowCount():
                self._share_rows.removeRow(0)
            self.shares = {
                n: LiveSlider(f"Share of {n}", self._session, -10, 10, partial(_with_share, n))
                for n in frames
            }
            self._share_texts = {name: label(kind="dim") for name in frames}
            for name, slider in self.shares.items():
                title = label(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 90))
                self._share_texts[name].setFixedWidth(36)
                self._share_rows.addRow(title, row(slider, self._share_texts[name]))
        for shot in project.shots:
            frames[shot.angle.camera] += len(shot.frames)
        for name, slider in self.shares.items():
            slider.follow(round(10 * project.view_taste.shares.get(name, 0)))
            self._share_texts[name].setText(f"{frames[name] / (sum(frames.values()) or 1):.0%}")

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
        try:
            taste = kept_styles.with_style(project.view_taste, combo_value(self._style))
        except ModelError as error:
            show_error(self, str(error))
            self.refresh()
            return
        self._documents.rework("Cutting style", tasks.CutAgain(replace(project, view_taste=taste)))


def _with_pace(project: Project, half_seconds: int) -> Project:
    return propose(replace(project, view_taste=replace(project.view_taste, shot_seconds=half_seconds / 2)))


def _with_share(name: str, project: Project, tenths: int) -> Project:
    shares = project.view_taste.shares | {name: tenths / 10}
    return propose(replace(project, view_taste=replace(project.view_taste, shares=shares)))
