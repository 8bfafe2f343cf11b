"""The cameras' roles and their places in one take; the sound; and the timeline's rate and size."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLabel, QLayout, QWidget

from app.base.errors import EditError
from app.base.time import STANDARD_RATES
from app.edit import shoot
from app.edit.mixing import heard_alone
from app.edit.order import takes_as_played
from app.edit.project import Project, SoundSource, Timeline
from app.edit.take import Camera, Role
from ui import tasks
from ui.decoding.pool import DecoderPool
from ui.dialogs.messages import opened
from ui.dialogs.sync import SyncDialog
from ui.documents import Documents
from ui.panels.panel import Panel
from ui.panels.speakers import SpeakersBox
from ui.session import Session
from ui.takes import Takes, take_names
from ui.widgets import (
    button,
    check_box,
    column,
    combo,
    combo_value,
    fill_combo,
    label,
    row,
    tooltip,
)

_ROLES = [("Head or close-up", Role.EGO), ("Tripod or wide", Role.EXO)]
_SIZES = (3840, 2160), (1920, 1080), (1280, 720), (1080, 1920), (1080, 1080)


class Cameras(Panel):
    def __init__(self, session: Session, documents: Documents, takes: Takes, decoders: DecoderPool) -> None:
        super().__init__("Cameras", session)
        self._documents, self._takes, self._decoders = documents, takes, decoders
        self._shown: object = None
        self.roles: dict[str, QComboBox] = {}
        self.placements: dict[str, QLabel] = {}
        self._take: int | None = None
        session.playhead_moved.connect(self.refresh)

    def line_up_by_hand(self) -> None:
        project, take = self._session.committed, self._takes.chosen[0].take
        if len(cameras := shoot.cameras_of_take(project, take)) > 1:
            self._line_up("Line up", take, cameras)
        else:
            self._session.said.emit(
                f"{take_names(project)[take]} has one camera, so there is nothing to line up."
            )

    def join_to_take_before(self) -> None:
        """For a camera that had no sound to place it by, and so became a take of its own."""
        project, take = self._session.committed, self._takes.chosen[0].take
        order = takes_as_played(project)
        if take == order[0]:
            self._session.said.emit("No take plays before this one. Move it to just after the one to join.")
            return
        before = order[order.index(take) - 1]
        try:
            self._line_up("Join takes", before, shoot.cameras_of_joined_takes(project, take, into=before))
        except EditError as error:
            self._session.said.emit(str(error))

    def _line_up(self, step: str, take: int, cameras: Sequence[Camera]) -> None:
        def lined_up(moved: Sequence[Camera]) -> None:
            self._change(step, cameras=shoot.with_take_lined_up(self._session.committed, take, moved))

        names = take_names(self._session.committed)
        dialog = SyncDialog(self.window(), cameras, self._decoders, names[take] if len(names) > 1 else "")
        dialog.lined_up.connect(lined_up)
        opened(dialog)

    def show_project(self, project: Project) -> None:
        cut = project.name if project.cuts_before or project.cuts_after else ""
        shown = project.cameras, heard_alone(project), project.timeline, cut, self._session.editable
        if shown != self._shown:
            self._shown = shown
            self._lay_out(project, cut)
        if (take := project.take_at(self._session.playhead)) != self._take:
            self._take = take
            self._show_take(project, take)
        self.speakers.show_take(project, take)

    def _lay_out(self, project: Project, cut: str) -> None:
        form = QFormLayout()
        form.addRow(label("Sound"), self._sound_box(project))
        for name, box in self._timeline_boxes(project).items():
            form.addRow(label(name), box)
        if cut:
            form.addRow(label(f"The size is that of the cut “{cut}” alone.", "dim", wrap=True))
        self.take = combo("Take", self._go_to_take)
        fill_combo(self.take, ((name, take) for take, name in take_names(project).items()), None)
        self._by_hand = button("Line up by hand…", self.line_up_by_hand)
        if old := self.takeWidget():
            old.deleteLater()
        self.roles, self.placements, self._take = {}, {}, None
        cameras = map(self._camera_rows, project.cameras)
        self.speakers = SpeakersBox(self._session, self._documents)
        self.set_contents(column(row(self.take, self._by_hand), self.speakers, *cameras, form, None))
        self.take.setVisible(len(project.takes) > 1 and len(project.cameras) > 1)
        self._by_hand.setVisible(len(project.cameras) > 1)
        self.viewport().setEnabled(self._session.editable)

    def _show_take(self, project: Project, take: int) -> None:
        self.take.setCurrentIndex(list(project.takes).index(take))
        cameras = {camera.name: camera for camera in shoot.cameras_of_take(project, take)}
        self._by_hand.setEnabled(len(cameras) > 1)
        for name, text in self.placements.items():
            if camera := cameras.get(name):
                text.setText(f"{len(camera.clips)} files; " * (len(camera.clips) > 1) + camera.placement)
            else:
                text.setText("not in this take")

    def _go_to_take(self) -> None:
        self._session.seek(self._session.project.takes[combo_value(self.take)].start)

    def _camera_rows(self, camera: Camera) -> QLayout:
        name = label(self.fontMetrics().elidedText(camera.name, Qt.TextElideMode.ElideMiddle, 120), "heading")
        name.setToolTip(tooltip(", ".join(clip.media.path.name for clip in camera.clips[:12])))
        kind: QWidget = label("Sound recorder", "dim")
        if camera.picture:
            kind = box = self.roles[camera.name] = combo(
                f"Role of {camera.name}", partial(self._choose_role, camera)
            )
            box.setMinimumContentsLength(13)
            fill_combo(box, _ROLES if camera.role else [("Not known yet", None)], camera.role)
        self.placements[camera.name] = label(kind="dim", wrap=True)
        rows = column(row(name, None, kind), self.placements[camera.name])
        rows.setSpacing(0)
        return rows

    def _sound_box(self, project: Project) -> QComboBox:
        self.sound = combo("Sound", self._choose_sound)
        choices = [
            (camera.name + f", track {track + 1}" * (camera.track_count > 1), SoundSource(camera.name, track))
            for camera in project.cameras
            for track in range(camera.track_count)
        ]
        mixed = [("Automatic mix", None)] * bool(project.mix and choices)
        fill_combo(self.sound, [*mixed, *choices] or [("None", None)], heard_alone(project))
        return self.sound

    def _timeline_boxes(self, project: Project) -> dict[str, QWidget]:
        timeline = project.timeline
        self.rate, self.frame_size = (
            combo("Frame rate", self._choose_timeline),
            combo("Frame size", self._choose_timeline),
        )
        self.fill = check_box("Crop other shapes to fill", lambda _: self._choose_timeline())
        self.fill.setChecked(timeline.fill)
        rates = sorted({*STANDARD_RATES, timeline.rate})
        fill_combo(self.rate, [(f"{float(rate):.5g} fps", rate) for rate in rates], timeline.rate)
        own = [(p.width + p.width % 2, p.height + p.height % 2) for c in project.cameras if (p := c.picture)]
        sizes = dict.fromkeys([(timeline.width, timeline.height), *own, *_SIZES])
        fill_combo(
            self.frame_size, [(f"{w} × {h}", (w, h)) for w, h in sizes], (timeline.width, timeline.height)
        )
        return {"Rate": self.rate, "Size": self.frame_size, "": self.fill}

    def _choose_role(self, changed: Camera) -> None:
        role = combo_value(self.roles[changed.name])
        cameras = self._session.committed.cameras
        self._change(
            "Role", cameras=[replace(c, role=role) if c.name == changed.name else c for c in cameras]
        )

    def _choose_sound(self) -> None:
        project = self._session.committed
        task = tasks.SetUpAgain(project, project.cameras, project.timeline, combo_value(self.sound))
        self._documents.rework("Sound", task)

    def _choose_timeline(self) -> None:
        width, height = combo_value(self.frame_size)
        timeline = Timeline(combo_value(self.rate), width, height, self.fill.isChecked())
        if timeline.rate == self._session.committed.timeline.rate:
            self._session.edit("Frame size", lambda project: replace(project, timeline=timeline))
        else:
            self._change("Frame rate", timeline=timeline)

    def _change(
        self,
        name: str,
        *,
        cameras: Sequence[Camera] = (),
        timeline: Timeline | None = None,
    ) -> None:
        project = self._session.committed
        master = heard_alone(project)
        task = tasks.SetUpAgain(project, cameras or project.cameras, timeline or project.timeline, master)
        self._documents.rework(name, task)
