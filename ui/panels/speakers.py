"""The part of the Cameras panel that sets the way of cutting, and which camera shows each speaker."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QLabel, QLayout, QLineEdit, QWidget

from app.edit.mixing import heard_alone, name_speaker
from app.edit.project import Project
from app.edit.propose import propose
from app.edit.seating import Seating, corrections_in, seatings, speaker_id, speaker_names
from app.edit.seating_notes import way_of_cutting, whereabouts
from app.edit.speakers import Follow, Mic, SpeakerSetup
from ui import tasks
from ui.documents import Documents
from ui.session import Session
from ui.widgets import check_box, column, combo, combo_value, fill_combo, label, row, widget_with

_WAYS = [("Automatic", Follow.AUTO), ("The speaker", Follow.SPEAKER), ("The work", Follow.WORK)]


class SpeakersBox(QWidget):
    def __init__(self, session: Session, documents: Documents) -> None:
        super().__init__()
        self._session, self._documents = session, documents
        self.follow, self.way = combo("Follow", self._choose_way), label(kind="dim", wrap=True)
        self.this_take_only = check_box("Change this take only", lambda _: None)
        self.cameras: dict[Mic | None, QComboBox] = {}  # The key None gives the wide camera.
        self.names: dict[Mic, QLineEdit] = {}
        self.notes: dict[Mic, QLabel] = {}
        self._rows, self._take = QWidget(), 0
        self._shown: object = None
        self._column = column(
            row(label("Follow", "heading"), None, self.follow), self.way, self._rows, self.this_take_only
        )
        self.follow.setMinimumContentsLength(13)
        self.setLayout(self._column)

    def show_take(self, project: Project, take: int) -> None:
        sources = project.mix and project.mix.sources
        shown = (
            project.curves.conversations,
            project.speaker_setup,
            project.cameras,
            sources,
            take,
            self._session.busy,
        )
        if shown == self._shown:
            return
        self._shown, self._take, seating = shown, take, seatings(project).get(take)
        self.setVisible(len(project.picture_cameras) > 1)
        fill_combo(self.follow, _WAYS, project.speaker_setup.follow)
        is_unheard = project.mix is None and project.speaker_setup.follow is Follow.AUTO
        self.way.setText("The cut follows the work." if is_unheard else way_of_cutting(project, seating))
        seating = None if project.speaker_setup.follow is Follow.WORK else seating
        mics = [one.mic for one in seating.conversation.speakers] if seating else []
        if mics != list(self.names):
            self._lay_out(mics)
        self.this_take_only.setVisible(bool(mics) and len(project.takes) > 1)
        if seating:
            self._fill(project, seating)

    def _lay_out(self, mics: list[Mic]) -> None:
        self.cameras, self.names, self.notes = {}, {}, {}
        parts = [self._speaker_rows(mic) for mic in mics]
        if mics:
            parts.append(row(label("Wide shot"), None, self._camera_box(None, "Wide shot")))
        old, self._rows = self._rows, widget_with(column(*parts))
        self._column.replaceWidget(old, self._rows)
        old.hide()
        old.deleteLater()

    def _speaker_rows(self, mic: Mic) -> QLayout:
        name = self.names[mic] = QLineEdit()
        name.setAccessibleName(f"Name of the speaker on {mic.label}")
        name.editingFinished.connect(partial(self._name, mic, name))
        self.notes[mic] = label(kind="dim", wrap=True)
        rows = column(
            row(name, self._camera_box(mic, f"Camera of the speaker on {mic.label}")), self.notes[mic]
        )
        rows.setSpacing(2)
        return rows

    def _camera_box(self, mic: Mic | None, title: str) -> QComboBox:
        box = self.cameras[mic] = combo(title, partial(self._choose_camera, mic))
        box.setMinimumContentsLength(13)
        return box

    def _fill(self, project: Project, seating: Seating) -> None:
        names, given = speaker_names(project), corrections_in(project, seating.conversation)
        for mic, box in self.cameras.items():
            found = seating.camera_of(mic) if mic else seating.wide
            automatic = "Automatic" if mic in given else f"{found} (found)" if found else "Not found"
            choices = [(automatic, None), *((name, name) for name in seating.cameras), ("No camera", "")]
            fill_combo(box, choices, given.get(mic))
        for mic, name in self.names.items():
            name.setText(names[mic])
            name.setReadOnly(not speaker_id(project, mic))
            self.notes[mic].setText(f"Heard on {mic.label}. Shown {whereabouts(seating, mic)}.")

    def _choose_way(self) -> None:
        project = self._session.committed
        setup = replace(project.speaker_setup, follow=combo_value(self.follow))
        if project.mix is None:  # Its speakers have not been looked for.
            changed = replace(project, speaker_setup=setup)
            task = tasks.SetUpAgain(changed, project.cameras, project.timeline, heard_alone(project))
            self._documents.rework("Way of cutting", task)
        else:
            self._set_up("Way of cutting", setup)

    def _choose_camera(self, mic: Mic | None) -> None:
        project = self._session.committed
        take = self._take if self.this_take_only.isChecked() and len(project.takes) > 1 else None
        setup = project.speaker_setup.corrected(mic, combo_value(self.cameras[mic]), take)
        self._shown = None  # A choice that changes nothing must not stay in the box.
        self._set_up("Speaker's camera" if mic else "Wide shot", setup)

    def _set_up(self, step: str, setup: SpeakerSetup) -> None:
        self._session.edit(step, lambda project: replace(project, speaker_setup=setup).with_each_cut(propose))

    def _name(self, mic: Mic, field: QLineEdit) -> None:
        if field.isModified():
            field.setModified(False)
            speaker, text, self._shown = speaker_id(self._session.committed, mic), field.text(), None
            self._session.edit(
                "Name speaker", lambda p: name_speaker(p, speaker, text).with_each_cut(propose)
            )
        field.clearFocus()
